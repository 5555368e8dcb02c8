package gather_test

import (
	"encoding/json"
	"math/big"
	"reflect"
	"slices"
	"testing"

	"github.com/agon/agon/engine"
	"github.com/agon/agon/engine/enginetest"
	"github.com/agon/agon/fault"
	"github.com/agon/agon/gather"
	"github.com/agon/agon/gather/player"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
)

// compare holds the engine equal to Game.Play. Only one of the team may fault, since Game.Play stops at the first.
func compare(t *testing.T, b gather.Board, setup gather.Setup, team ...func() gather.Player) engine.Game {
	t.Helper()
	g := testutil.Must(gather.NewEngineGame(b, setup.Starts, setup.MaxTurns))
	agents := func() (agents []engine.Agent) {
		for seat := range b.N {
			agents = append(agents, gather.EngineAgent(team[seat%len(team)]()))
		}
		return agents
	}
	err := enginetest.Compare(g, 5, agents, func(seed random.Seed) (engine.Result, error) {
		want := engine.Result{Faults: make([]*fault.Error, b.N)}
		setup.Seed = seed
		setup.Observer = func(f *gather.Frame) error {
			want.Steps = f.Turn
			return nil
		}
		r, err := newGame(b).Play(t.Context(), team, setup)
		want.Returns = slices.Repeat([]*big.Rat{big.NewRat(int64(r.Turns), 1)}, b.N)
		if r.Fault != nil {
			want.Faults[r.Culprit-1] = r.Fault
		}
		return want, err
	})
	if err != nil {
		t.Errorf("%+v: %v", b, err)
	}
	return g
}

func TestEngineMatchesPlay(t *testing.T) {
	for _, b := range []gather.Board{board(1, 3, 3), board(2, 1, 1), board(3, 2, 9), board(2, 12, 12), board(5, 9, 7), board(66, 8, 8)} {
		for _, strategy := range []gather.Strategy{player.Random(), player.Handshake(), player.Hunter()} {
			fresh := testutil.Must(strategy.Prepare(t.Context(), b))
			compare(t, b, gather.Setup{}, fresh)
		}
		if err := enginetest.Check(compare(t, b, gather.Setup{MaxTurns: 6}, teamOf(script(wander))...), 2); err != nil {
			t.Errorf("%+v: %v", b, err)
		}
	}
	compare(t, board(2, 9, 9), gather.Setup{Starts: at(0, 0, 4, 0), MaxTurns: 4}, teamOf(always(gather.East), always(gather.Stay))...)
}

// An unsteady player calls fail in some turn of most games, when prompted or when asked to move.
type unsteady struct{ fail func() gather.Move }

func (u unsteady) Prompt(v *gather.View) {
	if v.Random().IntN(10) == 0 {
		u.fail()
	}
}

func (u unsteady) Move(v *gather.View) gather.Move {
	if v.Random().IntN(10) == 0 {
		return u.fail()
	}
	return wander(v)
}

func TestEngineMatchesPlayAfterAFault(t *testing.T) {
	for _, fail := range []func() gather.Move{func() gather.Move { panic("oops") }, func() gather.Move { return gather.NumMoves }} {
		compare(t, board(3, 9, 9), gather.Setup{MaxTurns: 50}, teamOf(script(wander), unsteady{fail}, script(wander))...)
	}
}

func TestEnginePlayersSeeTheSameViews(t *testing.T) {
	for _, b := range []gather.Board{board(4, 2, 9), board(3, 1, 12), board(70, 9, 9)} {
		var seen []sight
		spy := script(func(v *gather.View) gather.Move {
			seen = append(seen, look(v))
			return wander(v)
		})
		play(t, newGame(b), teamOf(spy), gather.Setup{MaxTurns: 10})
		want := seen
		seen = nil
		var agents []engine.Agent
		for range b.N {
			agents = append(agents, gather.EngineAgent(spy))
		}
		g, _ := gather.NewEngineGame(b, nil, 10)
		if _, err := engine.Play(t.Context(), g, agents, engine.Setup{}); err != nil || len(want) == 0 || !reflect.DeepEqual(seen, want) {
			t.Errorf("%+v: %d views differ from the %d of Game.Play: %v", b, len(seen), len(want), err)
		}
	}
}

func TestObservationAsJSON(t *testing.T) {
	g, _ := gather.NewEngineGame(board(2, 5, 4), at(0, 0, 1, 0), 0)
	state, _ := g.NewState(nil)
	const want = `{"n":2,"l":5,"w":4,"id":1,"turn":1,"units":[1],"players":[[1],[],[],[2],[],[],[],[],[]],"marks":[[1],[],[],[2],[],[],[],[],[]],"finished":false}`
	if got, _ := json.Marshal(state.Observe(0)); string(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestEngineGameRefusesABadSetup(t *testing.T) {
	_, noBoard := gather.NewEngineGame(board(2, 0, 4), nil, 0)
	_, offBoard := gather.NewEngineGame(board(2, 4, 4), at(0, 0, 4, 0), 0)
	_, noCap := gather.NewEngineGame(board(2, 4, 4), nil, -1)
	if !fault.IsBadInput(noBoard) || !fault.IsBadInput(offBoard) || !fault.IsBadInput(noCap) {
		t.Error(noBoard, offBoard, noCap)
	}
}
