package scaffold

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/testutil"
)

// The conformance suite, in e2e, plays the projects.

func TestAProjectHasItsNameAndThePathOfAgon(t *testing.T) {
	agon := filepath.Join(t.TempDir(), "Zoë's tools", "agon")
	for _, language := range []string{"java", "python", "go"} {
		for _, family := range []string{"repeated", "gather"} {
			dir := filepath.Join(t.TempDir(), "course", "é & #1 [a]")
			testutil.Must(os.Stat(filepath.Join(dir, testutil.Must(New(dir, language, family, agon)))))
			baked := 0
			for file := range newProject("", language, family, "").files {
				data := testutil.Must(os.ReadFile(filepath.Join(dir, file)))
				baked += strings.Count(string(data), layoutOf(language).quote(agon))
				if strings.HasPrefix(string(data), "<?xml") {
					var root struct {
						Name string `xml:"name"`
					}
					if err := xml.Unmarshal(data, &root); err != nil || file == ".project" && root.Name != filepath.Base(dir) {
						t.Error(file, root, err)
					}
				}
			}
			if baked != 1 {
				t.Errorf("%s has the path of agon %d times", language, baked)
			}
		}
	}
}

func TestNewRefusesWithoutTouching(t *testing.T) {
	dir := t.TempDir()
	mine := filepath.Join(dir, "mine.txt")
	if err := os.WriteFile(mine, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	fresh := filepath.Join(dir, "new")
	for _, c := range [][4]string{
		{dir, "java", "repeated", "not empty"},
		{fresh + "/..", "java", "repeated", "not empty"},
		{mine, "java", "repeated", "this is a file"},
		{filepath.Join(mine, "below"), "java", "repeated", "cannot write"},
		{"", "java", "repeated", "name is empty"},
		{fresh, "jav", "repeated", "java"},
		{fresh, "go", "spatial", "gather"},
	} {
		_, err := New(c[0], c[1], c[2], "")
		if left, _ := os.ReadDir(dir); !input.IsBad(err) || !strings.Contains(err.Error(), c[3]) || len(left) != 1 {
			t.Error(c, err, left)
		}
	}
}

func TestNewGoesUpFromTheRealWorkingFolder(t *testing.T) {
	real, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	os.Mkdir(filepath.Join(real, "here"), 0o777)
	if runtime.GOOS == "windows" || os.Symlink(filepath.Join(real, "here"), link) != nil {
		t.Skip("it needs Unix's links")
	}
	t.Chdir(link)
	testutil.Must(os.Stat(filepath.Join(real, "new", testutil.Must(New("../new", "go", "gather", "")))))
}

func TestNewTakesAnEmptyFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	if _, err := New(".", "python", "gather", ""); err != nil {
		t.Error(err)
	}
}

func TestAFailureLeavesNothing(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it needs Linux's limit on a path")
	}
	// The short names fit within 4096 bytes, and those in src/main/java do not.
	top := t.TempDir()
	dir := top
	for len(dir) < 4070 {
		dir = filepath.Join(dir, strings.Repeat("d", max(1, min(200, 4070-len(dir)-1))))
	}
	_, err := New(dir, "java", "repeated", "")
	if left, _ := os.ReadDir(top); err == nil || len(left) > 0 {
		t.Error(err != nil, left)
	}
}

func TestJavaString(t *testing.T) {
	if got, want := javaString("C:\\users\\é\"\n😀"), `"C:\134users\134\u00e9\042\012\ud83d\ude00"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
