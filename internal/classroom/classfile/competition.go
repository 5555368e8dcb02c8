package classfile

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/yamldoc"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/setting"

	repeatedfamily "github.com/agon/agon/internal/family/repeated"

	gatherfamily "github.com/agon/agon/internal/family/gather"
)

const maxName = 40

// A reader is a competition that is being read.
type reader struct {
	loader
	*Competition
	node   yamldoc.Node
	fields yamldoc.Fields
	// The tournament holds the settings, and one of the two that follow is the same.
	tournament experiment.Planner
	repeated   *repeatedfamily.RoundRobin
	gather     *gatherfamily.TeamTournament
	settings   []*setting.Setting

	game, gameName string
	house          []string
}

// passedOn names the tournament's settings that a class file may give. They are
// listed, so that a new flag does not become part of the format by accident.
func passedOn(family string) []string {
	limits := []string{"move-timeout", "time-bank", "game-timeout", "start-timeout", "agent-memory", "memory-budget"}
	if family == protocol.Gather {
		return append([]string{"n", "boards", "teams", "max-turns", "share-process"}, limits...)
	}
	return append([]string{"rounds", "noise", "self-play"}, limits...)
}

func keysOf(family string) []string {
	keys := []string{"name", "title", "family", "house", "languages", "packages", "deadline", "practice", "final", "live"}
	if family == protocol.Repeated {
		keys = append(keys, "game", "max-states")
	}
	return append(keys, passedOn(family)...)
}

// refusal says why a key that someone might well write has no place in a competition, or is "".
func refusal(key, family string) string {
	switch key {
	case "seed":
		return "each round draws a secret seed of its own; remove it"
	case "sandbox":
		return "the server decides what runs in the sandbox; remove it"
	case "fresh":
		return "a trial or a final always starts a fresh process for every game; remove it"
	case "retire-after":
		return "a class retires nobody, and each fault costs only its own game; remove it"
	case "names":
		return "the class names its entrants itself; remove it"
	case "repeats", "games":
		return "each kind of round has its own; write it as in final: {" + countKey(family) + ": 20}"
	case "opponents":
		if family == protocol.Repeated {
			return "each kind of round has its own; write it as in final: {opponents: 200}"
		}
	case "trial":
		return "a trial is played by the rules under final:; remove it"
	case "agents", "players", "among":
		return "the entrants are the students' agents, and those under house:"
	case "jars":
		return "list them under packages:"
	case "l", "w", "preset":
		if family == protocol.Gather {
			return "list the boards, as in boards: [15x22, 92x1]"
		}
	}
	for _, other := range []string{protocol.Repeated, protocol.Gather} {
		if slices.Contains(keysOf(other), key) && !slices.Contains(keysOf(family), key) {
			return "it is for the family " + other + ", and this competition's is " + family + "; remove it"
		}
	}
	return ""
}

func (l loader) competition(ctx context.Context, n yamldoc.Node) (*Competition, error) {
	d := &reader{loader: l, Competition: &Competition{}, node: n}
	for _, step := range []func() error{
		d.readKeys, d.readName, d.readGame, d.readSettings, d.readOffer,
		func() error { return d.readHouse(ctx) }, func() error { return d.readRounds(ctx) }, d.readDeadline,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return d.Competition, nil
}

// readKeys starts with the family, since that decides which keys there are.
func (d *reader) readKeys() error {
	entries, err := d.node.Entries("a competition's keys, such as name:")
	if err != nil {
		return err
	}
	d.Family = protocol.Repeated
	if d.node.Has("boards") && !d.node.Has("game") {
		d.Family = protocol.Gather
	}
	if err := set(yamldoc.Fields{"family": valueOf(d.node, "family")}, setting.Choice(&d.Family, "family", []string{protocol.Repeated, protocol.Gather}, "")); err != nil {
		return err
	}
	for _, e := range entries {
		if reason := refusal(input.Fold(e.Name), d.Family); reason != "" {
			return e.Key.Errorf("%s cannot be given here: %s", e.Name, reason)
		}
	}
	d.fields, err = d.node.Fields(keysOf(d.Family)...)
	return err
}

// need refuses a competition that lacks a key.
func (d *reader) need(key, example string) error {
	if d.fields[key].Exists() {
		return nil
	}
	return d.node.Errorf("the competition has no %s; add a line such as %[1]s: %s", key, example)
}

func (d *reader) readName() (err error) {
	n := d.fields["name"]
	if err := d.need("name", "week-1"); err != nil {
		return err
	}
	if d.Name, err = n.Name(); err != nil {
		return err
	}
	safe := strings.Trim(regexp.MustCompile(`[^a-z0-9]+`).ReplaceAllString(strings.ToLower(d.Name), "-"), "-")
	switch {
	case len(safe) > maxName:
		return n.Errorf("the name is past the limit of %d characters; shorten it, and put the rest in title:", maxName)
	case safe != d.Name:
		return n.Errorf("the name goes in addresses and folders, so it takes only a to z, digits, and hyphens between them; write %s, and put %s in title:",
			cmp.Or(safe, "one such as week-1"), input.Quote(d.Name))
	case regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)$`).MatchString(safe):
		return n.Errorf("Windows allows no folder named %s; choose another name", safe)
	}
	d.Title = d.Name
	return set(d.fields, titleSetting(&d.Title))
}

func (d *reader) readGame() error {
	if d.Family == protocol.Gather {
		return cmp.Or(d.need("boards", "[15x22, 35x35]"), d.need("n", "[2, 5]"))
	}
	if err := d.need("game", "bos"); err != nil {
		return err
	}
	n := d.fields["game"]
	text, err := n.Text()
	if err != nil {
		return err
	}
	if d.game, err = resolve(d.loader, item{n, text}, "game", &d.catalog.Games); err != nil {
		return err
	}
	g, err := experiment.FindGame(d.catalog, d.game)
	if err != nil {
		return blame(n, err)
	}
	d.gameName = g.Name()
	return nil
}

func (d *reader) readSettings() error {
	if d.Family == protocol.Gather {
		d.gather = gatherfamily.NewTeamTournament()
		d.tournament, d.gather.Teams = d.gather, singleTeams
	} else {
		d.repeated = repeatedfamily.NewRoundRobin()
		d.tournament = d.repeated
	}
	d.settings = pick(d.tournament.Settings(), passedOn(d.Family)...)
	if err := set(d.fields, setting.Choice(new(string), "teams", []string{singleTeams, mixedTeams}, "")); err != nil {
		return err
	}
	if err := set(d.fields, d.settings...); err != nil {
		return err
	}
	if d.mixed() && d.limits().Share {
		return d.fields["share-process"].Errorf("share-process is only for single teams: in mixed ones it would tell a player which teammates run its code; remove it")
	}
	if !d.fields["game-timeout"].Exists() {
		d.limits().GameTimeout = d.defaultGameTimeout()
	}
	return nil
}

// pick returns the settings that have these names.
func pick(settings []*setting.Setting, names ...string) []*setting.Setting {
	return slices.DeleteFunc(slices.Clone(settings), func(s *setting.Setting) bool { return !slices.Contains(names, s.Name) })
}

func (d *reader) mixed() bool { return d.gather != nil && d.gather.Teams == mixedTeams }

func (d *reader) limits() *protocol.Options {
	if d.gather != nil {
		return &d.gather.Outside
	}
	return &d.repeated.Outside
}

func (d *reader) readDeadline() error {
	n := d.fields["deadline"]
	text, err := n.Line()
	if err == nil && text != "" {
		d.Deadline, err = parseDeadline(text)
	}
	return n.Blame(err)
}
