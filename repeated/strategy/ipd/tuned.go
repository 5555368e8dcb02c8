package ipd

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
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
	} else if by, err = payoffsOf(g); err != nil {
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

// payoffs holds the reward, the sucker's payoff, the temptation and the punishment.
type payoffs struct{ R, S, T, P *big.Rat }

// classicPayoffs returns those of ipd, for which the strategies were published.
func classicPayoffs() payoffs {
	return payoffs{big.NewRat(3, 1), big.NewRat(0, 1), big.NewRat(5, 1), big.NewRat(1, 1)}
}

func (g payoffs) String() string {
	return fmt.Sprintf("R,S,T,P = %s,%s,%s,%s", num.String(g.R), num.String(g.S), num.String(g.T), num.String(g.P))
}

func (g payoffs) isDilemma() bool {
	return g.T.Cmp(g.R) > 0 && g.R.Cmp(g.P) > 0 && g.P.Cmp(g.S) > 0
}

func (g payoffs) equal(h payoffs) bool {
	return sameNumbers([]*big.Rat{g.R, g.S, g.T, g.P}, []*big.Rat{h.R, h.S, h.T, h.P})
}

func sameNumbers(a, b []*big.Rat) bool {
	return slices.EqualFunc(a, b, func(x, y *big.Rat) bool { return x.Cmp(y) == 0 })
}

func parsePayoffs(text string) (payoffs, error) {
	var numbers [4]*big.Rat
	parts := strings.Split(text, ",")
	if len(parts) != len(numbers) {
		return payoffs{}, input.Errorf("payoffs: %s is neither four numbers R,S,T,P nor the word game", input.Quote(text))
	}
	for i, part := range parts {
		number, err := num.Parse(part)
		if err != nil {
			return payoffs{}, input.Errorf("payoffs: %v", err)
		}
		numbers[i] = number
	}
	return payoffs{numbers[0], numbers[1], numbers[2], numbers[3]}, nil
}

// payoffsOf returns a game's payoffs, which must be the same for both players and all types.
// It goes by the actions' names, so the players may list them in different orders.
func payoffsOf(g *game.Game) (payoffs, error) {
	const advice = "so it has no single R, S, T and P to follow; name those to play by, as in :payoffs=3,0,5,1"
	var byRole [2]payoffs
	for role := range game.Role(2) {
		side := g.Side(role)
		m, err := findMoves(side)
		if err != nil {
			return payoffs{}, err
		}
		byRole[role] = m.payoffs(side, 0, 0)
		for own := range side.NumTypes() {
			for other := range side.NumOpponentTypes() {
				if !m.payoffs(side, own, other).equal(byRole[role]) {
					return payoffs{}, input.Errorf("the payoffs depend on the players' types, %s", advice)
				}
			}
		}
	}
	if !byRole[game.Row].equal(byRole[game.Column]) {
		return payoffs{}, input.Errorf("the two players' payoffs differ, %s", advice)
	}
	return byRole[game.Row], nil
}

// payoffs returns what one side earns when the players have these types.
func (m moves) payoffs(side game.Side, ownType, opponentType int) payoffs {
	opponent := moves{myDefect: m.theirDefect}
	pay := func(mine, theirs move) *big.Rat {
		return side.ExactPayoff(game.Play{Action: m.action(mine), OpponentAction: opponent.action(theirs), Type: ownType, OpponentType: opponentType})
	}
	return payoffs{pay(cooperate, cooperate), pay(cooperate, defect), pay(defect, cooperate), pay(defect, defect)}
}
