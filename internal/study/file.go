package study

import (
	"math/big"
	"slices"
	"strings"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/exact"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/yamldoc"
	"github.com/agon/agon/random"
)

const fileVersion = 1

// Load reads an experiment file, and the files that it names.
func Load(path string, c *catalog.Catalog) (*Study, error) {
	data, err := input.ReadFile(path, yamldoc.MaxSize)
	if err != nil {
		return nil, err
	}
	return Parse(path, data, c)
}

// Parse is [Load] for a file that has been read. The paths in it start from the folder of path.
func Parse(path string, data []byte, c *catalog.Catalog) (*Study, error) {
	root, err := yamldoc.Parse(path, data)
	if err != nil {
		return nil, err
	}
	if !root.IsMap() {
		return nil, root.Expected("keys such as family: and settings:")
	}
	// The version comes first, since a newer file may have keys that are unknown here.
	entries, err := root.Entries("an experiment")
	for _, e := range entries {
		if input.Fold(e.Name) == "version" {
			err = e.Value.CheckVersion(fileVersion)
		}
	}
	if err != nil {
		return nil, err
	}
	f, err := root.Fields("version", "title", "family", "command", "seed", "repeats", "game", "agents", "players", "settings", "sweep", "keep")
	if err != nil {
		return nil, err
	}
	s := &Study{path: path, keepAt: f["keep"].Place(), repeatsAt: f["repeats"].Place()}
	if s.source, err = input.Text(path, data); err != nil {
		return nil, err
	}
	if err := s.parseHeading(root, f); err != nil {
		return nil, err
	}
	if err := s.parseSettings(f); err != nil {
		return nil, err
	}
	return s, s.findInputs(c)
}

