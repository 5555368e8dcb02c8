package repeatedpage

import (
	"context"
	"fmt"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/lab"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/repeated"

	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/input/jsonapi"
)

type handRequest struct {
	request
	Opponent string     `json:"opponent"`
	Moves    []int      `json:"moves"`
	Settings lab.Values `json:"settings"`
}

type handAnswer struct {
	answer
	// Left counts the rounds still to play, and Type is the person's own in the next.
	Left    int      `json:"left"`
	Type    *string  `json:"type"`
	Drawing *drawing `json:"drawing"`
}

// playByHand plays the person's moves so far as a machine. No round depends on
// how many follow, so that is the start of the whole match, and tells nothing of the rest.
func playByHand(ctx context.Context, w *workspace, q handRequest) (any, error) {
	m, seat := repeatedfamily.NewMatch(), game.Row.String()
	side := setting.Choice(&seat, "role", []string{game.Row.String(), game.Column.String()}, "your role").AsIncidental()
	w.Limit("rounds", maxSlowRounds)
	if err := w.Set(append(m.Settings(), side), q.Settings, "rounds", "noise", "seed", "role"); err != nil {
		return nil, err
	}
	role := roleNamed(seat)
	if err := checkMoves(q.Moves, m.Rounds, w.game.NumActions(role)); err != nil {
		return nil, jsonapi.InField("moves", err)
	}
	opponent, err := w.agent("opponent", q.Opponent)
	if err != nil {
		return nil, err
	}
	table, err := w.tableFor(ctx, opponent, role.Other())
	if err != nil {
		return nil, err
	}
	a := handAnswer{answer: answer{Files: []file{}, Notes: []string{}}, Left: m.Rounds - len(q.Moves), Drawing: drawingOf(table)}
	if types := w.game.Player(role).Types; len(types) > 0 && a.Left > 0 {
		drawn, err := typeAfter(ctx, w.game, m.MatchSettings, role, len(q.Moves))
		if err != nil {
			return nil, err
		}
		a.Type = &types[drawn].Name
	}
	if len(q.Moves) == 0 {
		return a, nil
	}
	text := fsm.File("Repeats moves that were made by hand", "", script(w.game.Side(role), q.Moves))
	name, err := w.addMachine("you", string(text))
	if err != nil {
		return nil, err
	}
	person, err := w.agent("moves", name)
	if err != nil {
		return nil, err
	}
	m.Game, m.Rounds, m.Agents = w.gameSpec, len(q.Moves), make([]string, 2)
	m.Agents[role], m.Agents[role.Other()] = person.spec, opponent.spec
	a.answer, err = w.run(ctx, "opponent", "agon repeated play", m)
	return a, err
}

func checkMoves(moves []int, rounds, actions int) error {
	if len(moves) > rounds {
		return input.Errorf("%d moves are too many for %d rounds; start again, or raise the rounds", len(moves), rounds)
	}
	if i := slices.IndexFunc(moves, func(move int) bool { return move < 0 || move >= actions }); i >= 0 {
		return input.Errorf("move %d is not one of your %d actions, which count from 0; start again", i+1, actions)
	}
	return nil
}

// script returns the machine that makes some moves, whatever happens.
func script(side game.Side, moves []int) *fsm.Table {
	t := &fsm.Table{Side: side, Sight: fsm.NewSight(side, [fsm.Parts]bool{})}
	for i, move := range moves {
		t.States = append(t.States, fmt.Sprint("round-", i+1))
		t.Choices = append(t.Choices, slices.Repeat([]int32{int32(move)}, side.NumTypes())...)
		t.Next = append(t.Next, int32(min(i+1, len(moves)-1)))
	}
	return t
}

// typeAfter returns a role's type in the round after so many. Types do not depend on the play.
func typeAfter(ctx context.Context, g *game.Game, r repeatedfamily.MatchSettings, role game.Role, played int) (drawn int, err error) {
	match, err := repeated.NewMatch(g, repeated.Rules{Rounds: played + 1, Noise: r.Noise})
	if err != nil {
		return 0, err
	}
	anyone := repeated.AgentFunc(func(*repeated.View) int { return 0 })
	_, err = match.Trace(ctx, r.Seed, anyone, anyone, func(round repeated.Round) { drawn = round.Types[role] })
	return drawn, err
}
