package spatial

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/agon/agon/internal/experiment"
	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial"
)

const (
	bestRule       = "best"
	birthDeathRule = "birth-death"
)

// ModelSettings holds the settings that runs and fixation trials share: who plays
// whom, at what, and how strategies spread.
type ModelSettings struct {
	// Size is zero for the default.
	Size Size
	// Model lacks its Game, Graph and Rule, which a plan finds from the fields below.
	// Its NoSelf is only the command's default for the classic game; PlaysSelf has the answer.
	Model spatial.Model
	Graph string
	// Self is nil unless self-play has been set.
	Self *bool

	// Payoffs is R, S, T and P, or nil.
	Payoffs []*big.Rat
	Game    string
	C, R    *big.Rat
	Agents  string
	// Matches holds the rules by which agents play each other.
	Matches repeatedfamily.RoundRobin

	Rule                   string
	Temperature, Selection *big.Rat
	Seed                   random.Seed

	conditions []condition
	update     *setting.Setting
}

func defaultModelSettings() ModelSettings {
	s := ModelSettings{Model: spatial.Model{B: big.NewRat(37, 20)}, C: big.NewRat(1, 1), Matches: *repeatedfamily.NewRoundRobin(), Rule: bestRule}
	s.Matches.Repeats = 0 // by the kind of agents
	return s
}

func (s *ModelSettings) onLattice() bool { return s.Graph == "" }
func (s *ModelSettings) hasAgents() bool { return s.Agents != "" }

func (s *ModelSettings) plays(games ...string) bool {
	return slices.Contains(games, input.Fold(s.Game))
}

func (s *ModelSettings) playsClassic() bool {
	return s.Game == "" && s.Payoffs == nil && !s.hasAgents()
}
func (s *ModelSettings) usesB() bool { return s.plays(donationGame) || s.playsClassic() }

// PlaysSelf reports whether each cell plays itself. That belongs to Nowak and May's
// own game on a lattice, and the literature leaves it out of every other model.
func (s *ModelSettings) PlaysSelf() bool {
	if s.Self != nil {
		return *s.Self
	}
	return !s.Model.NoSelf && s.playsClassic() && s.onLattice()
}

func (s *ModelSettings) ruleName() string {
	name, _, _ := strings.Cut(s.Rule, ":")
	return input.Fold(name)
}

func (s *ModelSettings) copiesBest() bool { return s.ruleName() == bestRule }

// basicSettings returns the size and b, which come first.
func (s *ModelSettings) basicSettings(sizeDefault string) []*setting.Setting {
	s.conditions = nil
	return slices.Concat(
		s.requires(s.onLattice, "a graph has nodes, and no sides; leave it out, and write --graph ring:nodes=1000 or the like",
			setting.New(&s.Size, "size", "N|WxH", "the side, or the width and height (default: "+sizeDefault+")", parseSize, Size.String)),
		s.usedIf(s.usesB, "only the classic game and the donation game have a b",
			setting.Number(&s.Model.B, "b", parseTemptation, "what a defector earns against a cooperator")))
}

