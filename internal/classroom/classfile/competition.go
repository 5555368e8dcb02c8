package classfile

import (
	"cmp"
	"context"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/family"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/yamldoc"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/tournament"
)

const maxName = 40

// A reader reads one competition of a class file.
type reader struct {
	loader
	*Competition
	node   yamldoc.Node
	fields yamldoc.Fields
	// command is the family's tournament, and setup holds its settings as they are read.
	command  experiment.Command
	setup    tournament.Competition
	settings []*setting.Setting

	game  string
	house []string
}

// settingsOf returns all the settings of a tournament that a class file may give.
func settingsOf(c tournament.Competition) []*setting.Setting {
	limits := setting.Pick(c.Limits().Settings(), "move-timeout", "time-bank", "game-timeout", "start-timeout", "agent-memory", "memory-budget")
	return append(c.ClassSettings(), limits...)
}

// keysOf returns the keys that a family's competitions may have.
func keysOf(format tournament.Format) []string {
	c := format.NewCompetition()
	keys := []string{"name", "title", "family", "house", "languages", "packages", "deadline", "practice", "final", "live"}
	if format.Terms().TakesGame {
		keys = append(keys, "game")
	}
	if c.Terms().Machines {
		keys = append(keys, "max-states")
	}
	return append(keys, namesOf(settingsOf(c))...)
}

// hint says why a key that the competition does not take, but that someone might well write, has no place in it. It may be "".
func (r *reader) hint(key string) string {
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
		return "each kind of round has its own; write it as in final: {" + r.command.Repeats + ": 20}"
	case "trial":
		return "a trial is played by the rules under final:; remove it"
	case "agents", "players", "among":
		return "the entrants are the students' agents, and those under house:"
	case "jars":
		return "list them under packages:"
	}
	for _, other := range family.Formats() {
		if slices.Contains(keysOf(other), key) {
			return "it is for the family " + other.Terms().Family + ", and this competition's is " + r.Family + "; remove it"
		}
	}
	return r.setup.Terms().Hints[key]
}

