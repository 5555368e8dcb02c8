package gather

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/stats"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/random"
)

const metadataVersion = 1

// teamMetadata is all that a report on a team tournament needs beside its games. It is stored.
// Players are numbered through the agents and then the teammates.
type teamMetadata struct {
	Version   int      `json:"version"`
	Agents    []string `json:"agents"`
	Teammates []string `json:"teammates,omitempty"`
	// Arguments stand for the players in commands, which need Flags for those that are Outside.
	Arguments   []string              `json:"arguments"`
	Outside     []int                 `json:"outside,omitempty"`
	Flags       []string              `json:"flags,omitempty"`
	Settings    []teamSetting         `json:"settings"`
	Games       int                   `json:"games"`
	Seed        random.Seed           `json:"seed"`
	Worst       int                   `json:"worst"`
	RetireAfter int                   `json:"retire_after"`
	Comparison  bool                  `json:"comparison,omitempty"`
	LaterSeeds  tournament.LaterSeeds `json:"later_seeds,omitempty"`
	// SparseEffects chooses the fit of a ranking. It is stored, since a round is verified by the fit that scored it.
	SparseEffects bool `json:"sparse_effects,omitempty"`
}

// A teamLane is one entrant's games at a setting, or all of them if teams are mixed.
type teamLane struct{ setting, entrant int }

// everyone is the entrant of a lane of mixed teams.
const everyone = -1

func (m *teamMetadata) listLanes() (lanes []teamLane) {
	for i, v := range m.Settings {
		if v.Teams == mixedTeams {
			lanes = append(lanes, teamLane{i, everyone})
			continue
		}
		for entrant := range m.Agents {
			lanes = append(lanes, teamLane{i, entrant})
		}
	}
	return lanes
}

func (m *teamMetadata) labels(l teamLane) report.Object {
	switch v := m.Settings[l.setting]; v.Teams {
	case mixedTeams:
		return v.labels().With("agents", strings.Join(m.Agents, nameSeparator))
	case amongTeams:
		return v.labels().With("agent", m.Agents[l.entrant]).With("among", strings.Join(m.Teammates, nameSeparator)).With("seats", v.Seats)
	default:
		return v.labels().With("agent", m.Agents[l.entrant])
	}
}

// playersOf returns the players that may have a seat in a lane's games.
func (m *teamMetadata) playersOf(l teamLane) (players []int) {
	if l.entrant == everyone {
		for entrant := range m.Agents {
			players = append(players, entrant)
		}
		return players
	}
	players = []int{l.entrant}
	if m.Settings[l.setting].Teams == amongTeams {
		for i := range m.Teammates {
			players = append(players, len(m.Agents)+i)
		}
	}
	return players
}

// gameSeeds returns the seed of game 0, from which the others count. Every lane
// has the same, so entrants face the same starts and no lane depends on another.
func gameSeeds(tournament random.Seed) random.Seed { return tournament.Derive("game") }

// A teamGame is the record of one game. It is stored.
type teamGame struct {
	Turns    int         `json:"turns"`
	Finished bool        `json:"finished"`
	Bound    int         `json:"bound"`
	Seed     random.Seed `json:"seed"`
	// Team holds the entrant in each seat of a mixed team, by its place among the agents from 0.
	Team    []int        `json:"team,omitempty"`
	Fault   *fault.Error `json:"fault,omitempty"`
	Culprit int          `json:"culprit,omitempty"` // an id

	// forfeits holds a retired entrant for each seat that it was dealt. The game
	// is unplayed if there was nobody to take those.
	forfeits []int
	unplayed bool
	// files are those that it keeps, by name.
	files map[string][]byte
}

// team returns the players of a game, to be dealt to its ids in turn.
func (m *teamMetadata) team(l teamLane, g *teamGame) []int {
	v := m.Settings[l.setting]
	switch v.Teams {
	case mixedTeams:
		return g.Team
	case singleTeams:
		return []int{l.entrant}
	}
	seats := slices.Repeat([]int{l.entrant}, v.N)
	for i := range v.N - v.Seats {
		seats[i] = len(m.Agents) + i%len(m.Teammates)
	}
	g.Seed.Derive("seats").Stream().Shuffle(v.N, func(i, j int) { seats[i], seats[j] = seats[j], seats[i] })
	return seats
}

