package testutil

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/agon/agon/internal/input"
)

// BadExamples returns the examples in a file.
func BadExamples(t testing.TB, path string) []string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(string(data), "====\n")
}

// RunBadExamples checks that load refuses each example, at the marked line and in the marked words.
//
// Examples are separated by a line of "====". The line at fault ends in "### text",
// where text must appear in the error.
func RunBadExamples(t *testing.T, path string, load func(data []byte) error) {
	for _, example := range BadExamples(t, path) {
		before, after, _ := strings.Cut(example, "### ")
		want, _, _ := strings.Cut(after, "\n")
		line, err := strings.Count(before, "\n")+1, load([]byte(example))
		if bad, ok := errors.AsType[*input.Error](err); want == "" || !ok || bad.Place.Line != line || !strings.Contains(bad.Message, want) {
			t.Errorf("got %v for\n%s", err, example)
		}
	}
}
