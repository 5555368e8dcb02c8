package experiment

import (
	"context"
	"encoding/json"
	"reflect"

	"github.com/agon/agon/internal/setting"
)

// A Kind is a command that an experiment file can name.
type Kind struct {
	Family, Command string
	New             func() Experiment
	Type            reflect.Type
	// Game says that the first argument is a game. Entrants names the others, of
	// which there are from Least to Most, or any number if Most is negative.
	Game        bool
	Entrants    string
	Least, Most int
	// Repeats is the setting that counts the jobs of a lane. A kind that has one is a
	// [Planner], and any other is a job as a whole.
	Repeats string
	// Length is a setting to which a job's time is in proportion, or "".
	Length string
	// Version numbers what a command that is a job as a whole computes, from 1. Raise it when the
	// same settings give another result, so that an experiment sets the stored jobs aside.
	Version int
}

// Kinds returns every kind. Each family's first is its default.
func Kinds() []Kind {
	with := func(k Kind, entrants string, least, most int) Kind {
		k.Game, k.Entrants, k.Least, k.Most = k.Family == "repeated", entrants, least, most
		return k
	}
	return []Kind{
		with(kind("repeated", "tournament", NewRoundRobin, "repeats", "rounds"), "agents", 0, -1),
		with(kind("repeated", "play", NewMatch, "", "rounds"), "agents", 2, 2),
		with(kind("repeated", "expect", NewExpectation, "", ""), "agents", 2, 2),
		with(kind("repeated", "beat", NewBeat, "", ""), "agents", 1, 1),
		with(kind("repeated", "evolve", NewEvolution, "", ""), "agents", 0, -1).atVersion(2),
		with(kind("repeated", "train", NewTraining, "", "generations"), "agents", 1, -1).atVersion(2),
		kind("spatial", "run", NewLattice, "repeats", "steps"),
		kind("spatial", "fixation", NewFixation, "trials", ""),
		kind("spatial", "explain", NewExplanation, "", ""),
		kind("spatial", "classify", NewClassification, "", ""),
		kind("spatial", "search", NewSearch, "", ""),
		with(kind("gather", "tournament", NewTeamTournament, "games", ""), "players", 0, -1),
		with(kind("gather", "compare", NewTeamComparison, "games", ""), "players", 2, 2),
		with(kind("gather", "play", NewGathering, "", ""), "players", 1, -1),
	}
}

func kind[E Experiment](family, command string, build func() E, repeats, length string) Kind {
	return Kind{Family: family, Command: command, New: func() Experiment { return build() }, Type: reflect.TypeFor[E](), Repeats: repeats, Length: length, Version: 1}
}

func (k Kind) atVersion(version int) Kind {
	k.Version = version
	return k
}

// Plan plans an experiment of this kind, whose settings have been set. repeats is for a kind that has no setting for them.
func (k Kind) Plan(ctx context.Context, rt Runtime, e Experiment, settings []*setting.Setting, game string, entrants []string, repeats int64) (Plan, error) {
	if k.Repeats != "" {
		k.take(e, game, entrants)
		return e.(Planner).Plan(ctx, rt)
	}
	p := &wholePlan{kind: k, rt: rt, settings: settings, game: game, entrants: entrants, repeats: repeats}
	if err := p.check(ctx); err != nil {
		return nil, err
	}
	if explanation, ok := e.(*Explanation); ok {
		var err error
		if p.deciding, err = explanation.Deciding(ctx, rt); err != nil {
			return nil, err
		}
	}
	return p, p.findField(ctx)
}

// Tally returns an empty tally for the facts of one of this kind's plans.
func (k Kind) Tally(facts []byte) (Tally, error) {
	if k.Repeats != "" {
		return k.New().(Planner).Tally(facts)
	}
	t := new(wholeTally)
	return t, json.Unmarshal(facts, &t.wholeFacts)
}

func (Kind) take(e Experiment, game string, entrants []string) {
	if taker, ok := e.(interface{ take(string, []string) }); ok {
		taker.take(game, entrants)
	}
}

func (r *Repeated) take(game string, agents []string)     { r.Game, r.Agents = game, agents }
func (g *Gather) take(_ string, players []string)         { g.Players = players }
func (t *TeamTournament) take(_ string, players []string) { t.Players = players }
