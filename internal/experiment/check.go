package experiment

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"io"
	"math/big"
	"slices"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/game"
	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
	"github.com/agon/agon/repeated/machine"
)

const (
	// checkTeam is the most of its own processes that a check seats at once.
	checkTeam = 5
	// checkTurns keeps a check short for a player that seldom finishes.
	checkTurns = 300
)

// A Check tries one agent against itself and the built-ins, and then again to see that it repeats.
type Check struct {
	Agent string
	// Family and Game are "" to take the agent's own word.
	Family, Game string
	Seed         random.Seed
	Outside      protocol.Options
}

// NewCheck returns a check with the default settings.
func NewCheck() *Check { return &Check{Outside: protocol.DefaultOptions()} }

// Settings makes Check an [Experiment].
func (c *Check) Settings() []*setting.Setting {
	return append([]*setting.Setting{
		setting.Text(&c.Game, "game", "GAME", "the repeated game to play (default: the agent's own, else bos and bos-moods)"),
		setting.Choice(&c.Family, "family", []string{protocol.Repeated, protocol.Gather}, "what it plays, if it does not say"),
		setting.Seed(&c.Seed), c.Outside.ShareSetting(),
	}, c.Outside.Settings()...)
}

// Arguments returns the agent.
func (c *Check) Arguments() []string { return []string{c.Agent} }

// A trial is one game of a check.
type trial struct {
	Game string `json:"game"`
	// Seat is the agent's role, or the seats that it fills.
	Seat   string `json:"seat"`
	Others string `json:"others"`
	// play writes every move to record.
	play func(b *protocol.Batch, seed random.Seed, record io.Writer) (verdict, error)
	verdict
	digest uint64
}

// A verdict is how a trial went for the agent.
type verdict struct {
	// Scores holds its total and its opponent's, or the turns.
	Scores     []*big.Rat   `json:"-"`
	Unfinished bool         `json:"unfinished,omitempty"`
	Fault      *fault.Error `json:"fault,omitempty"`
}

// Run plays the trials until the first fault.
func (c *Check) Run(ctx context.Context, rt Runtime) (report.Report, error) {
	r := &checkReport{Check: c, family: c.Family, repeats: true}
	if r.family == "" && c.Game == "" && rt.Catalog.Players.Has(c.Agent) && !rt.Catalog.Agents.Has(c.Agent) {
		r.family = protocol.Gather
	}
	e, err := c.find(rt, r.family)
	if err != nil {
		return nil, err
	}
	host, programs := newHost(rt, c.Outside), distinct([]*protocol.Program{e.program})
	if err := host.Enter(ctx, programs, 2, 1); err != nil {
		return nil, err
	}
	if err := host.Try(ctx, programs, r.family, 1); err != nil {
		return nil, err
	}
	r.name = e.name
	if e.program != nil {
		r.family, r.startFault = cmp.Or(r.family, e.program.Family), e.program.Failure
	}
	if r.family != protocol.Gather {
		r.family = protocol.Repeated
	}
	if r.startFault != nil {
		return r, nil
	}
	if r.family == protocol.Gather {
		if err = host.Plan(host.Processes(slices.Repeat([]*protocol.Program{e.program}, checkTeam))); err == nil {
			r.trials, err = c.gatherTrials(ctx, rt, e)
		}
	} else {
		r.trials, err = c.repeatedTrials(ctx, rt, e)
	}
	if err != nil {
		return nil, err
	}
	rt.Monitor.Begin(2*int64(len(r.trials)), "games")
	if err := r.pass(ctx, rt, host, false); err != nil || r.Failure() != nil {
		return r, err
	}
	return r, r.pass(ctx, rt, host, true)
}

// find returns an entrant whose strategy, if it has one, is of either family.
func (c *Check) find(rt Runtime, family string) (entrant[any], error) {
	if protocol.IsParent(c.Agent) {
		return entrant[any]{}, input.Errorf("a check starts its agent anew, so name the agent's file or folder")
	}
	if family == protocol.Gather {
		e, err := findPlayer(rt, c.Agent)
		return entrant[any]{e.name, e.strategy, e.program}, err
	}
	e, err := findAgent(rt, c.Agent)
	return entrant[any]{e.name, e.strategy, e.program}, err
}

// pass plays the trials in new processes. The second goes backward, to show up
// anything that an agent carries from one game to the next.
func (r *checkReport) pass(ctx context.Context, rt Runtime, host *protocol.Host, again bool) error {
	b, err := host.Open(ctx, r.family, checkTeam)
	if err != nil {
		return err
	}
	defer func() {
		b.Close()
		if !again {
			r.usage = b.Usage
		}
	}()
	order := slices.All(r.trials)
	if again {
		order = slices.Backward(r.trials)
	}
	for i, t := range order {
		record := fnv.New64a()
		v, err := t.play(b, r.Seed.Derive("check").Plus(uint64(i)), record)
		if err != nil {
			return err
		}
		if again && record.Sum64() != t.digest {
			r.repeats = false
		}
		if !again || v.Fault != nil {
			t.verdict, t.digest = v, record.Sum64()
		}
		if v.Fault != nil {
			r.trials = r.trials[:i+1]
			break
		}
		rt.Monitor.Advance(1)
	}
	return nil
}

