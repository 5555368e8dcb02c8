package repeatedpage

import (
	"context"
	"fmt"
	"math/big"
	"strings"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/family/solve"
	"github.com/agon/agon/internal/input/jsonapi"
	"github.com/agon/agon/internal/input/yamldoc"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/repeated/machine"
)

// A description is all that the page shows of a game before anything is played.
type description struct {
	Name        string    `json:"name"`
	Description string    `json:"description"`
	Symmetric   bool      `json:"symmetric"`
	Players     [2]player `json:"players"`
	// Payoffs are in the order of [game.Game.Index].
	Payoffs [][2]string `json:"payoffs"`
	Agents  []candidate `json:"agents"`
	// Source and Starter are a game and a machine to edit.
	Source  string `json:"source"`
	Starter string `json:"starter"`
}

// A player is one role of a game, by its names.
type player struct {
	Name          string   `json:"name"`
	Actions       []string `json:"actions"`
	Types         []string `json:"types"`
	Probabilities []string `json:"probabilities"`
}

// A candidate is an agent that can play the game.
type candidate struct {
	Spec        string   `json:"spec"`
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Defaults    []string `json:"defaults,omitempty"`
	Plays       [2]bool  `json:"plays"`
	// Machine says that it has finitely many states, and File that it has a file to edit too.
	Machine bool `json:"machine"`
	File    bool `json:"file"`
}

func describe(ctx context.Context, w *workspace, _ request) (any, error) {
	g := w.game
	about := description{Name: g.Name(), Description: g.Description(), Symmetric: g.Symmetric(), Agents: w.candidates(ctx), Starter: starter(g.Side(game.Row))}
	for role := range game.Role(2) {
		p := g.Player(role)
		about.Players[role] = player{p.Name, p.Actions, append([]string{}, p.TypeNames()...), []string{}}
		for _, t := range p.Types {
			about.Players[role].Probabilities = append(about.Players[role].Probabilities, t.Probability.RatString())
		}
	}
	payoffs := func(o game.Outcome) (row, column *big.Rat) { return g.Payoff(game.Row, o), g.Payoff(game.Column, o) }
	for i := range g.NumOutcomes() {
		row, column := payoffs(g.Outcome(i))
		about.Payoffs = append(about.Payoffs, [2]string{num.String(row), num.String(column)})
	}
	// An edited copy must not keep the name and description of the original.
	renamed, err := game.New(game.Definition{Name: myGame[1:], Row: g.Player(game.Row), Column: g.Player(game.Column), Payoffs: payoffs})
	if err != nil {
		return nil, err
	}
	about.Source = string(renamed.YAML())
	return about, ctx.Err()
}

func (w *workspace) candidates(ctx context.Context) []candidate {
	named := []candidate{{Spec: myMachine, Description: "The machine in your editor"}, {Spec: myReply, Description: "A best reply that you asked for"}}
	for _, e := range w.Catalog.Agents.Entries() {
		named = append(named, candidate{Spec: e.Name, Description: e.Description, Defaults: e.Defaults})
	}
	able := []candidate{}
	for _, c := range named {
		a, err := w.agent("", c.Spec)
		if err != nil {
			continue
		}
		for role := range game.Role(2) {
			table, err := w.tableFor(ctx, a, role)
			c.Plays[role] = err == nil
			c.Machine = c.Machine || table != nil
		}
		c.Name = a.spec
		if c.Plays != [2]bool{} {
			_, c.File = a.strategy.(machine.Maker)
			able = append(able, c)
		}
	}
	return able
}

// starter returns a machine for any game: tit for tat, with actions matched by position.
func starter(side game.Side) string {
	own := side.Me().Actions
	var next []string
	for i, action := range side.Opponent().Actions {
		next = append(next, fmt.Sprintf("%s: s%d", yamldoc.Scalar(action), i%len(own)+1))
	}
	text := "description: Follows the opponent's last action\nstart: s1\nstates:\n"
	for i, action := range own[:min(len(own), len(next))] {
		text += fmt.Sprintf("  s%d:\n    play: %s\n    next: {%s}\n", i+1, yamldoc.Scalar(action), strings.Join(next, ", "))
	}
	return text
}

// solveGame stops at the lab's limit. To coordinate on one of 20 actions has a million equilibria, which the command would list until it held 600 MB.
func solveGame(ctx context.Context, w *workspace, q request) (any, error) {
	tooMany := jsonapi.TooMuch("", "the game's equilibria are past the lab's limit of %d; use agon game solve", maxEquilibria)
	return w.run(ctx, q.gameField(), "agon game solve", &solve.Solving{Game: w.gameSpec, Limit: maxEquilibria, PastLimit: tooMany})
}
