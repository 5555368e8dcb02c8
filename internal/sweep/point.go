package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
)

// A point is one combination of the swept settings, planned.
type point struct {
	id    int64
	swept []Axis
	plan  experiment.Plan
	jobs  experiment.JobGrid
	keep  []string
	// keySettings holds the settings that are not at their defaults, with inputs by their content.
	keySettings map[string]string
	// inputs holds those that it uses, by where they are on this computer.
	inputs map[string]*Input
	// named holds the games and agents that it uses, and that are no files.
	named map[string]bool
	// versions holds the version of each entrant's behaviour.
	versions map[string]int
}

// plan plans a point. Overrides take the place of the sweep's own settings, where its command has them.
func (s *Definition) plan(ctx context.Context, rt experiment.Runtime, id int64, overrides map[string]string) (*point, error) {
	p := &point{id: id, swept: s.at(id), keySettings: map[string]string{}, inputs: map[string]*Input{}, named: map[string]bool{}}
	given := slices.Concat(s.Settings, p.swept)
	if err := s.prepare(ctx, rt, p, given, overrides); err != nil {
		return nil, s.locateError(err, given, p.swept)
	}
	return p, nil
}

func (s *Definition) prepare(ctx context.Context, rt experiment.Runtime, p *point, given []Axis, overrides map[string]string) (err error) {
	cmd := s.command()
	values, err := s.values(cmd, given)
	if err != nil {
		return err
	}
	var args experiment.Arguments
	if cmd.TakesGame {
		args.Game = strings.Join(s.locate(p, values["game"]), ",")
		p.keySettings["game"] = s.identify(values["game"])
	}
	if cmd.Entrants != "" {
		args.Entrants = s.locate(p, values[cmd.Entrants])
		if n := len(args.Entrants); n < cmd.Least || cmd.Most >= 0 && n > cmd.Most {
			return setting.Errorf(cmd.Entrants, "%s %s takes %s, not %d; list them under settings, as in \"%s: [a, b]\"", cmd.Family, cmd.Name, arity(cmd), n, cmd.Entrants)
		}
	}
	e := cmd.New(args)
	settings := e.Settings()
	usual := map[string]string{}
	for _, one := range settings {
		value, isGiven := values[one.Name]
		if text, ok := overrides[one.Name]; ok {
			value, isGiven = Value{text}, true
		}
		// A worker does not trust the definition to say which inputs are programs, so it confines them all.
		// A command with no entrants takes the setting only with agents.
		if one.Name == "sandbox" && s.Sandbox && (cmd.Entrants != "" || values["agents"] != nil) {
			value, isGiven = Value{"true"}, true
		}
		if !isGiven {
			continue
		}
		text := value
		usual[one.Name] = one.String()
		if cmd.namesFiles(one.Name) {
			text = s.locate(p, value)
		}
		joined := strings.Join(text, ",")
		if cmd.listsEntrants(one.Name) && slices.ContainsFunc(text, func(spec string) bool { return strings.Contains(spec, ",") }) {
			joined = strings.Join(text, ";") + ";"
		}
		if err := one.Set(joined); err != nil {
			if len(value) > 1 && !slices.ContainsFunc(p.swept, func(a Axis) bool { return a.Name == one.Name }) {
				return fmt.Errorf("%w. To try each of these values, move %s under sweep", err, one.Name)
			}
			return err
		}
	}
	for _, one := range settings {
		if one.Given {
			s.addToKey(cmd, p, one, usual[one.Name], values[one.Name])
		}
	}
	if p.plan, err = cmd.Plan(ctx, rt, e, args, settings, max(1, s.Repeats)); err != nil {
		return err
	}
	p.jobs = p.plan.Jobs()
	for _, name := range p.jobs.NotInKey {
		delete(p.keySettings, name)
	}
	for name, value := range p.jobs.KeySettings {
		if value == "" {
			delete(p.keySettings, name)
		} else {
			p.keySettings[name] = value
		}
	}
	if err := s.findVersions(cmd, p, rt.Catalog, values); err != nil {
		return err
	}
	return s.resolveKeep(p)
}

func arity(cmd command) string {
	thing := strings.TrimSuffix(cmd.Entrants, "s")
	if cmd.Most < 0 {
		return "at least " + report.Count(cmd.Least, thing)
	}
	return report.Count(cmd.Most, thing)
}

const retireAfter = "retire-after"