// modelSettings returns the rest, but for the seed and those of matches.
func (s *ModelSettings) modelSettings() []*setting.Setting {
	s.update = setting.Enum(&s.Model.Update, "update", "whether cells change all at once, or one by one at random as birth-death needs").AsMinor()
	return slices.Concat(
		s.requires(s.onLattice, "a graph has no border; leave out either this or --graph",
			setting.Enum(&s.Model.Edges, "edges", "what lies beyond the edge")),
		s.usedIf(s.copiesBest, "only the rule best has ties to settle",
			setting.Enum(&s.Model.Ties, "ties", "whom a cell copies when the best disagree")),
		s.requires(s.onLattice, "a graph's own edges say who the neighbours are; leave out either this or --graph",
			setting.Enum(&s.Model.Neighbors, "neighbors", "a cell's 8, 4 or 6 neighbours").AsMinor()),
		[]*setting.Setting{
			setting.Text(&s.Graph, "graph", "GRAPH", "in place of a lattice: ring, regular, small-world or scale-free, as in ring:nodes=1000,degree=4, or a file of edges"),
		},
		s.requires(func() bool { return s.Game == "" && !s.hasAgents() }, "it is a game of its own; leave out either this, or --game and --agents",
			setting.New(&s.Payoffs, "payoffs", "R,S,T,P", "any game of two strategies: what C earns against C and D, and then what D does", parsePayoffs, num.List)),
		[]*setting.Setting{
			setting.Text(&s.Game, "game", "GAME", "donation, snowdrift, public-goods, or the name or file of any symmetric game"),
		},
		s.usedIf(func() bool { return s.plays(donationGame) }, "it is the cost in --game donation",
			setting.Number(&s.C, "c", parseNotNegative, "donation: what it costs to give a neighbour b")),
		s.usedIf(func() bool { return s.plays(snowdriftGame, publicGoodsGame) }, "it belongs to --game snowdrift and --game public-goods",
			setting.Number(&s.R, "r", parseNotNegative, "snowdrift: T = 1 + r and S = 1 - r; public-goods: what multiplies each pot")),
		[]*setting.Setting{
			s.selfSetting(),
			setting.Bool(&s.Model.Average, "average", "compare payoffs a game, and not their sums").AsMinor(),
			s.update,
			setting.Text(&s.Rule, "rule", "RULE", "how a cell takes its next strategy: a name from agon list rules, as in fermi:temperature=0.1").AsMinor(),
			setting.Number(&s.Temperature, "temperature", parseNotNegative, "the noise of fermi; short for that parameter of --rule (default: the rule's own)"),
			setting.Number(&s.Selection, "selection", parseNotNegative, "w in fitness = 1 - w + w x payoff; short for that parameter of --rule (default: the rule's own)"),
		})
}

// matchSettings are for cells that hold agents.
func (s *ModelSettings) matchSettings() []*setting.Setting {
	t := &s.Matches
	return append([]*setting.Setting{setting.Text(&s.Agents, "agents", "A,B,...", "let cells hold these agents, and play repeated matches of --game")},
		s.usedIf(s.hasAgents, "it applies to matches between --agents", slices.Concat(t.Rules(),
			[]*setting.Setting{setting.Int(&t.Repeats, "samples", 2, experiment.MaxRepeats, "matches in each seating of a pair that must be sampled (default: enough for 100,000 rounds, from 1000 to 10000; 100 with an outside agent)").AsMinor()},
			t.Outside.Settings(), []*setting.Setting{t.Outside.FreshSetting()})...)...)
}

func kernelSetting(k *spatial.Kernel) *setting.Setting {
	return setting.Enum(k, "kernel", "how to compute, which never changes the result").AsIncidental()
}

func (s *ModelSettings) selfSetting() *setting.Setting {
	help := "let each cell play itself too"
	if !s.Model.NoSelf {
		help += "; off by default with --game, --payoffs, --agents or --graph"
	}
	return setting.New(&s.Self, "self", setting.BoolKind, help, func(text string) (*bool, error) {
		self, err := setting.ParseBool(text)
		return &self, err
	}, func(*bool) string { return strconv.FormatBool(s.PlaysSelf()) })
}

// selfKey returns what self-play puts into the keys of stored jobs. A key without it stands for
// the command's default in the classic game, whatever the game, since databases hold such keys.
func (s *ModelSettings) selfKey() string {
	isUsual := s.PlaysSelf() != s.Model.NoSelf
	if s.plays(publicGoodsGame) {
		isUsual = s.Self == nil
	}
	if isUsual {
		return ""
	}
	return strconv.FormatBool(s.PlaysSelf())
}

