package repeated

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/matchrand"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/random"
)

// MaxRounds is the length of the longest match.
const MaxRounds = 100_000_000

// Rules are the settings of a match.
type Rules struct {
	// Rounds is 100 if zero.
	Rounds int
	// Noise is the probability that a choice is replaced by a different
	// action, each as likely as the others. It is 0 if nil.
	Noise *big.Rat
	// PlayOn keeps a match going after a fault, which otherwise ends it. The
	// agent at fault gets the game's lowest payoff for each remaining round, and
	// its opponent plays on against a stand-in that picks uniformly at random.
	PlayOn bool
}

// A Match is a game and its rules, ready to be played any number of times, from
// any number of goroutines.
type Match struct {
	rules Rules
	model *matchrand.Model
}

// NewMatch checks the rules and returns the match.
func NewMatch(g *game.Game, rules Rules) (*Match, error) {
	rules.Rounds, rules.Noise = cmp.Or(rules.Rounds, 100), cmp.Or(rules.Noise, new(big.Rat))
	if rules.Rounds < 1 || rules.Rounds > MaxRounds {
		return nil, input.Errorf("a match has from 1 to %d rounds, not %d", MaxRounds, rules.Rounds)
	}
	if !num.IsProbability(rules.Noise) {
		return nil, input.Errorf("noise is a probability from 0 to 1, not %s", num.String(rules.Noise))
	}
	return &Match{rules, matchrand.NewModel(g, rules.Rounds, rules.Noise)}, nil
}

// A Result is how a match ended. Its pairs are by role.
type Result struct {
	Scores [2]*big.Rat
	// Rounds is the number played: fewer than the rules say if a fault ended the match.
	Rounds int
	// Faults holds nil for an agent that did nothing wrong.
	Faults [2]*fault.Error
}

// A Round is one line of a match's trace. Its pairs are by role.
type Round struct {
	game.Outcome
	// Chosen holds the actions before noise.
	Chosen [2]int
	// States holds "" for an agent that is no [Stater].
	States [2]string
	// StandIn is true once an agent has faulted, and a stand-in chooses for it.
	StandIn [2]bool
}

// Play plays two fresh agents against each other. An agent's fault is part of
// the result; an error means that there is no result.
func (m *Match) Play(ctx context.Context, seed random.Seed, row, column Agent) (Result, error) {
	return m.Trace(ctx, seed, row, column, nil)
}

// Trace is [Match.Play], and also calls watch after each round.
func (m *Match) Trace(ctx context.Context, seed random.Seed, row, column Agent, watch func(Round)) (Result, error) {
	var streams [matchrand.NumStreams]random.Stream
	seed.Streams(streams[:])
	p := &play{Match: m, draws: matchrand.Draws{Stream: streams[matchrand.ChanceStream]}, agents: [2]Agent{row, column}}
	p.history = make(history, 0, min(m.rules.Rounds, 1<<12))
	for r := range game.Role(2) {
		p.prompters[r], _ = p.agents[r].(Prompter)
		p.views[r] = View{Side: m.model.Game.Side(r), seat: r, history: &p.history, stream: streams[matchrand.AgentStream+r]}
	}
	for len(p.history) < m.rules.Rounds {
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
		round, err := p.round(watch != nil)
		if err != nil {
			return Result{}, err
		}
		if p.faults != [2]*fault.Error{} && !m.rules.PlayOn {
			break
		}
		p.history.add(round.Outcome)
		m.pay(&p.totals, round.Outcome, round.StandIn)
		if watch != nil {
			watch(round)
		}
	}
	return Result{[2]*big.Rat{m.unscale(&p.totals[0]), m.unscale(&p.totals[1])}, len(p.history), p.faults}, nil
}

// pay adds an outcome's payoffs to the totals. A role that has forfeited gets the game's lowest.
func (m *Match) pay(totals *[2]big.Int, o game.Outcome, forfeited [2]bool) {
	for r, payoff := range m.model.Payoffs[m.model.Game.Index(o)] {
		if forfeited[r] {
			payoff = m.model.Lowest
		}
		totals[r].Add(&totals[r], payoff)
	}
}

// unscale turns a sum of the model's whole payoffs into a score.
func (m *Match) unscale(total *big.Int) *big.Rat {
	return new(big.Rat).SetFrac(total, m.model.Game.Denominator())
}

// illegal returns the error for an agent that chose an action which it does not have.
func illegal(a Agent, v *View, action int) error {
	return fault.Illegal(a, v.Played()+1, fmt.Sprintf("it chose action %d, and has only 0 to %d", action, v.NumActions()-1))
}

// A play is one match in progress.
type play struct {
	*Match
	draws     matchrand.Draws
	agents    [2]Agent
	prompters [2]Prompter
	views     [2]View
	history   history
	totals    [2]big.Int
	faults    [2]*fault.Error
}

// round asks both agents, and returns what happens. With labelled it also asks for their states.
func (p *play) round(labelled bool) (round Round, err error) {
	event := p.model.Draw(p.draws.At(len(p.history)))
	for r := range game.Role(2) {
		p.views[r].ownType = int(event.Types[r])
		if prompter := p.prompters[r]; prompter != nil {
			p.call(r, func(v *View) error { prompter.Prompt(v); return nil })
		}
	}
	for r := range game.Role(2) {
		actions := p.model.Game.NumActions(r) // not from the view, which its agent can overwrite
		err := p.call(r, func(v *View) error {
			a := p.agents[r]
			action := a.Act(v)
			if action < 0 || action >= actions {
				return illegal(a, v, action)
			}
			round.Chosen[r] = action
			if s, ok := a.(Stater); ok && labelled {
				round.States[r] = s.State()
			}
			return nil
		})
		if err != nil {
			return round, err
		}
		if p.faults[r] != nil {
			round.Chosen[r], round.StandIn[r] = p.views[r].stream.IntN(actions), true
		}
	}
	round.Outcome = p.model.Outcome(event, round.Chosen)
	return round, nil
}

// call runs the code of an agent that has not yet faulted. It records a fault, and returns any other error.
func (p *play) call(r game.Role, code func(*View) error) (err error) {
	if p.faults[r] != nil {
		return nil
	}
	defer func() {
		if value := recover(); value != nil {
			p.faults[r] = fault.Panicked(value, len(p.history)+1)
		}
	}()
	if err = code(&p.views[r]); err != nil {
		if f, isFault := errors.AsType[*fault.Error](err); isFault {
			p.faults[r], err = f, nil
		}
	}
	return err
}
