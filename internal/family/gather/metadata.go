package gather

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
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

func (f *teamMetadata) listLanes() (lanes []teamLane) {
	for i, v := range f.Settings {
		if v.Teams == mixedTeams {
			lanes = append(lanes, teamLane{i, everyone})
			continue
		}
		for entrant := range f.Agents {
			lanes = append(lanes, teamLane{i, entrant})
		}
	}
	return lanes
}

func (f *teamMetadata) labels(l teamLane) report.Object {
	switch v := f.Settings[l.setting]; v.Teams {
	case mixedTeams:
		return v.labels().With("agents", strings.Join(f.Agents, nameJoint))
	case amongTeams:
		return v.labels().With("agent", f.Agents[l.entrant]).With("among", strings.Join(f.Teammates, nameJoint)).With("seats", v.Seats)
	default:
		return v.labels().With("agent", f.Agents[l.entrant])
	}
}

// playersOf returns the players that may have a seat in a lane's games.
func (f *teamMetadata) playersOf(l teamLane) (players []int) {
	if l.entrant == everyone {
		for entrant := range f.Agents {
			players = append(players, entrant)
		}
		return players
	}
	players = []int{l.entrant}
	if f.Settings[l.setting].Teams == amongTeams {
		for i := range f.Teammates {
			players = append(players, len(f.Agents)+i)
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
func (f *teamMetadata) team(l teamLane, g *teamGame) []int {
	v := f.Settings[l.setting]
	switch v.Teams {
	case mixedTeams:
		return g.Team
	case singleTeams:
		return []int{l.entrant}
	}
	seats := slices.Repeat([]int{l.entrant}, v.N)
	for i := range v.N - v.Seats {
		seats[i] = len(f.Agents) + i%len(f.Teammates)
	}
	g.Seed.Derive("seats").Stream().Shuffle(v.N, func(i, j int) { seats[i], seats[j] = seats[j], seats[i] })
	return seats
}

// culprit returns the player at fault in a game of this team.
func (g *teamGame) culprit(team []int) int { return team[(g.Culprit-1)%len(team)] }

// names returns those of a team's players.
func (f *teamMetadata) names(team []int) []string {
	if len(f.Teammates) == 0 { // as in mixed teams, which may have thousands of agents
		return pick(f.Agents, team)
	}
	return pick(slices.Concat(f.Agents, f.Teammates), team)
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
func (f *teamMetadata) seedNumber(repeat int64, own random.Seed) int {
	return f.LaterSeeds.Find(f.Seed, own, func(seed random.Seed) random.Seed { return gameSeeds(seed).Plus(uint64(repeat)) })
}
