package input

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"
)

func wide(text string, bigEndian bool) string {
	var b []byte
	for _, u := range utf16.Encode([]rune(text)) {
		b = append(b, byte(u), byte(u>>8))
		if bigEndian {
			b[len(b)-2], b[len(b)-1] = b[len(b)-1], b[len(b)-2]
		}
	}
	return string(b)
}

func TestTextHoweverSaved(t *testing.T) {
	const want = "name: café\nx: 1\n"
	crlf := strings.ReplaceAll(want, "\n", "\r\n")
	for name, data := range map[string]string{
		"clean": want, "mark": "\ufeff" + want, "crlf": crlf, "cr": strings.ReplaceAll(want, "\n", "\r"),
		"utf-16le": wide("\ufeff"+crlf, false), "utf-16be": wide("\ufeff"+crlf, true),
		"windows-1252": "name: caf\xe9\nx: 1\n", "no-break space": strings.ReplaceAll(want, " ", "\u00a0"),
	} {
		if got, err := Text(name, []byte(data)); got != want || err != nil {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
	if _, err := Text("picture", []byte("\x89PNG\r\n\x1a\n\x00\x00\x00\r")); !IsBad(err) {
		t.Errorf("a binary file gave %v", err)
	}
}

func TestDecodeNeverGarblesUTF8(t *testing.T) {
	padding := strings.Repeat("x", 10_000)
	for data, want := range map[string]string{
		padding + "Zoë 猫 \ufffd":            padding + "Zoë 猫 \ufffd",
		"Zoë\nO\x92Neil\nJosé":              "Zoë\nO’Neil\nJosé",
		"\ufeffZoë\nO\x92Neil\nJosé":        "Zoë\nO’Neil\nJosé",
		"\xe9" + padding + "Zoë\xe9":        "é" + padding + "Zoëé",
		padding + "M\xfcller \x80 \xe9\xe8": padding + "Müller € éè",
		wide("\ufeff猫 \ufffd", false):       "猫 \ufffd",
	} {
		if got, err := Decode("f", []byte(data)); got != want || err != nil {
			t.Errorf("got %q, %v", strings.ReplaceAll(got, padding, "..."), err)
		}
	}
	if _, err := Decode("f", []byte(wide("café", false))); !IsBad(err) || !strings.Contains(err.Error(), "UTF-8") {
		t.Errorf("UTF-16 with no mark gave %v", err)
	}
}

func TestReadFileLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "big")
	os.WriteFile(path, make([]byte, 1<<20+1), 0o666)
	if _, err := ReadFile(path, 1<<20); !IsBad(err) || !strings.Contains(err.Error(), "1 MiB") {
		t.Errorf("got %v", err)
	}
	if data, err := ReadFile(path, 2<<20); len(data) != 1<<20+1 || err != nil {
		t.Errorf("got %d bytes, %v", len(data), err)
	}
}

func TestUnknown(t *testing.T) {
	known := []string{"reluctant", "punitive", "random"}
	for typed, want := range map[string]string{
		"relcutant": `did you mean "reluctant"?`, "PUNITVE": `did you mean "punitive"?`, "x": "use reluctant, punitive or random",
	} {
		if got := Unknown("agent", typed, known); !strings.HasSuffix(got, want) {
			t.Errorf("%s: %s", typed, got)
		}
	}
}

func FuzzText(f *testing.F) {
	f.Add([]byte("\xff\xfea\x00\r\x00"))
	f.Add([]byte("caf\xe9\r\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if text, err := Decode("f", data); err == nil && utf8.Valid(data) && !strings.Contains(string(data), text) {
			t.Fatalf("the UTF-8 %q became %q", data, text)
		}
		if text, err := Text("f", data); err == nil && (!utf8.ValidString(text) || strings.Contains(text, "\r")) {
			t.Fatalf("%q gave %q", data, text)
		}
	})
}
