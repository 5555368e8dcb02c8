package lab

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/experiment"
	spatialfamily "github.com/agon/agon/internal/family/spatial"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/jsonapi"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/spatial"
)

// Values are settings as text, by their flags' names. In JSON they may also be numbers or booleans.
type Values map[string]string

// UnmarshalJSON keeps a number's own digits, since settings are exact.
func (v *Values) UnmarshalJSON(data []byte) error {
	var raw map[string]json.RawMessage
	if err := json.Unmarshal(data, &raw); err != nil {
		return err
	}
	*v = Values{}
	for name, value := range raw {
		var text string
		if json.Unmarshal(value, &text) != nil {
			text = string(value)
		}
		(*v)[name] = text
	}
	return nil
}

// A Form is the one way in which a request's text reaches an experiment. It
// lets through only the names in its library, and its errors name their field.
type Form struct {
	// Library is the request's own copy, to which it may add what it brought as text.
	*Library

	settings []*setting.Setting
	// shown maps what an experiment was given to what a command must say.
	shown  map[string]string
	limits map[string]int

	mu    sync.Mutex
	notes []string
}

// Form returns a form for one run.
func (l *Library) Form() *Form {
	own := *l // It shares the catalogue's lists, which is safe because adding a new name to a list copies it.
	own.files = maps.Clone(l.files)
	return &Form{Library: &own, shown: map[string]string{}, limits: map[string]int{}}
}

// Limit holds a count to less than the command line allows. Call it before [Form.Set], whose errors then quote this limit.
func (f *Form) Limit(name string, limit int) { f.limits[name] = limit }

func checkCount(text string, limit int) error {
	if n, err := num.Parse(text); err == nil && n.Cmp(big.NewRat(int64(limit), 1)) > 0 {
		return jsonapi.TooMuch("", "%s is past the lab's limit of %d; ask for less, or use the command line", num.String(n), limit)
	}
	_, err := num.ParseInt(text, 1, limit)
	return err
}

// Set sets those of an experiment's settings that are allowed, and refuses any other. A blank value leaves the default.
func (f *Form) Set(settings []*setting.Setting, values Values, allowed ...string) error {
	f.settings = settings
	for _, name := range slices.Sorted(maps.Keys(values)) {
		i := slices.IndexFunc(settings, func(s *setting.Setting) bool { return s.Name == name })
		if i < 0 || !slices.Contains(allowed, name) {
			return jsonapi.InField(name, input.Errorf("%s", input.Unknown("setting", name, allowed)))
		}
		text := strings.TrimSpace(values[name])
		if text == "" {
			continue
		}
		text, err := f.checkValue(settings[i], text)
		if err == nil {
			err = settings[i].Set(text)
		}
		if err != nil {
			return jsonapi.InField(name, err)
		}
	}
	return nil
}

// checkValue goes by the kind of a value, and refuses a kind that it does not know, which could be a path.
func (f *Form) checkValue(s *setting.Setting, text string) (string, error) {
	if limit, ok := f.limits[s.Name]; ok {
		return text, checkCount(text, limit)
	}
	switch s.Kind {
	case "N", "X", "WORD", setting.BoolKind, "CELLS", "X,Y", "X,Y,...", "WORD,...", "N|WxH", "R,S,T,P", "RULE", "STRATEGY", "SHARES":
		return text, nil
	case "GAME":
		return resolve(f, gameKind, &f.Catalog.Games, text, spatialfamily.SpatialGames())
	case "START":
		return resolve(f, patternKind, &f.Catalog.Patterns, text, plainStarts())
	case "PATTERN":
		return resolve(f, patternKind, &f.Catalog.Patterns, text, nil)
	case "GRAPH":
		name, _, _ := strings.Cut(text, ":")
		_, err := input.Choose("graph", name, spatial.GraphKind(0).Names())
		return text, err
	case "A,B,...":
		specs, err := f.Agents(s.Name, setting.Split(text)...)
		list := joinSpecs(specs)
		f.shown[list] = joinSpecs(f.show(specs))
		return list, err
	}
	return "", fmt.Errorf("a request may not set --%s", s.Name)
}

