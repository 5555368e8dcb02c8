package runner

import (
	"fmt"
	"testing"

	"github.com/agon/agon/internal/classroom/classfile"
)

func presetRules(kind classfile.Kind, repeats int) classfile.Rules {
	rules := bosRules(kind, repeats, "uncompromising", "accommodating", "follower", "reluctant", "punitive")
	rules.Settings["rounds"] = "100"
	return rules
}

// BenchmarkPracticePass is what one new version costs in a class of 200.
func BenchmarkPracticePass(b *testing.B) {
	s := newTestClass(b)
	round := Round{Folder: s.frozen(presetRules(classfile.Practice, 5)), Entrants: s.machines(200)}
	s.played(round)
	for version := 2; b.Loop(); version++ {
		round.Entrants[0].Name = fmt.Sprint("entrant-1-v", version)
		if _, games := s.played(round); games != 5*(2*204+1) {
			b.Fatalf("%d games were played", games)
		}
	}
}

func BenchmarkCheckMachine(b *testing.B) {
	s := newTestClass(b)
	spec := s.machines(1)[0].Spec
	for b.Loop() {
		s.checked(presetRules(classfile.Check, 1), spec)
	}
}
