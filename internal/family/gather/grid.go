package gather

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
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
	// defaultTeammate fills the other seats unless --among names some.
	defaultTeammate = "random"
	maxSettings     = 1000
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
		numbersSetting(&g.L, "l", gather.MaxSide, fmt.Sprintf("the board's width, or a list (default %d)", defaultSide)),
		numbersSetting(&g.W, "w", gather.MaxSide, fmt.Sprintf("the board's height, or a list (default %d)", defaultSide)),
		listSetting(&g.Boards, "boards", "LxW,...", "boards such as 15x22,92x1, in place of every --l with every --w",
			parseSides, func(s Sides) string { return fmt.Sprintf("%dx%d", s.L, s.W) }),
		maxTurnsSetting(&g.MaxTurns),
		teams,
		setting.New(&g.Among, "among", "PLAYER,...", "seat each entrant among these teammates, which are not ranked (default, with --teams among: "+defaultTeammate+")",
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
		{g.withDefaults().Teams != amongTeams, "this is for an entrant among teammates; leave it out, or use --teams among", []flag{among, seats}},
	} {
		for _, f := range clash.flags {
			if clash.applies && f.given {
				return setting.Errorf(f.name, "%s", clash.reason)
			}
		}
	}
	return nil
}

// withDefaults returns the grid with the defaults that it uses filled in, but for the cap, which depends on the board.
func (g SettingGrid) withDefaults() SettingGrid {
	if g.Preset != "" {
		return g
	}
	if g.N == nil {
		g.N = []int{defaultTeam}
	}
	if g.Boards == nil && g.L == nil {
		g.L = []int{defaultSide}
	}
	if g.Boards == nil && g.W == nil {
		g.W = []int{defaultSide}
	}
	if g.Among != nil {
		g.Teams = cmp.Or(g.Teams, amongTeams)
	}
	g.Teams = cmp.Or(g.Teams, singleTeams)
	if g.Teams == amongTeams {
		g.Among, g.Seats = g.teammates(), cmp.Or(g.Seats, 1)
	}
	return g
}

func (g SettingGrid) teammates() []string {
	if g.Among == nil {
		return []string{defaultTeammate}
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
	parts := []SettingGrid{g.withDefaults()}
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

func numbersSetting(v *[]int, name string, most int, help string) *setting.Setting {
	return listSetting(v, name, "N,...", help, func(text string) (int, error) { return num.ParseInt(text, 1, most) }, strconv.Itoa)
}

// listSetting is values with commas between. One that is given twice counts once.
func listSetting[T comparable](v *[]T, name, kind, help string, parse func(string) (T, error), show func(T) string) *setting.Setting {
	return setting.New(v, name, kind, help, func(text string) (list []T, _ error) {
		for item := range strings.SplitSeq(strings.Trim(text, "[], "), ",") {
			value, err := parse(strings.TrimSpace(item))
			if err != nil {
				return nil, err
			}
			if !slices.Contains(list, value) {
				list = append(list, value)
			}
			if len(list) > maxSettings {
				return nil, input.Errorf("the list is past the limit of %d settings; shorten it", maxSettings)
			}
		}
		return list, nil
	}, func(list []T) string {
		items := make([]string, len(list))
		for i, value := range list {
			items[i] = show(value)
		}
		return strings.Join(items, ",")
	})
}

func parseSides(text string) (s Sides, err error) {
	l, w, paired := strings.Cut(strings.ReplaceAll(input.Fold(text), "×", "x"), "x")
	if !paired {
		return s, input.Errorf("%s is not a board; write its width and height, as in 15x22", input.Quote(text))
	}
	if s.L, err = num.ParseInt(l, 1, gather.MaxSide); err == nil {
		s.W, err = num.ParseInt(w, 1, gather.MaxSide)
	}
	if err != nil {
		return s, input.Errorf("in the board %s: %v", input.Quote(text), err)
	}
	return s, nil
}

func parseTeammates(text string) ([]string, error) {
	switch specs := setting.Split(text); {
	case len(specs) == 0:
		return nil, input.Errorf("a name is missing; write players with commas between, as in random,waiter")
	case len(specs) > gather.MaxPlayers:
		return nil, input.Errorf("the list is past the limit of %d players", gather.MaxPlayers)
	default:
		return specs, nil
	}
}

// formatTeammates falls back on semicolons if a path or a command has a comma of its own.
func formatTeammates(specs []string) string {
	if list := strings.Join(specs, ","); slices.Equal(setting.Split(list), specs) {
		return list
	}
	return strings.Join(specs, ";") + ";"
}
