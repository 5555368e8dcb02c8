package machine

import (
	"math/big"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/yamldoc"
	"github.com/agon/agon/internal/num"
)

const (
	formatVersion = 1
	maxStates     = 100_000
)

// Load reads a machine file.
func Load(path string) (*Machine, error) {
	data, err := input.ReadFile(path, yamldoc.MaxSize)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse reads the contents of a machine file. The filename appears in errors,
// and names a machine that does not name itself.
func Parse(filename string, data []byte) (*Machine, error) {
	root, err := yamldoc.Parse(filename, data)
	if err != nil {
		return nil, err
	}
	if root.Has("payoffs") {
		return nil, root.Errorf("this is a game file, where an agent belongs; name the game first, then the agents")
	}
	f, err := root.Fields("name", "version", "description", "game", "start", "states", "row", "column")
	if err != nil {
		return nil, err
	}
	if err := f["version"].CheckVersion(formatVersion); err != nil {
		return nil, err
	}
	m := &Machine{name: input.Stem(filename), source: slices.Clone(data)}
	if f["name"].Exists() {
		if m.name, err = f["name"].Name(); err != nil {
			return nil, err
		}
	}
	if m.description, err = f["description"].Line(); err != nil {
		return nil, err
	}
	if m.game, err = f["game"].Line(); err != nil {
		return nil, err
	}
	if err := m.parseDiagrams(root, f); err != nil {
		return nil, err
	}
	return m, nil
}

func (m *Machine) parseDiagrams(root yamldoc.Node, f yamldoc.Fields) (err error) {
	if !f["row"].Exists() && !f["column"].Exists() {
		m.anyRole, err = parseDiagram(root, f)
		return err
	}
	for _, key := range []string{"start", "states"} {
		if f[key].Exists() {
			return f[key].Errorf("the file has a row: or column: section, so %s: belongs inside it; indent it, or remove the sections", key)
		}
	}
	for role := range m.byRole {
		section := f[game.Role(role).String()]
		if !section.Exists() {
			continue
		}
		own, err := section.Fields("start", "states")
		if err != nil {
			return err
		}
		if m.byRole[role], err = parseDiagram(section, own); err != nil {
			return err
		}
	}
	return nil
}

// A stateList finds states by name.
type stateList struct {
	names []string
	index map[string]int
}

func (l stateList) find(n yamldoc.Node) (int, error) {
	name, err := n.Name()
	if err != nil {
		return 0, err
	}
	i, ok := l.index[input.Fold(name)]
	if !ok {
		return 0, n.Errorf("%s", input.Unknown("state", name, l.names))
	}
	return i, nil
}

func parseDiagram(n yamldoc.Node, f yamldoc.Fields) (*diagram, error) {
	if !f["states"].Exists() {
		return nil, n.Errorf("the machine has no states; add states:, and under it each state's name with its play: and next:")
	}
	entries, err := f["states"].Entries("states by name")
	switch {
	case err != nil:
		return nil, err
	case len(entries) == 0:
		return nil, f["states"].Errorf("the machine has no states; add one")
	case len(entries) > maxStates:
		return nil, f["states"].Errorf("%d states are past the limit of %d", len(entries), maxStates)
	}
	var list stateList
	for _, e := range entries {
		list.names = append(list.names, e.Name)
	}
	list.index = input.Index(list.names)
	d := &diagram{place: n.Place(), states: make([]state, len(entries))}
	if f["start"].Exists() {
		if d.start, err = list.find(f["start"]); err != nil {
			return nil, err
		}
	} else if len(entries) > 1 {
		return nil, n.Errorf("the machine has no start state; add a line such as start: %s", list.names[0])
	}
	for i, e := range entries {
		if d.states[i], err = parseState(e, list); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func keyWord(e yamldoc.Entry) word { return word{e.Name, e.Key.Place()} }

func parseWord(n yamldoc.Node) (word, error) {
	text, err := n.Name()
	return word{text, n.Place()}, err
}

func parseState(e yamldoc.Entry, list stateList) (s state, err error) {
	s.name = keyWord(e)
	f, err := e.Value.Fields("play", "next")
	switch {
	case err != nil:
		return s, err
	case !f["play"].Exists():
		return s, e.Key.Errorf("the state %s has no action; add play: and an action's name", input.Quote(e.Name))
	case !f["next"].Exists():
		return s, e.Key.Errorf("the state %s has no transitions; add next: (next: %s stays in it)", input.Quote(e.Name), e.Name)
	}
	if s.choices, err = parsePlay(f["play"]); err != nil {
		return s, err
	}
	if s.rules, err = parseNext(f["next"], list); err == nil && len(s.rules) == 0 {
		err = f["next"].Errorf("next: is empty; name the state that follows")
	}
	return s, err
}

// mixOf returns the probabilities in {mix: ...}. A type may be called mix too,
// but is then one of several, or leads to an action.
func mixOf(n yamldoc.Node) (yamldoc.Node, bool) {
	entries, err := n.Entries("")
	if err == nil && len(entries) == 1 && input.Fold(entries[0].Name) == "mix" {
		return entries[0].Value, true
	}
	return yamldoc.Node{}, false
}

func parsePlay(n yamldoc.Node) ([]choice, error) {
	if _, isMix := mixOf(n); isMix || !n.IsMap() {
		c, err := parseChoice(n)
		return []choice{c}, err
	}
	entries, err := n.Entries("")
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		return nil, n.Errorf("play: is empty; name an action")
	}
	choices := make([]choice, len(entries))
	for i, e := range entries {
		if choices[i], err = parseChoice(e.Value); err != nil {
			return nil, err
		}
		choices[i].ownType = keyWord(e)
	}
	return choices, nil
}

func parseChoice(n yamldoc.Node) (c choice, err error) {
	mix, isMix := mixOf(n)
	if !isMix {
		if n.IsMap() || n.IsList() {
			return c, n.Expected("an action, or a mixed one such as {mix: {left: 1/3, right: 2/3}}")
		}
		action, err := parseWord(n)
		return choice{actions: []word{action}}, err
	}
	entries, err := mix.Entries("actions with their probabilities, such as {left: 1/3, right: 2/3}")
	if err != nil {
		return c, err
	}
	c.probabilities = make([]*big.Rat, len(entries))
	for i, e := range entries {
		if c.probabilities[i], err = e.Value.Probability(); err != nil {
			return c, err
		}
		c.actions = append(c.actions, keyWord(e))
	}
	return c, mix.Blame(num.CheckSum(c.probabilities))
}

func parseNext(n yamldoc.Node, list stateList) ([]rule, error) {
	switch {
	case n.IsList():
		items, _ := n.List("")
		rules := make([]rule, len(items))
		for i, item := range items {
			var err error
			if rules[i], err = parseRule(item, list); err != nil {
				return nil, err
			}
		}
		return rules, nil
	case n.IsMap():
		entries, err := n.Entries("")
		if err != nil {
			return nil, err
		}
		rules := make([]rule, len(entries))
		for i, e := range entries {
			rules[i].parts[fsm.OpponentAction] = keyWord(e)
			if rules[i].to, err = list.find(e.Value); err != nil {
				if n.Has("to") {
					err = n.Errorf("a rule belongs in a list; put a dash and a space before it, on a line of its own")
				}
				return nil, err
			}
		}
		return rules, nil
	}
	to, err := list.find(n)
	return []rule{{to: to}}, err
}

func parseRule(n yamldoc.Node, list stateList) (r rule, err error) {
	keys := []string{"me", "opponent", "my-type", "opponent-type", "type", "to"}
	f, err := n.Fields(keys...)
	if err != nil {
		return r, err
	}
	if entries, _ := n.Entries(""); len(entries) > len(f) {
		return r, n.Errorf("a key of this rule has no value; give it one, or leave it out to match anything")
	}
	for i, into := range []*word{&r.parts[0], &r.parts[1], &r.parts[2], &r.parts[3], &r.eitherType} {
		if value := f[keys[i]]; value.Exists() {
			if *into, err = parseWord(value); err != nil {
				return r, err
			}
		}
	}
	if !f["to"].Exists() {
		return r, n.Errorf("this rule leads nowhere; add to: and a state's name")
	}
	r.to, err = list.find(f["to"])
	return r, err
}
