package engine_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"testing"

	"github.com/agon/agon/engine"
	"github.com/agon/agon/fault"
	"github.com/agon/agon/random"
)

// In sums, three seats each name 0 to 11 at once in every step, and get the sum of their own numbers.
type sums struct {
	steps         int
	lowerIsBetter bool
}

func (g sums) Info() engine.Info {
	return engine.Info{Name: "sums", Seats: 3, Lowest: new(big.Rat), Highest: big.NewRat(11*int64(g.steps), 1), LowerIsBetter: g.lowerIsBetter}
}

func (g sums) NewState(chance *random.Stream) (engine.State, error) {
	return &sumsState{left: g.steps, seats: []int{0, 1, 2}, draw: chance.Uint64()}, nil
}

type sumsState struct {
	left          int
	seats         []int
	draw          uint64
	totals, shown [3]int64
}

func (s *sumsState) Acting() []int            { return s.seats[:3*min(1, s.left)] }
func (s *sumsState) Legal(int) engine.Actions { return engine.Range(0, 11) }

func (s *sumsState) Observe(seat int) engine.Observation {
	s.shown[seat] = s.totals[seat]
	return &s.shown[seat]
}

func (s *sumsState) Apply(actions []engine.Action) error {
	if err := engine.CheckActions(s, actions); err != nil {
		return err
	}
	for seat, a := range actions {
		s.totals[seat] += int64(a.Number())
	}
	s.left--
	return nil
}

func (s *sumsState) Returns() (returns []*big.Rat) {
	for _, total := range s.totals {
		returns = append(returns, big.NewRat(total, 1))
	}
	return returns
}

func always(n int) engine.AgentFunc {
	return func(engine.View) engine.Action { return engine.Number(n) }
}

func says(name string) engine.AgentFunc {
	return func(engine.View) engine.Action { return engine.Name(name) }
}

var anything = engine.AgentFunc(func(v engine.View) engine.Action { return v.Legal.Random(v.Random) })

// A hooked agent plays 1, and calls its hook with the name of each method that is called.
type hooked func(method string, v engine.View)

func (h hooked) Prompt(v engine.View) { h("prompt", v) }
func (h hooked) End(v engine.View)    { h("end", v) }

func (h hooked) Act(v engine.View) engine.Action {
	h("act", v)
	return engine.Number(1)
}

// panicsIn returns an agent that panics in a method once it has earned so much.
func panicsIn(method string, earned int64) hooked {
	return func(called string, v engine.View) {
		if called == method && *v.Observation.(*int64) >= earned {
			panic("oops")
		}
	}
}

// A reporter has no action to give, and says why.
type reporter struct{ err error }

func (reporter) Act(engine.View) engine.Action { return engine.Number(-1) }
func (r reporter) Err() error                  { return r.err }

func TestChanceAndEachSeatHaveTheirOwnStream(t *testing.T) {
	seed, streams := random.NewSeed(7), make([]random.Stream, 4)
	seed.Streams(streams)
	var want, got []uint64
	for i := range streams {
		want = append(want, streams[i].Uint64())
	}
	drawing := engine.AgentFunc(func(v engine.View) engine.Action {
		got = append(got, v.Random.Uint64())
		return engine.Number(0)
	})
	r, _ := engine.NewRunner(sums{steps: 1}, []engine.Agent{drawing, drawing, drawing}, engine.Setup{Seed: seed})
	got = append(got, r.State().(*sumsState).draw)
	if err := r.Step(t.Context()); err != nil || !slices.Equal(got, want) {
		t.Errorf("drew %v, want %v: %v", got, want, err)
	}
	if err := r.Step(t.Context()); err == nil || r.Result().Steps != 1 {
		t.Errorf("stepped past the end: %v", err)
	}
}

func TestAllArePromptedBeforeAnyActs(t *testing.T) {
	var calls []string
	logging := hooked(func(method string, v engine.View) {
		calls = append(calls, fmt.Sprint(method, *v.Observation.(*int64), "/", v.Legal.Len()))
	})
	engine.Play(t.Context(), sums{steps: 1}, []engine.Agent{logging, always(0), logging}, engine.Setup{})
	if got := fmt.Sprint(calls); got != "[prompt0/12 prompt0/12 act0/12 act0/12 end1/0 end1/0]" {
		t.Error(got)
	}
}

// A labelled agent plays 1 from the state that its function names.
type labelled func() string

func (labelled) Act(engine.View) engine.Action { return engine.Number(1) }
func (l labelled) State() string               { return l() }

