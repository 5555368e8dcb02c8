package sweep

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agon/agon/internal/testutil"
)

func TestBadFiles(t *testing.T) {
	l := newFixture(t)
	testutil.RunBadExamples(t, "testdata/bad.txt", func(data []byte) error {
		s, err := Parse(l.path("x.yaml"), data, l.catalog)
		if err == nil {
			s.Seed = "1"
			_, err = s.check(t.Context(), withUniqueNotes(l.runtime()))
		}
		return err
	})
}

func TestValues(t *testing.T) {
	l := newFixture(t)
	l.write("in/a.yaml", stubborn)
	l.write("in/b.yaml", stubborn)
	for axis, want := range map[string]string{
		"noise: {from: 0.1, to: 0.3, step: 0.1}":               "[[0.1] [0.2] [0.3]]",
		"noise: {from: 1, to: 0, step: -1/3}":                  "[[1] [2/3] [1/3] [0]]",
		"noise: {from: 0, to: 0.5, step: 0.2}":                 "[[0] [0.2] [0.4]]",
		"noise: [1/2, {from: 0, to: 1, step: 0.5}, 0.010]":     "[[1/2] [0] [1] [0.010]]",
		"self-play: [yes, true, off]":                          "[[yes] [off]]",
		"Rounds: {from: 8, to: 10}":                            "[[8] [9] [10]]",
		"agents: [[random, exponential-weights:rate=2,x=own]]": "[[random exponential-weights:rate=2,x=own]]",
		"agents: ['random, follower', in/*.yaml]":              "[[random follower] [in/a.yaml in/b.yaml]]",
	} {
		s := l.parse("family: repeated\ngame: bos\nsweep:\n  " + axis)
		if got := fmt.Sprint(s.Sweep[0].Values); got != want {
			t.Errorf("%s gave %s", axis, got)
		}
	}
}

func TestTheExamplesAreInOrder(t *testing.T) {
	t.Parallel()
	l := newFixture(t)
	paths, _ := filepath.Glob("../../examples/experiments/*.yaml")
	for _, path := range paths {
		s := testutil.Must(Load(path, l.catalog))
		if s.Title == "" {
			t.Error(path, "has no title")
		}
		testutil.Must(s.check(t.Context(), withUniqueNotes(l.runtime())))
	}
	if len(paths) < 5 || strings.Contains(l.notes.String(), "warning") {
		t.Errorf("%d examples, with the notes: %s", len(paths), &l.notes)
	}
}