func (c *Check) games(rt Runtime, e entrant[any]) ([]*game.Game, error) {
	if m, ok := e.strategy.(machine.Maker); ok {
		g, err := gameFor(rt, m, c.Agent, c.Game)
		return []*game.Game{g}, err
	}
	if c.Game == "" && e.program != nil && e.program.Game != "" {
		g, err := gameNamedIn(rt, e.program.Path, e.program.Game)
		return []*game.Game{g}, err
	}
	specs := []string{"bos", "bos-moods"}
	if c.Game != "" {
		specs = []string{c.Game}
	}
	games := make([]*game.Game, len(specs))
	for i, spec := range specs {
		var err error
		if games[i], err = FindGame(rt.Catalog, spec); err != nil {
			return nil, err
		}
	}
	return games, nil
}

func (c *Check) repeatedTrials(ctx context.Context, rt Runtime, e entrant[any]) ([]*trial, error) {
	games, err := c.games(rt, e)
	if err != nil {
		return nil, err
	}
	var trials []*trial
	opponents := buildable(rt.Monitor, &rt.Catalog.Agents)
	for _, g := range games {
		me := &agent{name: e.name, program: e.program}
		me.strategy, _ = e.strategy.(repeated.Strategy)
		if err := me.prepareAll(ctx, g); err != nil {
			return nil, err
		}
		me.name = "itself"
		field, err := findAgents(rt, opponents)
		if err != nil {
			return nil, err
		}
		for _, opponent := range append([]*agent{me}, field...) {
			opponent.prepareAll(ctx, g) // one that cannot play has no roles
			for _, role := range roles() {
				if me.roles[role] == nil || opponent.roles[role.Other()] == nil || role == game.Column && (g.Symmetric() || opponent == me) {
					continue
				}
				trials = append(trials, matchTrial(ctx, g, role, me, opponent, nil))
				if opponent.name == "random" {
					trials = append(trials, matchTrial(ctx, g, role, me, opponent, big.NewRat(1, 10)))
				}
			}
		}
		passOnNotes(rt.Monitor, []*agent{me})
	}
	return trials, ctx.Err()
}

func matchTrial(ctx context.Context, g *game.Game, role game.Role, me, opponent *agent, noise *big.Rat) *trial {
	t := &trial{Game: g.Name(), Seat: role.String(), Others: opponent.name}
	if g.Symmetric() {
		t.Seat = "either"
	}
	if noise != nil {
		t.Others += ", with noise"
	}
	var seated [2]*agent
	seated[role], seated[role.Other()] = me, opponent
	t.play = func(b *protocol.Batch, seed random.Seed, record io.Writer) (verdict, error) {
		m, err := repeated.NewMatch(g, repeated.Rules{Noise: noise})
		if err != nil {
			return verdict{}, err
		}
		result, err := playMatch(ctx, b, m, seed, seated, func(r repeated.Round) { fmt.Fprint(record, r.Chosen) })
		return verdict{Scores: []*big.Rat{result.Scores[role], result.Scores[role.Other()]}, Fault: cmp.Or(result.Faults[role], result.Faults[role.Other()])}, err
	}
	return t
}

func (c *Check) gatherTrials(ctx context.Context, rt Runtime, e entrant[any]) ([]*trial, error) {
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
	for _, name := range buildable(rt.Monitor, &rt.Catalog.Players) {
		plans = append(plans, plan{gather.Board{N: 3, L: 12, W: 12}, name})
	}
	var trials []*trial
	for _, p := range plans {
		g := &Gather{Board: p.board}
		strategy, _ := e.strategy.(gather.Strategy)
		me, err := g.prepare(ctx, entrant[gather.Strategy]{e.name, strategy, e.program})
		if err != nil {
			return nil, err
		}
		t, team := &trial{Game: g.describe(), Seat: "all", Others: "itself"}, []*player{me}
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
		t.play = func(b *protocol.Batch, seed random.Seed, record io.Writer) (verdict, error) {
			game, err := gather.NewGame(p.board)
			if err != nil {
				return verdict{}, err
			}
			result, err := playTeam(ctx, b, game, p.board.N, team, gather.Setup{Seed: seed, MaxTurns: checkTurns, Observer: func(f *gather.Frame) error {
				_, err := fmt.Fprint(record, f.Moves)
				return err
			}})
			return verdict{[]*big.Rat{big.NewRat(int64(result.Turns), 1)}, !result.Finished, result.Fault}, err
		}
		trials = append(trials, t)
	}
	return trials, ctx.Err()
}
