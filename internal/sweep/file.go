package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/family"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/yamldoc"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/random"
)

const fileVersion = 1

// Load reads an experiment file, and the files that it names.
func Load(path string, c *catalog.Catalog) (*Definition, error) {
	data, err := input.ReadFile(path, yamldoc.MaxSize)
	if err != nil {
		return nil, err
	}
	return Parse(path, data, c)
}

// Parse is [Load] for a file that has been read. The paths in it start from the folder of path.
func Parse(path string, data []byte, c *catalog.Catalog) (*Definition, error) {
	root, err := yamldoc.Parse(path, data)
	if err != nil {
		return nil, err
	}
	if !root.IsMap() {
		return nil, root.Expected("keys such as family: and settings:")
	}
	// The version comes first, since a newer file may have keys that are unknown here.
	_, err = root.Entries("an experiment") // Get would hide this error
	if err := cmp.Or(err, root.Get("version").CheckVersion(fileVersion)); err != nil {
		return nil, err
	}
	f, err := root.Fields("version", "title", "family", "command", "seed", "repeats", "game", "agents", "players", "settings", "sweep", "keep")
	if err != nil {
		return nil, err
	}
	s := &Definition{path: path, keepAt: f["keep"].Place(), repeatsAt: f["repeats"].Place()}
	s.source, _ = input.Text(path, data) // yamldoc.Parse has accepted the text
	if err := s.parseHeading(root, f); err != nil {
		return nil, err
	}
	if err := s.parseSettings(f); err != nil {
		return nil, err
	}
	return s, s.findInputs(c)
}

func (s *Definition) parseHeading(root yamldoc.Node, f yamldoc.Fields) (err error) {
	var families, commands []string
	for _, one := range family.All() {
		families = append(families, one.Name)
	}
	if !f["family"].Exists() {
		return root.Errorf("family is missing; add a line such as \"family: spatial\", with %s", input.List(families, "or"))
	}
	if s.Family, err = choose(f["family"], "family", families); err != nil {
		return err
	}
	chosen, _ := family.Find(s.Family)
	for _, c := range chosen.Commands {
		commands = append(commands, c.Name)
	}
	s.Command = commands[0]
	if f["command"].Exists() {
		if s.Command, err = choose(f["command"], "command", commands); err != nil {
			return err
		}
	}
	if s.Title, err = f["title"].Line(); err != nil {
		return err
	}
	if f["repeats"].Exists() {
		text, err := f["repeats"].Text()
		if err != nil {
			return err
		}
		repeats, err := num.ParseInt(text, 1, maxRepeats)
		if err != nil {
			return f["repeats"].Blame(err)
		}
		s.Repeats = int64(repeats)
	}
	s.Keep, err = parseValue(f["keep"])
	return err
}

func choose(n yamldoc.Node, what string, known []string) (string, error) {
	text, err := n.Text()
	if err == nil {
		text, err = input.Choose(what, text, known)
	}
	return text, n.Blame(err)
}

