package enginetest_test

import (
	"errors"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/engine"
	"github.com/agon/agon/engine/enginetest"
	"github.com/agon/agon/fault"
	"github.com/agon/agon/random"
)

// In an auction, three seats with secret values take turns to pass or to raise
// the price. The last one left buys. A flaw breaks one promise of package engine.
type auction struct {
	flaw    string
	started int
}

const top = 9

func (g *auction) Info() engine.Info {
	info := engine.Info{Name: "auction", Seats: 3, Lowest: big.NewRat(-top, 1), Highest: big.NewRat(top, 1)}
	switch g.flaw {
	case "narrow range":
		info.Lowest = new(big.Rat)
	case "no range":
		info.Lowest, info.Highest = nil, nil
	}
	return info
}

func (g *auction) NewState(chance *random.Stream) (engine.State, error) {
	s := &bidding{flaw: g.flaw, left: []int{0, 1, 2}, chance: chance}
	for seat := range s.values {
		s.values[seat] = chance.IntN(top + 1)
	}
	if g.flaw == "remembers" {
		g.started++
		s.values[0] = g.started % top
	}
	return s, nil
}

type bidding struct {
	flaw   string
	chance *random.Stream
	values [3]int
	left   []int // the seat to act is first
	price  int
	bids   []engine.Action
	shown  [3]observation
}

type observation struct {
	Value int
	Bids  []engine.Action
}

func (s *bidding) Acting() []int {
	switch {
	case s.flaw == "no such seat":
		return []int{3}
	case len(s.left) == 1:
		return nil
	}
	return s.left[:1]
}

func (s *bidding) Legal(int) engine.Actions {
	if s.flaw == "stuck" {
		return engine.Actions{}
	}
	if s.flaw == "endless" {
		return engine.Range(0, 0)
	}
	actions := []engine.Action{engine.Name("pass")}
	for bid := s.price + 1; bid <= top; bid++ {
		actions = append(actions, engine.Number(bid))
	}
	return engine.OneOf(actions...)
}

func (s *bidding) Observe(seat int) engine.Observation {
	o := &s.shown[seat]
	switch s.flaw {
	case "endless":
		return nil
	case "shows a function":
		return s.Acting
	case "shows the state":
		return struct{ state *bidding }{s}
	case "shares a slice":
		return observation{Bids: s.bids}
	case "shares through a map":
		return map[string]any{"value": &s.values[seat]}
	case "draws to observe":
		return s.chance.IntN(top)
	case "one buffer":
		o = &s.shown[0]
	}
	*o = observation{s.values[seat], append(o.Bids[:0], s.bids...)}
	return o
}

func (s *bidding) Apply(actions []engine.Action) error {
	err := engine.CheckActions(s, actions)
	switch {
	case err != nil && s.flaw == "spoilt by a refusal":
		s.values[0] = 0
	case err != nil && s.flaw == "takes any action" && len(actions) == len(s.Acting()):
		err = nil
	case err != nil && s.flaw == "takes extra actions" && len(actions) > 1:
		err = nil
	case s.flaw == "refuses a pass" && err == nil && actions[0].Name() == "pass":
		err = errors.New("no")
	}
	if err != nil || s.flaw == "endless" {
		return err
	}
	s.bids = append(s.bids, actions[0])
	if s.flaw == "keeps the slice" {
		s.bids = actions
	}
	if actions[0].Name() != "pass" {
		s.price = actions[0].Number()
		s.left = append(s.left, s.left[0])
	}
	s.left = s.left[1:]
	return nil
}

func (s *bidding) Returns() []*big.Rat {
	returns := []*big.Rat{new(big.Rat), new(big.Rat), new(big.Rat)}
	if len(s.left) == 1 {
		returns[s.left[0]].SetInt64(int64(s.values[s.left[0]] - s.price))
	}
	if s.flaw == "no returns yet" && len(s.left) > 1 {
		returns[2] = nil
	}
	if s.flaw == "two returns" {
		return returns[:2]
	}
	return returns
}

func agents() []engine.Agent {
	return slices.Repeat([]engine.Agent{engine.AgentFunc(func(v engine.View) engine.Action { return v.Legal.Random(v.Random) })}, 3)
}

func TestAThreeSeatGameOfTurnsPasses(t *testing.T) {
	if err := enginetest.Check(&auction{}, 100); err != nil {
		t.Error(err)
	}
}

func TestBrokenGamesFail(t *testing.T) {
	for flaw, want := range map[string]string{
		"narrow range":         "the returns are",
		"two returns":          "the returns are",
		"no range":             "no bounds",
		"remembers":            "playing it again: the game went differently",
		"no such seat":         "the acting seats are [3]",
		"stuck":                "seat 0 is to act, but has no legal action",
		"no returns yet":       "the returns are [0/1 0/1 <nil>]",
		"draws to observe":     "looking at it twice: the game went differently",
		"endless":              "did not end",
		"shows a function":     "not plain data",
		"shows the state":      "JSON leaves out",
		"shares a slice":       "shares memory",
		"shares through a map": "past actions: the game went differently",
		"keeps the slice":      "past actions: the game went differently",
		"one buffer":           "shares memory with another seat",
		"spoilt by a refusal":  "wrong actions: the game went differently",
		"takes any action":     "it accepted [no such action]",
		"takes extra actions":  "it accepted",
		"refuses a pass":       "refused the legal actions [pass]",
	} {
		if err := enginetest.Check(&auction{flaw: flaw}, 20); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", flaw, err, want)
		}
	}
}

func TestPlayRefusesABrokenGame(t *testing.T) {
	for flaw, want := range map[string]string{"stuck": "no legal action", "two returns": "each of its 3 seats", "no range": "what a fault costs"} {
		if _, err := engine.Play(t.Context(), &auction{flaw: flaw}, agents(), engine.Setup{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", flaw, err, want)
		}
	}
}

func TestCompareFindsEachDifference(t *testing.T) {
	for name, change := range map[string]func(*engine.Result){
		"nothing": func(*engine.Result) {},
		"returns": func(r *engine.Result) { r.Returns[2].Add(r.Returns[2], big.NewRat(1, 1<<60)) },
		"steps":   func(r *engine.Result) { r.Steps++ },
		"faults":  func(r *engine.Result) { r.Faults[1] = &fault.Error{} },
	} {
		err := enginetest.Compare(&auction{}, 5, agents, func(seed random.Seed) (engine.Result, error) {
			r, err := engine.Play(t.Context(), &auction{}, agents(), engine.Setup{Seed: seed})
			if seed == random.NewSeed(4) {
				change(&r)
			}
			return r, err
		})
		if (err == nil) != (name == "nothing") {
			t.Errorf("changing %s: %v", name, err)
		}
	}
}
