package gather

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
)

// The ways to fill a game's seats.
const (
	singleTeams = "single"
	mixedTeams  = "mixed"
	// amongTeams seat one entrant among teammates that are not ranked.
	amongTeams = "among"
)

const (
	coursePreset = "course"
	// walker is the teammate unless others are named.
	walker      = "random"
	maxSettings = 1000
)

// A SettingGrid says in which settings a tournament is played: every N on every board.
// What is left empty takes its default.
type SettingGrid struct {
	Preset  string
	N, L, W []int
	// Boards stand in for every L with every W.
	Boards   []Sides
	MaxTurns int
	Teams    string
	Among    []string
	Seats    int
	// paired leaves out mixed teams, in which entrants do not play the same games.
	paired bool
}

// Sides are a board's width and height.
type Sides struct{ L, W int }

// A teamSetting is one setting of a tournament. It is stored, as part of the metadata.
type teamSetting struct {
	N        int    `json:"n"`
	L        int    `json:"l"`
	W        int    `json:"w"`
	Teams    string `json:"teams"`
	Seats    int    `json:"seats,omitempty"` // the entrant's, among teammates
	MaxTurns int    `json:"max_turns"`
}

func (v teamSetting) board() gather.Board { return gather.Board{N: v.N, L: v.L, W: v.W} }

func (v teamSetting) labels() report.Object {
	return report.Object{}.With("n", v.N).With("l", v.L).With("w", v.W).With("teams", v.Teams)
}

func (g *SettingGrid) settings() []*setting.Setting {
	kinds := []string{singleTeams, mixedTeams, amongTeams}
	if g.paired {
		kinds = []string{singleTeams, amongTeams}
	}
	teams := setting.Choice(&g.Teams, "teams", kinds, "who fills the seats")
	teams.Help += " (default single)"
	return []*setting.Setting{
		setting.Choice(&g.Preset, "preset", []string{coursePreset}, "a whole grid of settings, of which --teams may choose a part"),
		numbersSetting(&g.N, "n", gather.MaxPlayers, fmt.Sprintf("players in a game, or a list such as 2,3,5 (default %d)", defaultTeam)),
		numbersSetting(&g.L, "l", gather.MaxSide, fmt.Sprintf("the board's width, or a list (default %d)", defaultTorus)),
		numbersSetting(&g.W, "w", gather.MaxSide, fmt.Sprintf("the board's height, or a list (default %d)", defaultTorus)),
		listSetting(&g.Boards, "boards", "LxW,...", "boards such as 15x22,92x1, in place of every --l with every --w",
			parseSides, func(s Sides) string { return fmt.Sprintf("%dx%d", s.L, s.W) }),
		maxTurnsSetting(&g.MaxTurns),
		teams,
		setting.New(&g.Among, "among", "PLAYER,...", "seat each entrant among these teammates, which are not ranked (default, with --teams among: "+walker+")",
			parseTeammates, formatTeammates),
		setting.Int(&g.Seats, "seats", 1, gather.MaxPlayers, "the entrant's seats among its teammates (default 1)"),
	}
}

// check refuses settings that contradict each other.
func (g SettingGrid) check() error {
	type flag struct {
		name  string
		given bool
	}
	l, w, among, seats := flag{"l", g.L != nil}, flag{"w", g.W != nil}, flag{"among", g.Among != nil}, flag{"seats", g.Seats != 0}
	for _, clash := range []struct {
		applies bool
		reason  string
		flags   []flag
	}{
		{g.Preset != "", "--preset already chooses this; give only one of the two", []flag{{"n", g.N != nil}, l, w, {"boards", g.Boards != nil}, among, seats}},
		{g.Boards != nil, "--boards already gives the sides; give only one of the two", []flag{l, w}},
		{g.settled().Teams != amongTeams, "this is for an entrant among teammates; leave it out, or use --teams among", []flag{among, seats}},
	} {
		for _, f := range clash.flags {
			if clash.applies && f.given {
				return setting.Errorf(f.name, "%s", clash.reason)
			}
		}
	}
	return nil
}

// settled returns the grid with the defaults that it uses filled in, but for the cap, which depends on the board.
func (g SettingGrid) settled() SettingGrid {
	if g.Preset != "" {
		return g
	}
	or := func(list []int, value int) []int {
		if list == nil {
			return []int{value}
		}
		return list
	}
	g.N = or(g.N, defaultTeam)
	if g.Boards == nil {
		g.L, g.W = or(g.L, defaultTorus), or(g.W, defaultTorus)
	}
	if g.Among != nil {
		g.Teams = cmp.Or(g.Teams, amongTeams)
	}
	if g.Teams = cmp.Or(g.Teams, singleTeams); g.Teams == amongTeams {
		g.Among, g.Seats = g.teammates(), cmp.Or(g.Seats, 1)
	}
	return g
}

func (g SettingGrid) teammates() []string {
	if g.Among == nil {
		return []string{walker}
	}
	return g.Among
}

// course returns the tournaments of the Columbia course that set this game.
func course() []SettingGrid {
	boards, crowded := []Sides{{15, 22}, {35, 35}, {76, 50}, {2, 75}, {92, 1}}, []Sides{{15, 11}}
	return []SettingGrid{
		{Teams: singleTeams, N: []int{2, 3, 5, 9}, Boards: boards},
		{Teams: singleTeams, N: []int{165}, Boards: crowded},
		{Teams: mixedTeams, N: []int{2, 3, 5, 8}, Boards: boards},
		{Teams: mixedTeams, N: []int{165}, Boards: crowded},
		{Teams: amongTeams, N: []int{9}, Boards: boards, Seats: 1},
	}
}

func (g SettingGrid) list() (all []teamSetting, _ error) {
	if err := g.check(); err != nil {
		return nil, err
	}
	parts := []SettingGrid{g.settled()}
	if g.Preset == coursePreset {
		parts = slices.DeleteFunc(course(), func(part SettingGrid) bool {
			return g.Teams != "" && part.Teams != g.Teams || g.paired && part.Teams == mixedTeams
		})
	}
	for _, part := range parts {
		if count := len(part.N) * (len(part.Boards) + len(part.L)*len(part.W)); count > maxSettings {
			return nil, input.Errorf("every --n on every board makes %d settings, which is past the limit of %d; shorten the lists", count, maxSettings)
		}
		for _, l := range part.L {
			for _, w := range part.W {
				part.Boards = append(part.Boards, Sides{l, w})
			}
		}
		for _, n := range part.N {
			if part.Seats > n {
				return nil, setting.Errorf("seats", "%d is more than a game of %s has; lower it, or raise --n", part.Seats, report.Count(n, "player"))
			}
			for _, b := range part.Boards {
				v := teamSetting{N: n, L: b.L, W: b.W, Teams: part.Teams, Seats: part.Seats}
				if err := v.board().Check(); err != nil {
					return nil, err
				}
				v.MaxTurns = cmp.Or(g.MaxTurns, v.board().DefaultMaxTurns())
				all = append(all, v)
			}
		}
	}
	return all, nil
}
