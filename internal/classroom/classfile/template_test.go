package classfile

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agon/agon/catalog"
)

var builtin = sync.OnceValue(catalog.Builtin)

// load reads a class file from a new folder, beside files that are given as a path and then its text.
func load(t *testing.T, text string, files ...string) (*Class, error) {
	t.Helper()
	folder := t.TempDir()
	files = append(files, Name, text)
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(folder, files[i])
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(files[i+1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return Load(t.Context(), filepath.Join(folder, Name), builtin())
}

func mustLoad(t *testing.T, text string, files ...string) *Class {
	t.Helper()
	class, err := load(t, text, files...)
	if err != nil {
		t.Fatal(err)
	}
	return class
}

func template(t *testing.T, presets ...string) string {
	t.Helper()
	text, err := Template(presets...)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func TestEveryPresetLoads(t *testing.T) {
	for presets, want := range map[string]string{
		"": "bos", "bos": "bos", "BOS-moods": "bos-moods", "gather-single": "gather-single", "gather-mixed": "gather-mixed",
		"gather": "gather-single gather-mixed", strings.Join(Presets(), " "): "bos bos-moods gather-single gather-mixed",
	} {
		text := template(t, strings.Fields(presets)...)
		var names []string
		for _, c := range mustLoad(t, text).Competitions {
			names = append(names, c.Name)
			if !c.Deadline.IsZero() || len(c.Rules) != 5 {
				t.Errorf("%s has the deadline %v and %d kinds of rules", c.Name, c.Deadline, len(c.Rules))
			}
		}
		equal(t, presets, strings.Join(names, " "), want)
		for _, c := range mustLoad(t, strings.ReplaceAll(text, "# deadline:", "deadline:")).Competitions {
			equal(t, "the example of a deadline", c.Deadline.UTC(), time.Date(2030, 3, 6, 4, 59, 0, 0, time.UTC))
		}
	}
	if _, err := Template("bos-mood"); err == nil || !strings.Contains(err.Error(), `did you mean "bos-moods"`) {
		t.Errorf("a slip gave %v", err)
	}
}
