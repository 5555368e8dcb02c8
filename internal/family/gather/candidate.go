package gather

import (
	"context"
	"fmt"
	"io"
	"math/big"
	"slices"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/random"
)

const (
	// checkTeam is the most of its own processes that a check seats at once.
	checkTeam = 5
	// checkTurns keeps a check short for a player that seldom finishes.
	checkTurns = 300
)

// A candidate is one player on its own, in a check or on a laptop.
type candidate struct {
	rt      experiment.Runtime
	entrant tournament.Entrant[gather.Strategy]
}

// Candidate makes Format a [tournament.Format].
func (Format) Candidate(rt experiment.Runtime, spec string, program *protocol.Program) (tournament.Candidate, error) {
	if program != nil {
		return &candidate{rt, tournament.Entrant[gather.Strategy]{Name: program.Name, Program: program}}, nil
	}
	e, err := findPlayer(rt, spec)
	return &candidate{rt, e}, err
}

func (c *candidate) Name() string { return c.entrant.Name }

func (c *candidate) Join(ctx context.Context, _ string) (protocol.Starter, error) {
	if c.entrant.Program != nil {
		return nil, nil
	}
	return protocol.PlayerStarter(ctx, c.entrant.Strategy), nil
}

func (c *candidate) Trials(ctx context.Context, _ string) ([]*tournament.Trial, error) {
	rt := c.rt
	// A teammate of "" means that the agent fills every seat.
	type plan struct {
		board    gather.Board
		teammate string
	}
	plans := []plan{
		{gather.Board{N: checkTeam, L: 20, W: 20}, ""}, {gather.Board{N: 2, L: 35, W: 35}, ""}, {gather.Board{N: 3, L: 15, W: 22}, ""},
		{gather.Board{N: 3, L: 92, W: 1}, ""}, {gather.Board{N: 3, L: 2, W: 75}, ""}, {gather.Board{N: 2, L: 1, W: 9}, ""}, {gather.Board{N: 4, L: 2, W: 2}, ""},
		{gather.Board{N: 165, L: 15, W: 11}, "random"},
	}
	for _, name := range experiment.Buildable(rt.Monitor, &rt.Catalog.Players) {
		plans = append(plans, plan{gather.Board{N: 3, L: 12, W: 12}, name})
	}
	var trials []*tournament.Trial
	for _, p := range plans {
		g := &GameSettings{Board: p.board}
		me, err := g.prepare(ctx, c.entrant)
		if err != nil {
			return nil, err
		}
		t, team := &tournament.Trial{Game: g.describe(), Seat: "all", Others: "itself"}, []*player{me}
		if p.teammate != "" {
			g.Players = []string{p.teammate}
			others, err := g.enter(ctx, rt)
			if err != nil {
				rt.Monitor.Note(fmt.Sprintf("warning: the game with %s is left out: %v", p.teammate, err))
				continue
			}
			// The last id, since an agent that leans on id 1 has had it already.
			team = append(slices.Repeat(others, p.board.N-1), me)
			t.Seat, t.Others = fmt.Sprint("id ", p.board.N), p.teammate
		}
		t.Where = fmt.Sprintf("with %s as %s", t.Others, t.Game)
		t.Play = func(b *protocol.Batch, seed random.Seed, record io.Writer) (tournament.TrialResult, error) {
			game, err := gather.NewGame(p.board)
			if err != nil {
				return tournament.TrialResult{}, err
			}
			result, err := playTeam(ctx, b, game, p.board.N, team, gather.Setup{Seed: seed, MaxTurns: checkTurns, Observer: func(f *gather.Frame) error {
				_, err := fmt.Fprint(record, f.Moves)
				return err
			}})
			return tournament.TrialResult{Scores: []*big.Rat{big.NewRat(int64(result.Turns), 1)}, Unfinished: !result.Finished, Fault: result.Fault}, err
		}
		trials = append(trials, t)
	}
	return trials, ctx.Err()
}
