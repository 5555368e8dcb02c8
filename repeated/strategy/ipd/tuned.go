package ipd

import (
	"context"
	"fmt"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/repeated"
	"github.com/agon/agon/repeated/machine"
)

// A PayoffError says why a strategy cannot exist with a game's payoffs.
type PayoffError struct{ reason error }

func (e *PayoffError) Error() string { return e.reason.Error() }

// Unwrap returns the reason.
func (e *PayoffError) Unwrap() error { return e.reason }

// A tuning works out a memory-one strategy for the payoffs of a dilemma.
type tuning func(payoffs) (vector, error)

// A tunedStrategy is worked out from payoffs: those that its parameter gives, or else the game's.
// It is a [machine.Maker].
type tunedStrategy struct {
	heading
	tune tuning
	// given is nil if the strategy follows the game.
	given *payoffs
	// firstTuning is how version 1 of the strategy was worked out.
	firstTuning tuning
}

// tuned asks for the parameter payoffs, which must be the last to be asked for.
func (h heading) tuned(p Params, tune, firstTuning tuning) (repeated.Strategy, error) {
	const followsGame = "game"
	s := tunedStrategy{heading: h, tune: tune, firstTuning: firstTuning}
	text := p.Text("payoffs", followsGame)
	if p.Text("payoffs", "") == "" {
		// Without the parameter, version 1 took every game for ipd.
		s.firstTuning = func(payoffs) (vector, error) { return firstTuning(classicPayoffs()) }
	}
	if input.Fold(text) == followsGame {
		return s, nil
	}
	given, err := parsePayoffs(text)
	if err != nil {
		return nil, err
	}
	s.given = &given
	_, _, err = s.solve(nil)
	return s, err
}

// solve returns the payoffs that the strategy plays by, and its vector for them.
// It needs no game if the payoffs were given.
func (s tunedStrategy) solve(g *game.Game) (by payoffs, v vector, err error) {
	if s.given != nil {
		by = *s.given
	} else {
		by, err = payoffsOf(g)
	}
	if err != nil {
		return by, v, err
	}
	if !by.isDilemma() {
		return by, v, input.Errorf("the payoffs %v are no Prisoner's Dilemma, which has T > R > P > S", by)
	}
	v, err = s.tune(by)
	return by, v, err
}

func (tunedStrategy) Game() string { return "ipd" }

func (s tunedStrategy) MachineFor(g *game.Game) (*machine.Machine, error) {
	by, v, err := s.solve(g)
	if err != nil {
		return nil, &PayoffError{err}
	}
	s.description += fmt.Sprintf(", for %v", by)
	return s.machine(memoryOne(always(), v))
}

func (s tunedStrategy) Prepare(ctx context.Context, side game.Side) (func() repeated.Agent, error) {
	if _, err := findMoves(side); err != nil {
		return nil, err
	}
	m, err := s.MachineFor(side.Game())
	if err != nil {
		return nil, err
	}
	return m.Prepare(ctx, side)
}

// VersionIn returns 1 wherever the strategy plays just as its first version did,
// so that an experiment's stored matches still count there.
func (s tunedStrategy) VersionIn(g *game.Game) int {
	by, now, err := s.solve(g)
	if err != nil {
		return 2
	}
	first, err := s.firstTuning(by)
	if err != nil || !sameNumbers(first[:], now[:]) {
		return 2
	}
	return 1
}