func (s *Definition) parseSettings(f yamldoc.Fields) (err error) {
	cmd, seen := s.command(), map[string]bool{}
	names := settingNames(cmd)
	name := func(key yamldoc.Node, text string) (string, error) {
		base, parameter, dotted := strings.Cut(strings.TrimPrefix(strings.TrimSpace(text), "--"), ".")
		base = strings.ReplaceAll(input.Fold(base), "_", "-")
		switch {
		case cmd.Entrants != "" && (base == "agents" || base == "players"):
			base = cmd.Entrants
		case slices.Contains([]string{"threads", "format", "out", "db"}, base):
			return "", key.Errorf("%s is not part of an experiment; give --%s to agon run", base, base)
		case strings.HasPrefix(base, "checkpoint"):
			return "", key.Errorf("an experiment keeps its checkpoints in its database; remove this line, and see agon run --help")
		case !slices.Contains(names, base):
			return "", key.Errorf("%s", input.Unknown("setting", base, names))
		}
		if dotted {
			base += "." + input.Fold(parameter)
		}
		if seen[base] {
			return "", key.Errorf("%s is given twice; keep one, under settings or under sweep", base)
		}
		seen[base] = true
		return base, nil
	}
	var heading, fixed, swept []yamldoc.Entry
	for _, key := range []string{"seed", "game", "agents", "players"} {
		if f[key].Exists() && (key != "seed" || slices.Contains(names, key)) {
			heading = append(heading, yamldoc.Entry{Name: key, Key: f[key], Value: f[key]})
		}
	}
	const form = "names with values, as in \"size: 200\""
	if f["settings"].Exists() {
		if fixed, err = f["settings"].Entries(form); err != nil {
			return err
		}
	}
	if f["sweep"].Exists() {
		if swept, err = f["sweep"].Entries(form); err != nil {
			return err
		}
	}
	for _, e := range slices.Concat(heading, fixed) {
		a := Axis{Values: make([]Value, 1), place: e.Value.Place()}
		if a.Name, err = name(e.Key, e.Name); err != nil {
			return err
		}
		if e.Value.IsMap() {
			return e.Value.Errorf("a setting has one value; to try a range of them, move %s under sweep", a.Name)
		}
		if a.Values[0], err = parseValue(e.Value); err != nil {
			return err
		}
		if len(a.Values[0]) == 0 {
			return e.Key.Errorf("%s has no value; give it one, or remove the line", a.Name)
		}
		if a.Name != "seed" {
			s.Settings = append(s.Settings, a)
			continue
		}
		seed, err := random.ParseSeed(strings.Join(a.Values[0], ","))
		s.Seed = seed.String()
		if err != nil {
			return e.Value.Blame(err)
		}
	}
	for _, e := range swept {
		a := Axis{place: e.Value.Place()}
		if a.Name, err = name(e.Key, e.Name); err != nil {
			return err
		}
		if a.Values, err = parseValues(e.Key, e.Value, normalizer(cmd, a.Name)); err != nil {
			return err
		}
		s.Sweep = append(s.Sweep, a)
		if s.Points() > MaxPoints {
			return e.Key.Errorf("the sweep is past the limit of %d points; take fewer values", MaxPoints)
		}
	}
	if cmd.TakesGame && !seen["game"] {
		return input.Place{Source: s.path}.Errorf("the game is missing; add a line such as \"game: ipd\" under settings")
	}
	return nil
}

// settingNames lists a command's flags, and its arguments.
func settingNames(cmd command) (names []string) {
	if cmd.TakesGame {
		names = append(names, "game")
	}
	if cmd.Entrants != "" {
		names = append(names, cmd.Entrants)
	}
	for _, s := range cmd.settings() {
		names = append(names, s.Name)
	}
	return names
}

// Print returns the experiment file that plays the same games as a command. Its paths start from the current folder.
func Print(c experiment.Command, e experiment.Experiment, settings []*setting.Setting) []byte {
	cmd, _ := findCommand(c.Family, c.Name)
	arguments := e.Arguments()
	head, body := fmt.Sprintf("version: %d\nfamily: %s\n", fileVersion, cmd.Family), ""
	if cmd.Name != cmd.family.Commands[0].Name {
		head += "command: " + cmd.Name + "\n"
	}
	if cmd.TakesGame {
		body = "  game: " + yamldoc.Scalar(arguments[0]) + "\n"
		arguments = arguments[1:]
	}
	if len(arguments) > 0 {
		var items []string
		for _, spec := range arguments {
			items = append(items, yamldoc.Scalar(spec))
		}
		body += "  " + cmd.Entrants + ": [" + strings.Join(items, ", ") + "]\n"
	}
	defaults := cmd.settings()
	for i, s := range settings {
		switch {
		case s.Name == "seed" || s.Name == "repeats" && cmd.Repeats == s.Name:
			head += s.Name + ": " + s.String() + "\n"
		case s.String() == "", s.Name == retireAfter, strings.HasPrefix(s.Name, "checkpoint"):
		case s.Given || s.String() != defaults[i].String():
			body += "  " + s.Name + ": " + scalar(s.String()) + "\n"
		}
	}
	if body != "" {
		head += "settings:\n" + body
	}
	return []byte(head)
}

// scalar leaves numbers bare, as a person would.
func scalar(text string) string {
	if _, err := num.Parse(text); err == nil || text == "true" || text == "false" {
		return text
	}
	return yamldoc.Scalar(text)
}