func (s *Study) parseHeading(root yamldoc.Node, f yamldoc.Fields) (err error) {
	var families, commands []string
	for _, k := range experiment.Kinds() {
		families = append(families, k.Family)
	}
	if families = slices.Compact(families); !f["family"].Exists() {
		return root.Errorf("family is missing; add a line such as \"family: spatial\", with %s", input.List(families, "or"))
	}
	if s.Family, err = choose(f["family"], "family", families); err != nil {
		return err
	}
	for _, k := range experiment.Kinds() {
		if k.Family == s.Family {
			commands = append(commands, k.Command)
		}
	}
	if s.Command = commands[0]; f["command"].Exists() {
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
		repeats, err := exact.ParseInt(text, 1, maxRepeats)
		if s.Repeats = int64(repeats); err != nil {
			return f["repeats"].Blame(err)
		}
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

func (s *Study) parseSettings(f yamldoc.Fields) error {
	k, seen := s.kind(), map[string]bool{}
	names := settingNames(k)
	name := func(key yamldoc.Node, text string) (string, error) {
		base, parameter, dotted := strings.Cut(strings.TrimPrefix(strings.TrimSpace(text), "--"), ".")
		base = strings.ReplaceAll(input.Fold(base), "_", "-")
		switch {
		case k.Entrants != "" && (base == "agents" || base == "players"):
			base = k.Entrants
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
	var fixed, swept []yamldoc.Entry
	for _, key := range []string{"seed", "game", "agents", "players"} {
		if f[key].Exists() && (key != "seed" || slices.Contains(names, key)) {
			fixed = append(fixed, yamldoc.Entry{Name: key, Key: f[key], Value: f[key]})
		}
	}
	for _, part := range []struct {
		key  string
		into *[]yamldoc.Entry
	}{{"settings", &fixed}, {"sweep", &swept}} {
		if f[part.key].Exists() {
			entries, err := f[part.key].Entries("names with values, as in \"size: 200\"")
			if *part.into = append(*part.into, entries...); err != nil {
				return err
			}
		}
	}
	for _, e := range fixed {
		a := Axis{Values: make([]Value, 1), place: e.Value.Place()}
		var err error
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
		if s.Seed = seed.String(); err != nil {
			return e.Value.Blame(err)
		}
	}
	for _, e := range swept {
		a := Axis{place: e.Value.Place()}
		var err error
		if a.Name, err = name(e.Key, e.Name); err != nil {
			return err
		}
		if a.Values, err = parseValues(e.Key, e.Value); err != nil {
			return err
		}
		if s.Sweep = append(s.Sweep, a); s.Points() > MaxPoints {
			return e.Key.Errorf("the sweep is past the limit of %d points; take fewer values", MaxPoints)
		}
	}
	if k.Game && !seen["game"] {
		return input.Place{Source: s.path}.Errorf("the game is missing; add a line such as \"game: ipd\" under settings")
	}
	return nil
}

// settingNames lists a kind's flags, and its arguments.
func settingNames(k experiment.Kind) (names []string) {
	if k.Game {
		names = append(names, "game")
	}
	if k.Entrants != "" {
		names = append(names, k.Entrants)
	}
	for _, s := range k.New().Settings() {
		names = append(names, s.Name)
	}
	return names
}

// parseValue reads one piece of text, or a list of them.
func parseValue(n yamldoc.Node) (v Value, err error) {
	items := []yamldoc.Node{n}
	if n.IsList() {
		if items, err = n.List("values"); err != nil {
			return nil, err
		}
	}
	for _, item := range items {
		text, err := item.Text()
		if err != nil {
			return nil, err
		}
		if text = strings.TrimSpace(text); text != "" {
			v = append(v, text)
		}
	}
	return v, nil
}

// parseValues reads an axis: a range, or a list of values and ranges.
func parseValues(key, n yamldoc.Node) (values []Value, err error) {
	items := []yamldoc.Node{n}
	if n.IsList() {
		if items, err = n.List("values"); err != nil {
			return nil, err
		}
	}
	seen := map[string]bool{}
	for _, item := range items {
		more := make([]Value, 1)
		if item.IsMap() {
			more, err = parseRange(item)
		} else if more[0], err = parseValue(item); err == nil && len(more[0]) == 0 {
			err = key.Errorf("a value is missing here; write a list such as [1.5, 1.85], or a range such as {from: 1, to: 2, step: 0.1}")
		}
		if err != nil {
			return nil, err
		}
		for _, v := range more {
			// Ranges may overlap, so that a sweep can be made finer in one part.
			if same := v.canonical(); !seen[same] {
				seen[same], values = true, append(values, v)
			}
		}
		if len(values) > MaxPoints {
			return nil, key.Errorf("the sweep is past the limit of %d points; take fewer values", MaxPoints)
		}
	}
	if len(values) == 0 {
		return nil, key.Errorf("this list is empty; give it values, or remove the line")
	}
	return values, nil
}

func (v Value) canonical() string {
	text := strings.Join(v, "\n")
	if r, err := exact.Parse(text); err == nil {
		return exact.String(r)
	}
	return text
}

func parseRange(n yamldoc.Node) (values []Value, err error) {
	f, err := n.Fields("from", "to", "step")
	if err != nil {
		return nil, err
	}
	numbers := [3]*big.Rat{2: big.NewRat(1, 1)}
	for i, key := range []string{"from", "to", "step"} {
		if f[key].Exists() {
			if numbers[i], err = f[key].Number(); err != nil {
				return nil, err
			}
		} else if numbers[i] == nil || !numbers[0].IsInt() || !numbers[1].IsInt() {
			return nil, n.Errorf("%s is missing; a range looks like {from: 1, to: 2, step: 0.1}", key)
		}
	}
	from, to, step := numbers[0], numbers[1], numbers[2]
	if step.Sign() == 0 {
		return nil, f["step"].Errorf("a step of 0 never arrives; write one such as 0.1")
	}
	steps := new(big.Rat).Sub(to, from)
	switch steps.Quo(steps, step); {
	case steps.Sign() < 0:
		return nil, n.Errorf("steps of %s lead away from %s; swap from and to", exact.String(step), exact.String(to))
	case steps.Cmp(big.NewRat(MaxPoints, 1)) >= 0:
		return nil, n.Errorf("this range is past the limit of %d points; take a larger step", MaxPoints)
	}
	for range new(big.Int).Quo(steps.Num(), steps.Denom()).Int64() + 1 {
		values = append(values, Value{exact.String(from)})
		from.Add(from, step)
	}
	return values, nil
}
