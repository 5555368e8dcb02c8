package repeatedpage

import (
	"context"
	"fmt"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/family/repeated/machines"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/fsm/diagram"
	"github.com/agon/agon/internal/input/jsonapi"
	"github.com/agon/agon/internal/lab"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/repeated/machine"
)

// A drawing is the diagram of a machine in one role, or else the reason why it has none.
type drawing struct {
	Role   string   `json:"role"`
	States []string `json:"states"`
	Key    string   `json:"key,omitempty"`
	SVG    string   `json:"svg,omitempty"`
	Reason string   `json:"excuse,omitempty"`
}

// drawingOf returns nil for an agent that is no machine.
func drawingOf(t *fsm.Table) *drawing {
	if t == nil {
		return nil
	}
	d := &drawing{Role: t.Side.Role().String(), States: []string{}}
	if len(t.States) > diagram.MaxStates {
		d.Reason = fmt.Sprintf("%d states are too many to draw; the limit is %d", len(t.States), diagram.MaxStates)
		return d
	}
	g := diagram.New("", t)
	svg, err := diagram.Inline(g)
	d.States, d.Key, d.SVG = t.States, g.Key, svg
	if err != nil {
		d.Reason = err.Error()
	}
	return d
}

// A machineRequest asks for an agent's file and diagrams.
type machineRequest struct {
	request
	Agent string `json:"agent"`
}

func draw(ctx context.Context, w *workspace, q machineRequest) (any, error) {
	a, err := w.entrant(ctx, "agent", q.Agent)
	if err != nil {
		return nil, err
	}
	c, err := machines.CompileMachine(ctx, w.Runtime(), a.spec, w.gameSpec)
	if err != nil {
		return nil, jsonapi.InField("agent", err)
	}
	var drawings []*drawing
	for _, t := range c.Tables {
		drawings = append(drawings, drawingOf(t))
	}
	w.Set([]*setting.Setting{setting.Text(&w.gameSpec, "game", "GAME", "")}, nil) // for the command; with no values it cannot fail
	command := "agon machine draw"
	if slices.ContainsFunc(drawings, func(d *drawing) bool { return d.SVG == "" }) {
		command = "agon machine show"
	}
	return struct {
		answer
		Source   string     `json:"source"`
		Drawings []*drawing `json:"drawings"`
	}{answer{Command: w.Command(command, a.spec), Files: w.files, Notes: w.Notes()}, string(c.Machine.Source()), drawings}, nil
}

// A beatRequest asks for the best reply to an opponent.
type beatRequest struct {
	request
	Opponent string     `json:"opponent"`
	Settings lab.Values `json:"settings"`
}

func beat(ctx context.Context, w *workspace, q beatRequest) (any, error) {
	b := machines.NewBeat()
	w.Limit("rounds", maxSlowRounds)
	if err := w.Set(b.Settings(), q.Settings, "rounds", "noise", "objective", "role", "steady"); err != nil {
		return nil, err
	}
	opponent, err := w.entrant(ctx, "opponent", q.Opponent)
	if err != nil {
		return nil, err
	}
	b.Game, b.Agents = w.gameSpec, []string{opponent.spec}
	found, err := w.run(ctx, "opponent", "agon repeated beat", b)
	if err != nil {
		return nil, err
	}
	m, err := machine.Parse("reply", found.report.(report.Source).YAML())
	if err != nil {
		return nil, err
	}
	role := roleNamed(b.Role)
	own, err := w.tableFor(ctx, agent{strategy: m}, role)
	if err != nil {
		return nil, err
	}
	other, err := w.tableFor(ctx, opponent, role.Other())
	return struct {
		answer
		Drawings [2]*drawing `json:"drawings"`
	}{found, [2]*drawing{drawingOf(own), drawingOf(other)}}, err
}

func roleNamed(name string) game.Role {
	if name == game.Column.String() {
		return game.Column
	}
	return game.Row
}