// values gathers the value of each setting: the file's own, its parameters, its seed and its repeats.
func (s *Definition) values(cmd command, given []Axis) (map[string]Value, error) {
	values := map[string]Value{"seed": {s.Seed}, retireAfter: {"0"}}
	for _, a := range given {
		if !strings.Contains(a.Name, ".") {
			values[a.Name] = a.Values[0]
		}
	}
	for _, a := range given {
		name, parameter, dotted := strings.Cut(a.Name, ".")
		if !dotted {
			continue
		}
		if len(values[name]) != 1 || s.Inputs[values[name][0]] != nil {
			return nil, setting.Errorf(a.Name, "this is a parameter of what %s names; give %s one name from the catalogue", name, name)
		}
		joint := ":"
		if strings.Contains(values[name][0], ":") {
			joint = ","
		}
		values[name] = Value{values[name][0] + joint + parameter + "=" + strings.Join(a.Values[0], ",")}
	}
	if values[retireAfter].canonical() != "0" {
		return nil, setting.Errorf(retireAfter, "an experiment retires nobody, since no job may depend on another; remove this line")
	}
	if s.Repeats == 0 || cmd.Repeats == "" {
		return values, nil
	}
	own := strings.Join(values[cmd.Repeats], ",")
	if own != "" && cmd.Repeats == "repeats" {
		return nil, setting.Errorf("repeats", "repeats is given twice; keep one")
	}
	each, err := num.ParseInt(cmp.Or(own, "1"), 1, maxRepeats)
	if err != nil {
		return nil, setting.Errorf(cmd.Repeats, "%v", err)
	}
	values[cmd.Repeats] = Value{strconv.FormatInt(s.Repeats*int64(each), 10)}
	return values, nil
}

// locate returns a value with each input's place on this computer.
func (s *Definition) locate(p *point, v Value) []string {
	located := slices.Clone(v)
	for i, spec := range v {
		if in := s.Inputs[spec]; in != nil {
			located[i] = in.location
			p.inputs[in.location] = in
		} else {
			p.named[spec] = true
		}
	}
	return located
}

// identify returns a value with each input's name and content.
func (s *Definition) identify(v Value) string {
	names := slices.Clone(v)
	for i, spec := range v {
		if in := s.Inputs[spec]; in != nil {
			names[i] = in.Name
		}
	}
	return strings.Join(names, ",")
}

// resolveKeep finds the files that the sweep asks to keep, by their names, stems or extensions.
func (s *Definition) resolveKeep(p *point) error {
	for _, wanted := range s.Keep {
		word := strings.TrimSuffix(input.Fold(wanted), "s")
		word = cmp.Or(map[string]string{"picture": "png", "animation": "gif"}[word], word)
		i := slices.IndexFunc(p.jobs.Keeps, func(name string) bool {
			stem, extension, _ := strings.Cut(name, ".")
			return word == name || word == strings.TrimSuffix(stem, "s") || word == extension
		})
		if i < 0 && len(p.jobs.Keeps) == 0 {
			return s.keepAt.Errorf("these jobs have no files to keep; remove this line")
		} else if i < 0 {
			return s.keepAt.Errorf("%s", input.Unknown("file to keep", wanted, p.jobs.Keeps))
		}
		p.keep = append(p.keep, p.jobs.Keeps[i])
	}
	slices.Sort(p.keep)
	if len(p.keep) > 0 {
		p.keep = slices.Compact(p.keep)
		p.keySettings["keep"] = strings.Join(p.keep, ",")
	}
	return nil
}

// locateError moves a complaint about a flag to its line in the file, and says at which point it arose.
func (s *Definition) locateError(err error, given, swept []Axis) error {
	bad, ok := errors.AsType[*input.Error](err)
	if !ok || s.path == "" || bad.Place.Source == s.path {
		return err
	}
	place, message := input.Place{Source: s.path}, strings.TrimPrefix(err.Error(), "--")
	name, isFlag := strings.CutPrefix(bad.Place.Source, "--")
	if isFlag && name == s.command().Repeats && s.Repeats > 0 {
		place = s.repeatsAt
	}
	for _, a := range given {
		mentioned := s.command().namesFiles(a.Name) && slices.ContainsFunc(a.Values[0], func(spec string) bool { return strings.Contains(message, spec) })
		if isFlag && a.Name == name || !isFlag && mentioned && place.Line == 0 {
			place = a.place
		}
	}
	if len(swept) > 0 {
		message += "\nThis is at " + describe(swept) + "."
	}
	return place.Errorf("%s", message)
}

func describe(swept []Axis) string {
	parts := make([]string, len(swept))
	for i, a := range swept {
		parts[i] = a.Name + " = " + input.Line(strings.Join(a.Values[0], ","))
	}
	return strings.Join(parts, ", ")
}

// Metadata plans the first point of a sweep that has a seed, and returns what would be stored for its tally.
// It finds the same mistakes in that point as [Begin], and touches no database.
func (s *Definition) Metadata(ctx context.Context, rt experiment.Runtime) ([]byte, error) {
	p, err := s.plan(ctx, rt, 0, nil)
	if err != nil {
		return nil, err
	}
	return report.Marshal(p.jobs.Metadata)
}
