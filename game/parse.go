package game

import (
	"cmp"
	"fmt"
	"math/big"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/yamldoc"
)

const formatVersion = 1

// Load reads a game file, as [Parse] does.
func Load(path string) (*Game, error) {
	data, err := input.ReadFile(path, yamldoc.MaxSize)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse reads the contents of a game file: Gambit's strategic game format if it
// begins with the word NFG or its name ends in .nfg, and otherwise YAML. The
// filename appears in errors, and names a game that does not name itself.
func Parse(filename string, data []byte) (*Game, error) {
	if len(data) > yamldoc.MaxSize {
		return nil, input.TooLarge(filename, yamldoc.MaxSize)
	}
	text, err := input.Text(filename, data)
	if err != nil {
		return nil, err
	}
	if isGambit(filename, text) {
		return parseNFG(filename, text)
	}
	return parseYAML(filename, data)
}

func parseYAML(filename string, data []byte) (*Game, error) {
	root, err := yamldoc.Parse(filename, data)
	if err != nil {
		return nil, err
	}
	if root.Has("states") {
		return nil, root.Errorf("this is a machine file, where a game belongs; name the game first, then the agents")
	}
	f, err := root.Fields("name", "version", "description", "actions", "types", "row", "column", "payoffs")
	if err != nil {
		return nil, err
	}
	if err := f["version"].CheckVersion(formatVersion); err != nil {
		return nil, err
	}
	d := Definition{Name: input.Stem(filename)}
	if f["name"].Exists() {
		if d.Name, err = f["name"].Name(); err != nil {
			return nil, err
		}
	}
	if d.Description, err = f["description"].Line(); err != nil {
		return nil, err
	}
	if d.Row, err = parsePlayer(root, f, Row); err != nil {
		return nil, err
	}
	if d.Column, err = parsePlayer(root, f, Column); err != nil {
		return nil, err
	}
	if err := checkPlayers(d.Row, d.Column); err != nil {
		return nil, root.Blame(err)
	}
	if !f["payoffs"].Exists() {
		return nil, root.Errorf("the game has no payoffs; add payoffs: with a list of [row, column] pairs for each of the row's actions")
	}
	cells, err := parsePayoffs(f["payoffs"], axes(d.Row, d.Column), nil)
	if err != nil {
		return nil, err
	}
	layout := Game{players: [2]Player{d.Row, d.Column}}
	d.Payoffs = func(o Outcome) (row, column *big.Rat) {
		cell := cells[layout.Index(o)]
		return cell[Row], cell[Column]
	}
	g, err := New(d)
	return g, root.Blame(err)
}

// parsePlayer reads a role's section. Actions and types outside both sections belong to both.
func parsePlayer(root yamldoc.Node, shared yamldoc.Fields, r Role) (p Player, err error) {
	own := yamldoc.Fields{}
	if section := shared[r.String()]; section.Exists() {
		if own, err = section.Fields("actions", "name", "types"); err != nil {
			return p, err
		}
	}
	for _, key := range []string{"actions", "types"} {
		if own[key].Exists() && shared[key].Exists() {
			return p, own[key].Errorf("%s are already given for both players on line %d; keep one", key, shared[key].Place().Line)
		}
		own[key] = cmp.Or(own[key], shared[key])
	}
	if own["name"].Exists() {
		if p.Name, err = own["name"].Name(); err != nil {
			return p, err
		}
	}
	if !own["actions"].Exists() {
		return p, root.Errorf("the %v player has no actions; add actions: [first, second] for both players, or under %v:", r, r)
	}
	items, err := own["actions"].List("a list of actions, such as [left, right]")
	if err != nil {
		return p, err
	}
	for _, item := range items {
		name, err := item.Name()
		if err != nil {
			return p, err
		}
		p.Actions = append(p.Actions, name)
	}
	if err := p.check(); err != nil || !own["types"].Exists() {
		return p, own["actions"].Blame(err)
	}
	entries, err := own["types"].Entries("types with their probabilities, such as {good: 2/3, bad: 1/3}")
	if err != nil {
		return p, err
	}
	for _, e := range entries {
		probability, err := e.Value.Probability()
		if err != nil {
			return p, err
		}
		p.Types = append(p.Types, Type{e.Name, probability})
	}
	return p, own["types"].Blame(p.check())
}

// An axis is one level of the payoff table's nesting.
type axis struct {
	what  string
	names []string
	index map[string]int
	// listable says that the level may be a list in the declared order, as well as a map by name.
	listable bool
}

// axes returns the levels in the order of [Game.Index].
func axes(row, column Player) []axis {
	var levels []axis
	for _, a := range []axis{
		{what: "row type", names: row.TypeNames()},
		{what: "column type", names: column.TypeNames()},
		{what: "row action", names: row.Actions, listable: true},
		{what: "column action", names: column.Actions, listable: true},
	} {
		if len(a.names) > 0 {
			a.index = input.Index(a.names)
			levels = append(levels, a)
		}
	}
	return levels
}

func (a axis) items(n yamldoc.Node) ([]yamldoc.Node, error) {
	wanted := fmt.Sprintf("payoffs for each %s (%s)", a.what, input.List(a.names, "and"))
	if n.IsList() && a.listable {
		items, err := n.List(wanted)
		if err == nil && len(items) != len(a.names) {
			err = n.Errorf("expected %s, which makes %d, but found %d", wanted, len(a.names), len(items))
		}
		return items, err
	}
	entries, err := n.Entries(wanted + " by name")
	if err != nil {
		return nil, err
	}
	items := make([]yamldoc.Node, len(a.names))
	for _, e := range entries {
		i, ok := a.index[input.Fold(e.Name)]
		if !ok {
			return nil, e.Key.Errorf("%s", input.Unknown(a.what, e.Name, a.names))
		}
		items[i] = e.Value
	}
	for i, item := range items {
		if !item.Exists() {
			return nil, n.Errorf("the %s %s has no payoffs here; add them", a.what, input.Quote(a.names[i]))
		}
	}
	return items, nil
}

func parsePayoffs(n yamldoc.Node, levels []axis, cells [][2]*big.Rat) ([][2]*big.Rat, error) {
	if len(levels) == 0 {
		cell, err := parsePair(n)
		return append(cells, cell), err
	}
	items, err := levels[0].items(n)
	for i := 0; err == nil && i < len(items); i++ {
		cells, err = parsePayoffs(items[i], levels[1:], cells)
	}
	return cells, err
}

func parsePair(n yamldoc.Node) (cell [2]*big.Rat, err error) {
	const wanted = "a pair of payoffs, row's first, such as [7, 3]"
	items, err := n.List(wanted)
	if err != nil {
		return cell, err
	}
	switch {
	case len(items) < 2:
		return cell, n.Errorf("expected %s; write two numbers with a comma between them", wanted)
	case len(items) > 2:
		return cell, n.Errorf("expected %s, but found %d numbers; write decimals with a point", wanted, len(items))
	}
	for role, item := range items {
		if cell[role], err = item.Number(); err != nil {
			break
		}
	}
	return cell, err
}
