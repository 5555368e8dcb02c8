package engine_test

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/agon/agon/engine"
	"github.com/agon/agon/random"
)

func TestSetsHoldJustTheirActions(t *testing.T) {
	n, name, list := engine.Number, engine.Name, engine.List
	all := []engine.Action{
		n(math.MinInt), n(-2), n(-1), n(0), n(1), n(2), n(math.MaxInt), name("a"), name("b"), name("0"),
		list(), list(n(0)), list(n(0), name("a")), list(n(1), name("a")), list(name("a"), n(0)), list(n(0), name("a"), n(0)),
	}
	for _, c := range []struct {
		set  engine.Actions
		want string
		len  int
	}{
		{engine.Actions{}, `null`, 0},
		{engine.Range(1, 0), `null`, 0},
		{engine.Range(-1, 1), `[-1,0,1]`, 3},
		{engine.Names("b", "a"), `["a","b"]`, 2},
		{engine.OneOf(name("a"), n(2), list(n(0))), `[2,"a",[0]]`, 3},
		{engine.Lists(engine.Range(0, 1), engine.Names()), `null`, 0},
		{engine.Lists(), `[[]]`, 0},
		{engine.Lists(engine.Range(0, 1), engine.Names("a")), `[[0,"a"],[1,"a"]]`, 0},
	} {
		var held []engine.Action
		for _, a := range all {
			if c.set.Contains(a) {
				held = append(held, a)
			}
		}
		if got, _ := json.Marshal(held); string(got) != c.want || c.set.Len() != c.len || c.set.Empty() != (held == nil) {
			t.Errorf("%v holds %s and numbers %d, want %s and %d", c.set, got, c.set.Len(), c.want, c.len)
		}
		for i := range c.set.Len() {
			if got := c.set.Index(c.set.At(i)); got != i {
				t.Errorf("%v: action %d has the index %d", c.set, i, got)
			}
		}
		const each = 1000
		counts, stream := map[string]int{}, random.NewSeed(1).Stream()
		for range each * len(held) {
			counts[c.set.Random(stream).String()]++
		}
		for _, a := range held {
			if got := counts[a.String()]; got < each-120 || got > each+120 {
				t.Errorf("%v: drew %v %d times, want about %d", c.set, a, got, each)
			}
		}
	}
	if wide := engine.Range(0, math.MaxInt); !wide.Contains(n(1<<30)) || wide.Contains(n(-1)) {
		t.Errorf("a range with no top is %v", wide)
	}
}

func TestActionsShareNoMemory(t *testing.T) {
	actions, sets := []engine.Action{engine.Number(1)}, []engine.Actions{engine.Range(1, 1)}
	list, oneOf, lists := engine.List(actions...), engine.OneOf(actions...), engine.Lists(sets...)
	clear(actions)
	clear(sets)
	clear(list.Parts())
	clear(lists.Parts())
	if list.String() != "[1]" || oneOf.String() != "1" || !lists.Contains(list) {
		t.Error(list, oneOf, lists)
	}
}