// joinSpecs writes a list that can be cut only where it was joined.
func joinSpecs(specs []string) string {
	if strings.ContainsAny(strings.Join(specs, ""), ",=") {
		return strings.Join(specs, ";") + ";"
	}
	return strings.Join(specs, ",")
}

// resolve accepts a name in the list, with any parameters, or one of some other words.
func resolve[T any](f *Form, kind string, list *catalog.List[T], spec string, others []string) (string, error) {
	name, _, _ := strings.Cut(spec, ":")
	switch i := input.Find(others, spec); {
	case i >= 0:
		return others[i], nil
	case !list.Has(spec):
		return "", input.Errorf("%s", input.Unknown(kind, name, append(list.Names(), others...)))
	case strings.ContainsAny(spec, "*;"): // which would be taken for a wildcard, or for the end of the name
		return "", input.Errorf("%s holds a * or a semicolon; leave it out", input.Quote(spec))
	}
	if file, ok := f.files[entry{kind, input.Fold(name)}]; ok {
		f.shown[spec] = file
	}
	_, err := list.Get(spec)
	return spec, err
}

// Game returns the argument for the game that a field names.
func (f *Form) Game(field, name string) (string, error) {
	spec, err := resolve(f, gameKind, &f.Catalog.Games, name, nil)
	return spec, jsonapi.InField(field, err)
}

// Agents returns the arguments for the agents that a field names.
func (f *Form) Agents(field string, names ...string) ([]string, error) {
	return entrants(f, field, agentKind, &f.Catalog.Agents, names)
}

// Players returns the arguments for the gather players that a field names.
func (f *Form) Players(field string, names ...string) ([]string, error) {
	return entrants(f, field, playerKind, &f.Catalog.Players, names)
}

func entrants[T any](f *Form, field, kind string, list *catalog.List[T], names []string) (specs []string, err error) {
	const limit = 1000
	if len(names) > limit {
		return nil, jsonapi.TooMuch(field, "%d names are past the limit of %d", len(names), limit)
	}
	for _, name := range names {
		spec, err := resolve(f, kind, list, name, f.programs)
		if err != nil {
			return nil, jsonapi.InField(field, err)
		}
		if slices.Contains(f.programs, spec) {
			spec = f.files[entry{programKind, input.Fold(spec)}]
		}
		specs = append(specs, spec)
	}
	return specs, nil
}

func (f *Form) show(words []string) []string {
	shown := slices.Clone(words)
	for i, word := range words {
		if other, ok := f.shown[word]; ok {
			shown[i] = other
		}
	}
	return shown
}

// Command returns the command, as in "agon gather play", that gives the same result. Call it after the run.
func (f *Form) Command(command string, arguments ...string) string {
	flags := setting.Flags(f.settings, func(s *setting.Setting) string {
		if file, ok := f.shown[s.String()]; ok && slices.Contains([]string{"GAME", "START", "PATTERN", "A,B,..."}, s.Kind) {
			return file
		}
		return s.String()
	})
	return setting.CommandLine(command, f.show(arguments), flags)
}

// Runtime returns where to run the experiment. It leaves half of the CPUs to the browser.
func (f *Form) Runtime() experiment.Runtime {
	return experiment.Runtime{Catalog: &f.Catalog, System: f.System, Threads: max(1, runtime.GOMAXPROCS(0)/2), Monitor: noteCollector{form: f}}
}

// Notes returns the run's first warnings and remarks. It is never nil.
func (f *Form) Notes() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return append([]string{}, f.notes...)
}

// A noteCollector is a monitor that keeps a run's notes in its form.
type noteCollector struct {
	experiment.Silent
	form *Form
}

func (n noteCollector) Note(text string) {
	const limit = 50
	n.form.mu.Lock()
	defer n.form.mu.Unlock()
	if len(n.form.notes) < limit {
		n.form.notes = append(n.form.notes, text)
	}
}
