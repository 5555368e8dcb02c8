package fsm

import (
	"slices"
	"testing"

	"github.com/agon/agon/random"
)

func TestCasesHoldInAnyOrder(t *testing.T) {
	for trial := range uint64(200) {
		table := RedundantTable(random.NewSeed(trial).Derive().Stream())
		want := table.nextFrom(table.Start)
		got := slices.Repeat([]int32{Any}, len(want))
		for _, c := range table.Cases(table.Start) {
			table.Sight.Each(c.When, func(o int) {
				if c.Always() && got[o] != Any {
					return
				}
				if got[o] = int32(c.To); got[o] != want[o] {
					t.Fatalf("trial %d: %v is wrong for observation %d", trial, c, o)
				}
			})
		}
		if !slices.Equal(got, want) {
			t.Fatalf("trial %d: got %v, want %v", trial, got, want)
		}
	}
}