// culprit returns the player at fault in a game of this team.
func (g *teamGame) culprit(team []int) int { return team[(g.Culprit-1)%len(team)] }

// names returns those of a team's players.
func (m *teamMetadata) names(team []int) []string {
	if len(m.Teammates) == 0 { // as in mixed teams, which may have thousands of agents
		return pick(m.Agents, team)
	}
	return pick(slices.Concat(m.Agents, m.Teammates), team)
}

func pick[T any](all []T, places []int) []T {
	picked := make([]T, len(places))
	for i, place := range places {
		picked[i] = all[place]
	}
	return picked
}

func parseTeamMetadata(data []byte) (f teamMetadata, _ error) {
	err := json.Unmarshal(data, &f)
	if f.Version > metadataVersion {
		return f, input.Errorf("these results of gather have format %d, and this agon reads up to format %d; use a newer agon", f.Version, metadataVersion)
	}
	unsound := func(v teamSetting) bool {
		among := v.Teams == amongTeams && len(f.Teammates) > 0 && v.Seats > 0 && v.Seats <= v.N
		return v.board().Check() != nil || !among && v.Teams != singleTeams && v.Teams != mixedTeams
	}
	if err != nil || len(f.Agents) == 0 || len(f.Arguments) != len(f.Agents)+len(f.Teammates) || f.Worst < 0 ||
		len(f.Settings) == 0 || slices.ContainsFunc(f.Settings, unsound) {
		return f, fmt.Errorf("the stored description of a gather tournament is damaged: %s", input.Quote(string(data)))
	}
	return f, nil
}

// fits reports whether a record could be that of a game at the setting.
func (g *teamGame) fits(v teamSetting, entrants int) bool {
	return g.Turns >= 0 && g.Turns <= v.MaxTurns &&
		(g.Fault == nil || g.Culprit >= 1 && g.Culprit <= v.N) &&
		(v.Teams != mixedTeams || len(g.Team) == v.N && slices.Min(g.Team) >= 0 && slices.Max(g.Team) < entrants)
}

// seedNumber returns that of the seed from which a game was played, or -1.
func (m *teamMetadata) seedNumber(repeat int64, own random.Seed) int {
	return m.LaterSeeds.Find(m.Seed, own, func(seed random.Seed) random.Seed { return gameSeeds(seed).Plus(uint64(repeat)) })
}

// fewEntrants is the most among which a deal of mixed teams may fail to tell some apart.
const fewEntrants = 50

// dealGivesEffects reports whether the teams of a mixed tournament, which its metadata
// decides before any game, would give every entrant an effect if none of them faulted.
func dealGivesEffects(metadata []byte) (bool, error) {
	f, err := parseTeamMetadata(metadata)
	if err != nil || len(f.Agents) < 2 {
		return false, err
	}
	if len(f.Agents) > fewEntrants {
		return true, nil
	}
	tally, tried := newTeamTally(f), map[int]bool{}
	for _, v := range f.Settings {
		if tried[v.N] {
			continue
		}
		tried[v.N] = true
		effects, d := stats.NewEffects(len(f.Agents)), dealer{seed: f.Seed, entrants: len(f.Agents), seats: v.N}
		for game := range f.Games {
			effects.Observe(int64(game), tally.share(d.team(game)), 0)
		}
		if slices.Contains(effects.Estimate(0), nil) {
			return false, nil
		}
	}
	return true, nil
}

// A dealer fills the seats of mixed teams from shuffled decks. A deck holds a
// whole team of each entrant, so after each deck all have had as many seats,
// and any team is possible.
type dealer struct {
	seed            random.Seed
	entrants, seats int
	number          int // of the deck in hand
	deck            []int
}

func (d *dealer) team(game int) []int {
	if number := game / d.entrants; d.deck == nil || number != d.number {
		d.number, d.deck = number, d.deck[:0]
		for card := range d.entrants * d.seats {
			d.deck = append(d.deck, card%d.entrants)
		}
		d.seed.Derive("deck", strconv.Itoa(number)).Stream().Shuffle(len(d.deck), func(i, j int) { d.deck[i], d.deck[j] = d.deck[j], d.deck[i] })
	}
	return slices.Clone(d.deck[game%d.entrants*d.seats:][:d.seats])
}

func (m *teamMetadata) newDealer(l teamLane) dealer {
	return dealer{seed: m.Seed, entrants: len(m.Agents), seats: m.Settings[l.setting].N}
}
