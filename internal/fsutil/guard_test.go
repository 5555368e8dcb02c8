package fsutil

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agon/agon/internal/input"
)

func save(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestGuardKnowsAnInputUnderAnyName(t *testing.T) {
	t.Chdir(t.TempDir())
	os.Mkdir("agent", 0o777)
	save(t, "edges.txt", "a b\n")
	save(t, "agent/weights.json", "[1]")
	absolute, _ := filepath.Abs("edges.txt")
	names := []string{"agent/../edges.txt", absolute, "agent/weights.json", "./new.db"}
	// Not every system lets everyone make links.
	if os.Link("agent/weights.json", "hard.json") == nil {
		names = append(names, "hard.json")
	}
	if os.Symlink("edges.txt", "soft.txt") == nil {
		names = append(names, "soft.txt")
	}
	var g Guard
	g.Protect("edges.txt", "agent", "new.db")
	for _, name := range names {
		if err := g.Check(name); !input.IsBad(err) || !strings.Contains(err.Error(), "--force") {
			t.Errorf("%s: %v", name, err)
		}
	}
	for range 2 {
		f, err := g.Create("agent/report.txt")
		if err != nil {
			t.Fatal(err)
		}
		f.WriteString("passed")
		f.Commit()
	}
	save(t, "agent/report.txt", "edited")
	if g.Check("agent/report.txt") == nil {
		t.Error("a file that was edited in an agent's folder was not refused")
	}
}

func TestTokensAreKnownByTheirContent(t *testing.T) {
	const token = "7GXQ2MZK4TRWB5NHV3YDLC6PFA"
	path := filepath.Join(t.TempDir(), "any.txt")
	for text, want := range map[string]bool{
		token + "\n":                         true,
		"id;name;token\r\n1;Zo\xeb;" + token: true,
		`{"token": "` + token + `"}`:         true,
		"id,name,email,team,token\n":         false,
		strings.Repeat("CD", 13) + "\n":      false,
		"seed " + strings.Repeat("27", 13):   false,
		"\xff\xfe" + strings.Join(strings.Split(token, ""), "\x00") + "\x00": true,
	} {
		save(t, path, text)
		if got := holdsTokens(path); got != want {
			t.Errorf("%q: %v", text, got)
		}
	}
}
