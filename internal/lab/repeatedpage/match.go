package repeatedpage

import (
	"context"

	"github.com/agon/agon/game"
	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/jsonapi"
	"github.com/agon/agon/internal/lab"
	"github.com/agon/agon/internal/setting"
)

// A playRequest asks for one match.
type playRequest struct {
	request
	Row      string     `json:"row"`
	Column   string     `json:"column"`
	Settings lab.Values `json:"settings"`
}

func play(ctx context.Context, w *workspace, q playRequest) (any, error) {
	m, repeat := repeatedfamily.NewMatch(), 0
	// The command needs only the seed that this leads to.
	fromTournament := setting.Int(&repeat, "repeat", 1, maxTournamentRounds, "the repeat of a tournament").AsIncidental()
	w.Limit("rounds", maxMatchRounds)
	if err := w.Set(append(m.Settings(), fromTournament), q.Settings, "rounds", "noise", "seed", "repeat"); err != nil {
		return nil, err
	}
	var drawings [2]*drawing
	var names [2]string
	for i, name := range []string{q.Row, q.Column} {
		role := game.Role(i)
		a, err := w.agent(role.String(), name)
		if err != nil {
			return nil, err
		}
		table, err := w.tableFor(ctx, a, role)
		if err != nil {
			return nil, err
		}
		if names[role], err = repeatedfamily.AgentName(w.Runtime(), a.spec); err != nil {
			return nil, err
		}
		m.Agents = append(m.Agents, a.spec)
		drawings[role] = drawingOf(table)
	}
	m.Game = w.gameSpec
	if repeat > 0 {
		m.Seed = repeatedfamily.MatchSeed(m.Seed, names[game.Row], names[game.Column], repeat-1)
	}
	played, err := w.run(ctx, "", "agon repeated play", m)
	return struct {
		answer
		Drawings [2]*drawing `json:"drawings"`
	}{played, drawings}, err
}

// A tournamentRequest asks for a round robin.
type tournamentRequest struct {
	request
	Agents   []string   `json:"agents"`
	Settings lab.Values `json:"settings"`
}

func tournament(ctx context.Context, w *workspace, q tournamentRequest) (any, error) {
	t, n := repeatedfamily.NewRoundRobin(), len(q.Agents)
	w.Limit("rounds", maxMatchRounds)
	w.Limit("repeats", maxTournamentRounds)
	if err := w.Set(t.Settings(), q.Settings, "rounds", "noise", "seed", "repeats", "self-play"); err != nil {
		return nil, err
	}
	switch {
	case n == 0:
		return nil, jsonapi.InField("agents", input.Errorf("nobody has entered; choose some agents"))
	case n > maxEntrants:
		return nil, jsonapi.TooMuch("agents", "%d agents are past the lab's limit of %d; choose fewer", n, maxEntrants)
	}
	if most := maxTournamentRounds / (n * n * t.Rounds); t.Repeats > most {
		return nil, jsonapi.TooMuch("repeats", "the lab's limit is %d million rounds in all, which allows %d repeats here; ask for fewer, or use the command line",
			maxTournamentRounds/1_000_000, most)
	}
	var names []string
	for _, spec := range q.Agents {
		a, err := w.entrant(ctx, "agents", spec)
		if err != nil {
			return nil, err
		}
		name, err := repeatedfamily.AgentName(w.Runtime(), a.spec)
		if err != nil {
			return nil, err
		}
		// A second would play under another name, and so with seeds that play could not find.
		if input.Find(names, name) >= 0 {
			return nil, jsonapi.InField("agents", input.Errorf("two agents are called %s; leave one out", input.Quote(name)))
		}
		t.Agents = append(t.Agents, a.spec)
		names = append(names, name)
	}
	t.Game = w.gameSpec
	played, err := w.run(ctx, "agents", "agon repeated tournament", t)
	return struct {
		answer
		Names []string `json:"names"`
	}{played, names}, err
}
