package yamldoc

import (
	"errors"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
)

// A Node is a value in a file. The zero Node is a value that is absent.
type Node struct {
	source string
	node   *yaml.Node
}

func (n Node) child(c *yaml.Node) Node {
	if c.Kind == yaml.AliasNode {
		c = c.Alias
	}
	return Node{n.source, c}
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }

// Exists reports whether the value is present.
func (n Node) Exists() bool { return n.node != nil }

// IsMap reports whether the value has keys.
func (n Node) IsMap() bool { return n.Exists() && n.node.Kind == yaml.MappingNode }

// IsList reports whether the value is a list.
func (n Node) IsList() bool { return n.Exists() && n.node.Kind == yaml.SequenceNode }

// Place returns where the value starts.
func (n Node) Place() input.Place {
	if !n.Exists() {
		return input.Place{}
	}
	return input.Place{Source: n.source, Line: n.node.Line, Column: n.node.Column}
}

// Errorf returns bad input at the value's place.
func (n Node) Errorf(format string, args ...any) error { return n.Place().Errorf(format, args...) }

// Blame gives the value's place to bad input that has none. It passes nil through.
func (n Node) Blame(err error) error {
	if e, ok := errors.AsType[*input.Error](err); ok && e.Place == (input.Place{}) {
		return n.Errorf("%s", e.Message)
	}
	return err
}

// Expected complains that the value is not what belongs here.
func (n Node) Expected(what string) error {
	switch {
	case !n.Exists() || isNull(n.node):
		return n.Errorf("expected %s, but found nothing", what)
	case n.IsMap():
		return n.Errorf("expected %s, but found keys and values", what)
	case n.IsList():
		return n.Errorf("expected %s, but found a list", what)
	case strings.Contains(n.node.Value, ":"):
		return n.Errorf("expected %s, but found %s; put a space after the colon", what, input.Quote(n.node.Value))
	}
	return n.Errorf("expected %s, but found %s", what, input.Quote(n.node.Value))
}

// Text returns a single value as it was written, or "" for one that is absent.
func (n Node) Text() (string, error) {
	if !n.Exists() {
		return "", nil
	}
	if n.node.Kind != yaml.ScalarNode {
		return "", n.Expected("a single value")
	}
	return strings.TrimSpace(n.node.Value), nil
}

// Line returns text on one line, or "" for a value that is absent.
func (n Node) Line() (string, error) {
	text, err := n.Text()
	return input.Line(text), err
}

// Name returns a value that is fit to be a name.
func (n Node) Name() (string, error) {
	text, err := n.Text()
	if err != nil || text == "" {
		return "", n.Expected("a name")
	}
	return text, n.Blame(input.CheckName(text))
}

// Number returns a number exactly.
func (n Node) Number() (*big.Rat, error) { return n.number(num.Parse) }

// Probability returns a number from 0 to 1.
func (n Node) Probability() (*big.Rat, error) { return n.number(num.ParseProbability) }

func (n Node) number(parse func(string) (*big.Rat, error)) (*big.Rat, error) {
	text, err := n.Text()
	if err != nil || text == "" {
		return nil, n.Expected("a number")
	}
	r, err := parse(text)
	return r, n.Blame(err)
}

// List returns the items of a list. what describes it, for the error.
func (n Node) List(what string) ([]Node, error) {
	if !n.IsList() {
		return nil, n.Expected(what)
	}
	items := make([]Node, len(n.node.Content))
	for i, c := range n.node.Content {
		items[i] = n.child(c)
	}
	return items, nil
}

// An Entry is one key of a map, and its value.
type Entry struct {
	Name       string
	Key, Value Node
}

// Entries returns a map's entries in order, merges (<<) last. Keys that differ
// only in letter case are the same key. what describes the map, for the error.
func (n Node) Entries(what string) ([]Entry, error) {
	if !n.IsMap() {
		return nil, n.Expected(what)
	}
	var entries []Entry
	var merges []Node
	lines := map[string]int{}
	for pair := range slices.Chunk(n.node.Content, 2) {
		key, value := n.child(pair[0]), n.child(pair[1])
		if key.node.ShortTag() == "!!merge" {
			if items, err := value.List(""); err == nil {
				merges = append(merges, items...)
			} else {
				merges = append(merges, value)
			}
			continue
		}
		name, err := key.Name()
		if err != nil {
			return nil, err
		}
		if err := n.checkBareKey(name, key, value); err != nil {
			return nil, err
		}
		if line, seen := lines[input.Fold(name)]; seen {
			return nil, key.Errorf("%s is already given on line %d; keep one", input.Quote(name), line)
		}
		lines[input.Fold(name)] = key.node.Line
		entries = append(entries, Entry{name, key, value})
	}
	for _, merge := range merges {
		merged, err := merge.Entries(what)
		if err != nil {
			return nil, err
		}
		for _, e := range merged {
			if _, seen := lines[input.Fold(e.Name)]; !seen {
				lines[input.Fold(e.Name)] = e.Key.node.Line
				entries = append(entries, e)
			}
		}
	}
	return entries, nil
}

// checkBareKey explains the two typing mistakes that leave a key between braces with no value.
func (n Node) checkBareKey(name string, key, value Node) error {
	switch {
	case n.node.Style&yaml.FlowStyle == 0 || !isNull(value.node):
		return nil
	case strings.Trim(name, "0123456789") == "":
		return key.Errorf("%s stands alone after a comma; write decimals with a point, as in 0.7", name)
	case strings.Contains(name, ":"):
		return key.Errorf("%s has no value; put a space after the colon", input.Quote(name))
	}
	return nil
}

// Fields holds the values of a map whose keys are fixed.
type Fields map[string]Node

// Fields returns a map's values by their known keys, and refuses any other
// key. A key with nothing after it counts as absent.
func (n Node) Fields(known ...string) (Fields, error) {
	entries, err := n.Entries("keys such as " + known[0] + ":")
	if err != nil {
		return nil, err
	}
	fields := make(Fields, len(entries))
	for _, e := range entries {
		key := input.Fold(e.Name)
		if !slices.Contains(known, key) {
			return nil, e.Key.Errorf("%s", input.Unknown("key", e.Name, known))
		}
		if !isNull(e.Value.node) {
			fields[key] = e.Value
		}
	}
	return fields, nil
}

// Has reports whether the value is a map with this key, given in lower case.
func (n Node) Has(key string) bool { return n.Get(key).Exists() }

// Get returns the value of a key, given in lower case. It does not exist unless this is a map with that key.
func (n Node) Get(key string) Node {
	entries, _ := n.Entries("")
	for _, e := range entries {
		if input.Fold(e.Name) == key {
			return e.Value
		}
	}
	return Node{}
}

// CheckVersion refuses a file of a format later than newest. An absent version is 1.
func (n Node) CheckVersion(newest int) error {
	text, err := n.Text()
	if err != nil || text == "" {
		return err
	}
	version, err := num.ParseInt(text, 1, 1<<30)
	if err == nil && version > newest {
		return n.Errorf("the file has format version %d, and this agon reads up to %d; use a newer agon", version, newest)
	}
	return n.Blame(err)
}

// Scalar writes text so that it reads back as itself, as a key or a value, between brackets too.
func Scalar(text string) string {
	plain := text != "" && text == strings.TrimSpace(text) && !strings.EqualFold(text, "null")
	for i, r := range text {
		plain = plain && (unicode.IsLetter(r) || i > 0 && (unicode.IsDigit(r) || strings.ContainsRune(" -_.'()/", r)))
	}
	if plain {
		return text
	}
	return strconv.Quote(text) // Go's escapes are among YAML's
}
