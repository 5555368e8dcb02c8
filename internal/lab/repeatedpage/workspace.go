package repeatedpage

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/jsonapi"
	"github.com/agon/agon/internal/input/yamldoc"
	"github.com/agon/agon/internal/lab"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/repeated"
	"github.com/agon/agon/repeated/machine"
)

// The names by which a request refers to its own texts. They are also their keys in it, without the @.
const (
	myGame    = "@my-game"
	myMachine = "@mine"
	myReply   = "@reply"
)

// A request is what every route takes.
type request struct {
	Game   string `json:"game"`
	MyGame string `json:"my-game"`
	Mine   string `json:"mine"`
	Reply  string `json:"reply"`
}

func (r request) common() request { return r }

// gameField is the key in which to report an error in the game.
func (r request) gameField() string {
	if r.Game == myGame {
		return myGame[1:]
	}
	return "game"
}

// An answer is a command's result, with all that is needed to run it.
type answer struct {
	Result  json.RawMessage `json:"result"`
	Command string          `json:"command"`
	Files   []file          `json:"files"`
	Notes   []string        `json:"notes"`
	// report is the result before it became JSON.
	report report.Report
}

// A file is one that the command reads, and that the user must first save.
type file struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// A workspace holds one request's game, and those of its machines that have been named.
type workspace struct {
	*lab.Form
	game     *game.Game
	gameSpec string
	texts    map[string]string
	// added maps the name of a text to its name in the catalogue.
	added map[string]string
	files []file
}

func newWorkspace(f *lab.Form, r request) (w *workspace, err error) {
	w = &workspace{Form: f, texts: map[string]string{myGame: r.MyGame, myMachine: r.Mine, myReply: r.Reply}, added: map[string]string{}, files: []file{}}
	for _, name := range []string{myGame, myMachine, myReply} {
		if len(w.texts[name]) > maxText {
			return nil, jsonapi.TooMuch(name[1:], "the text is past the lab's limit of %d KiB; use the command line", maxText>>10)
		}
	}
	field, name := r.gameField(), r.Game
	if name == myGame {
		path := lab.FreeName(field, f.Catalog.Games.Names()) + ".yaml"
		g, err := game.Parse(path, []byte(r.MyGame))
		if err != nil {
			return nil, jsonapi.InField(field, err)
		}
		// A best reply quotes the game's argument, so that must be the command's.
		name = f.AddGame(path, path, g)
		w.files = append(w.files, file{path, r.MyGame})
	}
	if w.gameSpec, err = f.Game(field, name); err != nil {
		return nil, err
	}
	if w.game, err = f.Catalog.Games.Get(w.gameSpec); err != nil {
		return nil, err
	}
	for role := range game.Role(2) {
		if moves := w.game.NumActions(role) * w.game.NumTypes(role); moves > maxMoves {
			return nil, jsonapi.TooMuch(field, "the %v player has %d actions, counted once for each type, and the lab's limit is %d; use the command line", role, moves, maxMoves)
		}
	}
	return w, nil
}

// addMachine puts a machine in the catalogue under the name that its file would give it.
func (w *workspace) addMachine(stem, text string) (string, error) {
	// The command must not name a file that the server was started with.
	path := lab.FreeName(stem, w.Catalog.Agents.Names()) + ".yaml"
	m, err := machine.Parse(path, []byte(text))
	if err != nil {
		return "", err
	}
	// A tournament's seeds come from names, so under another the command would not be true.
	if w.AddAgent(m.Name(), path, m) != m.Name() {
		root, _ := yamldoc.Parse(path, []byte(text))
		entries, _ := root.Entries("a machine")
		place := root.Place()
		for _, e := range entries {
			if input.Fold(e.Name) == "name" {
				place = e.Value.Place()
			}
		}
		return "", place.Errorf(`the name %s is another agent's, or holds one of : ; , = * / \ @; choose another`, input.Quote(m.Name()))
	}
	w.files = append(w.files, file{path, text})
	return m.Name(), nil
}

// An agent is what a name in a request stands for.
type agent struct {
	spec string
	// strategy is nil for an outside program.
	strategy repeated.Strategy
	// field is the key of the request that named it, and source is the key that holds its text, or "".
	field, source string
}

func (w *workspace) agent(field, name string) (a agent, err error) {
	a.field = field
	if name == myMachine || name == myReply {
		a.source = name[1:]
		if w.added[name] == "" {
			if w.added[name], err = w.addMachine(a.source, w.texts[name]); err != nil {
				return a, jsonapi.InField(a.source, err)
			}
		}
		name = w.added[name]
	}
	specs, err := w.Agents(field, name)
	if err != nil {
		return a, err
	}
	a.spec = specs[0]
	if w.Catalog.Agents.Has(a.spec) {
		a.strategy, err = w.Catalog.Agents.Get(a.spec)
	}
	return a, err
}

// tableFor checks that an agent can play a role, and returns its table if it has one.
func (w *workspace) tableFor(ctx context.Context, a agent, role game.Role) (*fsm.Table, error) {
	if a.strategy == nil {
		return nil, nil
	}
	newAgent, err := a.strategy.Prepare(ctx, w.game.Side(role))
	_, isMachine := a.strategy.(*machine.Machine)
	switch {
	case err == nil:
		return fsm.TableOf(newAgent()), nil
	case errors.Is(err, repeated.ErrOtherRole):
		return nil, jsonapi.InField(a.field, input.Errorf("%s plays only %v in %s; seat it there, or choose another", a.spec, role.Other(), w.game.Name()))
	case a.source != "":
		return nil, jsonapi.InField(a.source, err)
	case isMachine:
		return nil, jsonapi.InField(a.field, input.Errorf("%s is written for another game than %s; choose another", a.spec, w.game.Name()))
	}
	return nil, jsonapi.InField(a.field, fmt.Errorf("%s cannot play %s: %w", a.spec, w.game.Name(), err))
}

// entrant returns an agent that can play at least one role.
func (w *workspace) entrant(ctx context.Context, field, name string) (agent, error) {
	a, err := w.agent(field, name)
	if err != nil {
		return a, err
	}
	if _, err = w.tableFor(ctx, a, game.Row); err == nil {
		return a, nil
	}
	// Of two errors, the one with a line is for the role that was meant.
	if _, other := w.tableFor(ctx, a, game.Column); other == nil || jsonapi.ProblemOf(err).Line == 0 {
		err = other
	}
	return a, err
}

// run runs an experiment. Any bad input that names no field is reported in this one.
func (w *workspace) run(ctx context.Context, field, command string, e experiment.Experiment) (answer, error) {
	r, err := e.Run(ctx, w.Runtime())
	if err != nil {
		return answer{}, jsonapi.InField(field, err)
	}
	var result bytes.Buffer
	err = report.Write(ctx, &result, r, report.JSON)
	notes := w.Notes()
	for _, warning := range report.Warnings(r) {
		notes = append(notes, "warning: "+warning)
	}
	if f, ok := r.(experiment.Failure); ok && f.Failure() != nil {
		notes = append(notes, f.Failure().Error())
	}
	return answer{result.Bytes(), w.Command(command, e.Arguments()...), w.files, notes, r}, err
}
