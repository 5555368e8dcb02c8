package repeated

import (
	"context"
	"math/big"
	"slices"
	"strconv"

	"github.com/agon/agon/engine"
	"github.com/agon/agon/fault"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/repeated"
)

// A HandMatch is a match in which a person chooses for one role. Its Match is the command that repeats the
// rounds so far, with the person's moves as a machine. No round depends on how many follow, so the two agree.
type HandMatch struct {
	*Match
	Role game.Role
	// Length is the number of rounds in the whole match, and Moves holds the person's so far.
	Length int
	Moves  []int
	// Progress, if any, is from an earlier run with the same settings and the first of these moves.
	// Run goes on from there, and leaves the new progress here.
	Progress *HandProgress
}

// A HandProgress is a match by hand that waits for the person's next move.
type HandProgress struct {
	runner *engine.Runner
	moves  []int
	trace  trace
	// closed says that the opponent was a process, which does not outlive a run.
	closed bool
}

// LeadsTo reports whether the match can go on to these moves.
func (p *HandProgress) LeadsTo(moves []int) bool {
	return !p.closed && len(p.moves) <= len(moves) && slices.Equal(p.moves, moves[:len(p.moves)])
}

// Run steps the match through the moves that it has not yet seen, and reports all the rounds so far.
func (h *HandMatch) Run(ctx context.Context, rt experiment.Runtime) (report.Report, error) {
	r, batch, err := h.open(ctx, rt)
	if err != nil {
		return nil, err
	}
	defer batch.Close()
	if h.Progress == nil {
		seats, err := batch.Seat(ProgramsOf(r.agents[:]...))
		if err != nil {
			return nil, err
		}
		other := h.Role.Other()
		if err := h.start(r.game, repeated.EngineAgent(r.game.Side(other), r.agents[other].NewAgent[other](seats[other]))); err != nil {
			return nil, err
		}
		h.Progress.closed = seats[other] != nil
	}
	p := h.Progress
	p.moves = h.Moves
	for len(p.trace.rounds) < len(p.moves) && !p.runner.Over() {
		if err := p.runner.Step(ctx); err != nil {
			return nil, err
		}
	}
	played := p.runner.Result()
	r.result = repeated.Result{Scores: [2]*big.Rat(played.Returns), Rounds: played.Steps, Faults: [2]*fault.Error(played.Faults)}
	r.trace = p.trace
	return r, endMatch(batch, &r.result)
}

// NextType returns the person's type in the next round, or "" if there is none. Call Run first if there are any moves.
func (h *HandMatch) NextType(g *game.Game) (string, error) {
	if h.Progress == nil {
		if err := h.start(g, nil); err != nil { // nobody is asked to act
			return "", err
		}
	}
	shown := h.Progress.runner.State().Observe(int(h.Role)).(*repeated.Observation).Type
	if shown == "" {
		return "", nil
	}
	names := g.Player(h.Role).TypeNames() // in a symmetric game it is shown the row's, whose letter case may differ
	return names[input.Find(names, shown)], nil
}

// start sets the progress to the start of the match.
func (h *HandMatch) start(g *game.Game, opponent engine.Agent) error {
	match, err := repeated.NewMatch(g, repeated.Rules{Rounds: h.Length, Noise: h.Noise})
	if err != nil {
		return err
	}
	p, agents := new(HandProgress), make([]engine.Agent, 2)
	agents[h.Role], agents[h.Role.Other()] = person{p}, opponent
	h.Progress = p
	p.runner, err = engine.NewRunner(match.EngineGame(), agents, engine.Setup{Seed: h.Seed, Watch: func(s engine.Step) error {
		if s.Number > 0 {
			p.trace.add(roundOf(g, s))
		}
		return nil
	}})
	return err
}

// A person is the agent that plays the moves made by hand.
type person struct{ *HandProgress }

func (p person) Act(v engine.View) engine.Action { return v.Legal.At(p.moves[len(p.trace.rounds)]) }
func (p person) State() string                   { return HandState(len(p.trace.rounds)) }

// HandState names the state from which a person plays, after so many rounds.
func HandState(played int) string { return "round-" + strconv.Itoa(played+1) }

// roundOf returns a step of a match as a line of its trace.
func roundOf(g *game.Game, s engine.Step) repeated.Round {
	round := repeated.Round{States: [2]string(s.Labels)}
	for _, role := range Roles() {
		player, last := g.Player(role), s.State.Observe(int(role)).(*repeated.Observation).Last
		round.Chosen[role] = input.Find(player.Actions, s.Actions[role].Name())
		round.Actions[role] = input.Find(player.Actions, last.Action)
		round.Types[role] = max(0, input.Find(player.TypeNames(), last.Type))
	}
	return round
}