func TestAWatcherSeesLabels(t *testing.T) {
	var states []string
	watch := func(s engine.Step) error {
		states = append(states, s.Labels...)
		return nil
	}
	agents := []engine.Agent{always(0), labelled(func() string { return "calm" }), labelled(func() string { panic("oops") })}
	r, err := engine.Play(t.Context(), sums{steps: 1}, agents, engine.Setup{Watch: watch})
	if err != nil || !slices.Equal(states, []string{"", "calm", ""}) || r.Faults[2] == nil {
		t.Errorf("%q, %+v, %v", states, r, err)
	}
}

func TestAFaultCostsOnlyItsSeat(t *testing.T) {
	for _, c := range []struct {
		agent         engine.Agent
		lowerIsBetter bool
		want          fault.Error
		returns       string
	}{
		{panicsIn("act", 2), false, fault.Error{Kind: fault.Crashed, Turn: 3, Detail: "panic: oops"}, "[10/1 0/1 15/1]"},
		{panicsIn("prompt", 1), true, fault.Error{Kind: fault.Crashed, Turn: 2, Detail: "panic: oops"}, "[10/1 55/1 15/1]"},
		{panicsIn("end", 0), false, fault.Error{Kind: fault.Crashed, Turn: 5, AtEnd: true, Detail: "panic: oops"}, "[10/1 5/1 15/1]"},
		{always(12), false, fault.Error{Kind: fault.IllegalMove, Turn: 1, Detail: "it chose 12, and must choose 0 to 11"}, "[10/1 0/1 15/1]"},
		{says("3"), false, fault.Error{Kind: fault.IllegalMove, Turn: 1, Detail: `it chose "3", and must choose 0 to 11`}, "[10/1 0/1 15/1]"},
		{says("\x1b"), false, fault.Error{Kind: fault.IllegalMove, Turn: 1, Detail: `it chose "\x1b", and must choose 0 to 11`}, "[10/1 0/1 15/1]"},
		{reporter{&fault.Error{Kind: fault.TimedOut}}, false, fault.Error{Kind: fault.TimedOut}, "[10/1 0/1 15/1]"},
	} {
		r, err := engine.Play(t.Context(), sums{5, c.lowerIsBetter}, []engine.Agent{always(2), c.agent, always(3)}, engine.Setup{})
		if err != nil || r.Faults[1] == nil {
			t.Fatalf("%+v: %+v, %v", c.want, r, err)
		}
		if *r.Faults[1].Brief() != c.want || r.Faults[0] != nil || r.Faults[2] != nil || r.Steps != 5 || fmt.Sprint(r.Returns) != c.returns {
			t.Errorf("%+v: %+v", c.want, r)
		}
	}
}

func TestErrorsGiveNoResult(t *testing.T) {
	g, agents, trouble := sums{steps: 5}, []engine.Agent{anything, anything, anything}, errors.New("no memory")
	if _, err := engine.Play(t.Context(), g, []engine.Agent{anything, reporter{trouble}, anything}, engine.Setup{}); err != trouble {
		t.Errorf("the host's failure: %v", err)
	}
	for _, at := range []int{0, 2, 5} {
		watch := func(s engine.Step) error { return map[int]error{at: trouble}[s.Number] }
		if _, err := engine.Play(t.Context(), g, agents, engine.Setup{Watch: watch}); err != trouble {
			t.Errorf("the watcher's error at step %d: %v", at, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	stop := hooked(func(string, engine.View) { cancel() })
	if _, err := engine.Play(ctx, g, []engine.Agent{anything, stop, anything}, engine.Setup{}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling: %v", err)
	}
	if _, err := engine.Play(t.Context(), g, agents[:2], engine.Setup{}); !fault.IsBadInput(err) {
		t.Errorf("too few agents: %v", err)
	}
}

func TestAStepAllocatesNothing(t *testing.T) {
	r, _ := engine.NewRunner(sums{steps: 1000}, []engine.Agent{anything, anything, anything}, engine.Setup{})
	ctx := t.Context()
	if n := testing.AllocsPerRun(100, func() { r.Step(ctx) }); n != 0 || r.Result().Steps != 101 {
		t.Errorf("%v allocations a step, over %d steps", n, r.Result().Steps)
	}
}

// BenchmarkStep times the engine's own share of a round between three agents.
func BenchmarkStep(b *testing.B) {
	if _, err := engine.Play(b.Context(), sums{steps: b.N}, []engine.Agent{anything, anything, anything}, engine.Setup{}); err != nil {
		b.Fatal(err)
	}
}
