package repeated

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
)

// maxTraced bounds the memory of a trace, at 24 bytes a round, and its time.
const maxTraced = 10_000_000

// MatchSettings holds the settings that matches and tournaments share.
type MatchSettings struct {
	Game   string
	Agents []string
	Rounds int
	Noise  *big.Rat
	Seed   random.Seed
	// Outside applies to agents that are other processes.
	Outside protocol.Options
}

// DefaultMatchSettings returns the settings that apply unless others are given.
func DefaultMatchSettings() MatchSettings {
	return MatchSettings{Rounds: 100, Noise: new(big.Rat), Outside: protocol.DefaultOptions()}
}

// Rules returns the settings that matter even where nothing is played.
func (r *MatchSettings) Rules() []*setting.Setting {
	return []*setting.Setting{
		setting.Int(&r.Rounds, "rounds", 1, repeated.MaxRounds, "rounds in a match"),
		setting.Number(&r.Noise, "noise", num.ParseProbability, "the probability that a choice is replaced by another action"),
	}
}

// CommonSettings returns the rules, then a command's own settings, then the seed and the limits on programs.
func (r *MatchSettings) CommonSettings(more ...*setting.Setting) []*setting.Setting {
	return slices.Concat(r.Rules(), more, []*setting.Setting{setting.Seed(&r.Seed)}, r.Outside.Settings())
}

// SetArguments sets the game and the agents.
func (r *MatchSettings) SetArguments(args experiment.Arguments) {
	r.Game, r.Agents = args.Game, args.Entrants
}

// Arguments returns the game and the agents.
func (r *MatchSettings) Arguments() []string { return append([]string{r.Game}, r.Agents...) }

// Describe words the rules, as in "100 rounds with noise 0.05".
func (r *MatchSettings) Describe() string {
	if r.Noise.Sign() == 0 {
		return report.Count(r.Rounds, "round")
	}
	return report.Count(r.Rounds, "round") + " with noise " + num.String(r.Noise)
}

// SeatTwo readies the first agent to play row, and the second column.
func (r *MatchSettings) SeatTwo(ctx context.Context, rt experiment.Runtime) (*game.Game, []*Agent, error) {
	g, err := experiment.FindGame(rt.Catalog, r.Game)
	if err != nil {
		return nil, nil, err
	}
	agents, err := FindAgents(rt, r.Agents)
	if err != nil {
		return nil, nil, err
	}
	for _, role := range Roles() {
		if err := agents[role].prepare(ctx, g, role); errors.Is(err, repeated.ErrOtherRole) {
			cure := "swap them"
			if other := agents[role.Other()]; other.prepare(ctx, g, role) != nil {
				cure = fmt.Sprintf("name one that plays %v %s", role, [2]string{"first", "second"}[role])
			}
			return nil, nil, input.Errorf("%v. The first agent named plays row and the second column, so %s", err, cure)
		} else if err != nil {
			return nil, nil, err
		}
	}
	PassOnNotes(rt.Monitor, agents...)
	return g, agents, nil
}

// A Match is one match between two agents, row first.
type Match struct {
	MatchSettings
	Trace bool
}

// NewMatch returns a match with the default settings.
func NewMatch() *Match { return &Match{DefaultMatchSettings(), true} }

// Settings makes Match an [experiment.Experiment].
func (m *Match) Settings() []*setting.Setting {
	return m.CommonSettings(setting.Bool(&m.Trace, "trace", "report every round").AsMinor())
}

// open readies the agents. It returns a report with no rounds yet, and their processes, which the caller must close.
func (m *Match) open(ctx context.Context, rt experiment.Runtime) (*matchReport, *protocol.Batch, error) {
	g, agents, err := m.SeatTwo(ctx, rt)
	if err != nil {
		return nil, nil, err
	}
	batch, err := tournament.OpenGame(ctx, rt, m.Outside, protocol.Repeated, ProgramsOf(agents...))
	return &matchReport{Match: m, game: g, agents: [2]*Agent(agents)}, batch, err
}

// Run plays the match.
func (m *Match) Run(ctx context.Context, rt experiment.Runtime) (report.Report, error) {
	if m.Trace && m.Rounds > maxTraced {
		return nil, setting.Errorf("rounds", "a trace is limited to %d rounds; add --trace=false for the scores alone", maxTraced)
	}
	r, batch, err := m.open(ctx, rt)
	if err != nil {
		return nil, err
	}
	defer batch.Close()
	match, err := repeated.NewMatch(r.game, repeated.Rules{Rounds: m.Rounds, Noise: m.Noise})
	if err != nil {
		return nil, err
	}
	if m.Trace {
		r.trace.rounds = make([]packedRound, 0, m.Rounds)
	}
	rt.Monitor.Begin(int64(m.Rounds), "rounds")
	r.result, err = PlayMatch(ctx, batch, match, m.Seed, r.agents, func(round repeated.Round) {
		if m.Trace {
			r.trace.add(round)
		}
		rt.Monitor.Advance(1)
	})
	if err != nil {
		return nil, err
	}
	rt.Monitor.End(float64(r.result.Rounds), "rounds")
	return r, nil
}

// A trace keeps rounds in a third of their usual space.
type trace struct {
	rounds  []packedRound
	states  []string
	numbers map[string]uint32
}

// A packedRound is one round of a trace, by role. Its state is a number in the trace's list.
type packedRound [2]struct {
	chosen, played, ownType uint16
	state                   uint32
}

func (t *trace) add(round repeated.Round) {
	if t.numbers == nil {
		t.numbers = map[string]uint32{}
	}
	var packed packedRound
	for role, state := range round.States {
		number, known := t.numbers[state]
		if !known {
			number = uint32(len(t.states))
			t.numbers[state], t.states = number, append(t.states, input.Line(state))
		}
		p := &packed[role]
		p.chosen, p.played, p.ownType, p.state = uint16(round.Chosen[role]), uint16(round.Actions[role]), uint16(round.Types[role]), number
	}
	t.rounds = append(t.rounds, packed)
}

func (t *trace) round(i int) (round repeated.Round) {
	for role, p := range t.rounds[i] {
		round.Chosen[role], round.Actions[role], round.Types[role] = int(p.chosen), int(p.played), int(p.ownType)
		round.States[role] = t.states[p.state]
	}
	return round
}