func parseTemptation(text string) (*big.Rat, error) {
	b, err := num.Parse(text)
	if err == nil {
		err = spatial.Model{B: b}.Check()
	}
	return b, err
}

func parseNotNegative(text string) (*big.Rat, error) {
	r, err := num.Parse(text)
	if err == nil && r.Sign() < 0 {
		return nil, input.Errorf("%s is negative; write 0 or more", input.Quote(text))
	}
	return r, err
}

// parseNumbers reads a list with semicolons, or else commas, or else spaces between, and perhaps brackets around.
func parseNumbers(text string) (numbers []*big.Rat, _ error) {
	text = strings.Trim(input.Line(text), "[]() ")
	separator := " "
	for _, mark := range []string{",", ";"} {
		if strings.Contains(text, mark) {
			separator = mark
		}
	}
	for part := range strings.SplitSeq(text, separator) {
		r, err := num.Parse(part)
		if err != nil {
			return nil, err
		}
		numbers = append(numbers, r)
	}
	return numbers, nil
}

func parsePayoffs(text string) ([]*big.Rat, error) {
	const form = "write R,S,T,P with decimal points, as in 1,0,1.85,0"
	payoffs, err := parseNumbers(text)
	if err != nil {
		return nil, input.Errorf("%v; %s", err, form)
	}
	if len(payoffs) != 4 {
		return nil, input.Errorf("there must be 4 numbers, not %d; %s", len(payoffs), form)
	}
	return payoffs, nil
}

// A Size is a lattice's width and height.
type Size struct{ Width, Height int }

func parseSize(text string) (s Size, err error) {
	width, height, both := strings.Cut(strings.ReplaceAll(input.Fold(text), "×", "x"), "x")
	if !both {
		height = width
	}
	if s.Width, err = num.ParseInt(width, 1, spatial.MaxSide); err == nil {
		s.Height, err = num.ParseInt(height, 1, spatial.MaxSide)
	}
	if err != nil {
		return s, input.Errorf("%v; a size is a side, as in 60, or a width and height, as in 1000x37", err)
	}
	return s, spatial.CheckSize(s.Width, s.Height)
}

func (s Size) String() string {
	if s == (Size{}) {
		return ""
	}
	return fmt.Sprintf("%dx%d", s.Width, s.Height)
}

func (s Size) cells() int64 { return int64(s.Width) * int64(s.Height) }

// A condition says when a setting has an effect, and why it has none otherwise.
type condition struct {
	*setting.Setting
	holds func() bool
	why   string
	// strict says that any value but the usual one then leaves the meaning in doubt.
	strict bool
	usual  string
}

// requires makes settings an error unless a condition holds, or they are at their defaults.
func (s *ModelSettings) requires(holds func() bool, why string, settings ...*setting.Setting) []*setting.Setting {
	return s.restrict(condition{holds: holds, why: why, strict: true}, settings)
}

// usedIf lets settings be ignored, with a warning, unless a condition holds.
// A script or a sweep can then give the same ones to several models.
func (s *ModelSettings) usedIf(holds func() bool, why string, settings ...*setting.Setting) []*setting.Setting {
	return s.restrict(condition{holds: holds, why: why}, settings)
}

func (s *ModelSettings) restrict(c condition, settings []*setting.Setting) []*setting.Setting {
	for _, one := range settings {
		c.usual = one.String()
		c.Setting = one.DefaultOnlyIf(c.holds)
		s.conditions = append(s.conditions, c)
	}
	return settings
}

func (s *ModelSettings) checkConditions(m experiment.Monitor) error {
	for _, c := range s.conditions {
		switch {
		case !c.Given || c.holds():
		case !c.strict:
			warnUnused(m, c.Name, c.why)
		case c.String() != c.usual:
			return setting.Errorf(c.Name, "%s", c.why)
		}
	}
	return nil
}

func warnUnused(m experiment.Monitor, flag, why string) {
	m.Note("warning: --" + flag + " has no effect, since " + why)
}