func (l loader) competition(ctx context.Context, n yamldoc.Node) (*Competition, error) {
	r := &reader{loader: l, Competition: &Competition{}, node: n}
	for _, step := range []func() error{
		r.readKeys, r.readName, r.readGame, r.readSettings, r.readOffer,
		func() error { return r.readHouse(ctx) }, func() error { return r.readRounds(ctx) }, r.readDeadline,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return r.Competition, nil
}

// readKeys starts with the family, since that decides which keys there are.
func (r *reader) readKeys() error {
	entries, err := r.node.Entries("a competition's keys, such as name:")
	if err != nil {
		return err
	}
	formats := family.Formats()
	names := tournament.Families(formats)
	marked := slices.IndexFunc(formats, func(f tournament.Format) bool { return r.node.Has(f.NewCompetition().Terms().Required[0][0]) })
	r.Family = names[max(0, marked)]
	if err := set(yamldoc.Fields{"family": r.node.Get("family")}, setting.Choice(&r.Family, "family", names, "")); err != nil {
		return err
	}
	f, _ := family.Find(r.Family)
	r.command, r.setup = f.Commands[0], f.Tournament.NewCompetition()
	keys := keysOf(f.Tournament)
	for _, e := range entries {
		if key := input.Fold(e.Name); !slices.Contains(keys, key) && r.hint(key) != "" {
			return e.Key.Errorf("%s cannot be given here: %s", e.Name, r.hint(key))
		}
	}
	r.fields, err = r.node.Fields(keys...)
	return err
}

// need refuses a competition that lacks a key.
func (r *reader) need(key, example string) error {
	if r.fields[key].Exists() {
		return nil
	}
	return r.node.Errorf("the competition has no %s; add a line such as %[1]s: %s", key, example)
}

func (r *reader) readName() (err error) {
	n := r.fields["name"]
	if err := r.need("name", "week-1"); err != nil {
		return err
	}
	if r.Name, err = n.Name(); err != nil {
		return err
	}
	safe := strings.Trim(regexp.MustCompile(`[^a-z0-9]+`).ReplaceAllString(strings.ToLower(r.Name), "-"), "-")
	switch {
	case len(safe) > maxName:
		return n.Errorf("the name is past the limit of %d characters; shorten it, and put the rest in title:", maxName)
	case safe != r.Name:
		return n.Errorf("the name goes in addresses and folders, so it takes only a to z, digits, and hyphens between them; write %s, and put %s in title:",
			cmp.Or(safe, "one such as week-1"), input.Quote(r.Name))
	case regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)$`).MatchString(safe):
		return n.Errorf("Windows allows no folder named %s; choose another name", safe)
	}
	r.Title = r.Name
	return set(r.fields, titleSetting(&r.Title))
}

func (r *reader) readGame() error {
	for _, required := range r.setup.Terms().Required {
		if err := r.need(required[0], required[1]); err != nil {
			return err
		}
	}
	n := r.fields["game"]
	if n.Exists() {
		text, err := n.Text()
		if err != nil {
			return err
		}
		games, _ := r.setup.Builtins(r.catalog)
		if r.game, err = r.resolve(item{n, text}, "game", games); err != nil {
			return err
		}
	}
	return blame(n, r.setup.LoadGame(r.catalog, r.game))
}

func (r *reader) readSettings() error {
	r.settings = settingsOf(r.setup)
	if err := set(r.fields, r.settings...); err != nil {
		return err
	}
	if !r.fields["game-timeout"].Exists() {
		r.setup.Limits().GameTimeout = r.defaultGameTimeout()
	}
	return nil
}

func (r *reader) readDeadline() error {
	n := r.fields["deadline"]
	text, err := n.Line()
	if err == nil && text != "" {
		r.Deadline, err = parseDeadline(text)
	}
	return n.Blame(err)
}

func (r *reader) readOffer() error {
	if err := r.readLanguages(); err != nil {
		return err
	}
	items, err := itemsOf(r.fields["packages"])
	if err != nil {
		return err
	}
	importName := regexp.MustCompile(`^[A-Za-z_]\w*$`)
	for _, i := range items {
		language, list, value := Python, &r.Offer.Python, i.text
		if strings.HasSuffix(strings.ToLower(i.text), ".jar") {
			language, list, value = Java, &r.Offer.Jars, r.path(i.text)
			if info, err := os.Stat(value); err != nil {
				return blame(i.Node, input.FileError(value, "read", err))
			} else if info.IsDir() {
				return i.Errorf("%s is a folder; name a jar file", input.Quote(i.text))
			}
		} else if !importName.MatchString(i.text) {
			return i.Errorf("%s is not a package; write the name that Python imports, as in sklearn for scikit-learn, with no version, or the path of a .jar file", input.Quote(i.text))
		}
		if !slices.Contains(r.Offer.Languages, language) {
			return i.Errorf("%s is for %s, which is not among the languages; add that, or remove this", input.Quote(i.text), language)
		}
		if !slices.Contains(*list, value) {
			*list = append(*list, value)
		}
	}
	if r.setup.Terms().Machines {
		r.Offer.States = 1000
	}
	return set(r.fields, setting.Int(&r.Offer.States, "max-states", 1, 100_000, ""))
}

func (r *reader) readLanguages() error {
	n := r.fields["languages"]
	items, err := itemsOf(n)
	switch {
	case err != nil:
		return err
	case n.Exists() && len(items) == 0:
		return n.Errorf("with no languages, nothing could be handed in; write some, as in [python, java]")
	case !n.Exists() && !r.setup.Terms().Machines:
		r.Offer.Languages = []string{Python, Java}
	case !n.Exists():
		r.Offer.Languages = []string{Machine, Python, Java}
	}
	for _, i := range items {
		language, err := input.Choose("language", i.text, []string{Machine, Python, Java, Go})
		switch {
		case err != nil:
			return i.Blame(err)
		case language == Machine && !r.setup.Terms().Machines:
			return i.Errorf("machine files play only repeated games; use python, java or go")
		case !slices.Contains(r.Offer.Languages, language):
			r.Offer.Languages = append(r.Offer.Languages, language)
		}
	}
	return nil
}
