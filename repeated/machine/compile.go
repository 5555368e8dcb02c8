package machine

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/input"
)

// maxEntries bounds each of a table's parts: choices, mixed actions and transitions.
const maxEntries = 1 << 25

const maxWarnings = 10

// A resolved is a diagram whose names have been looked up on one side of a game.
type resolved struct {
	*diagram
	side  game.Side
	names [fsm.Parts][]string
	index [fsm.Parts]map[string]int
	// found counts the names that fitted, to tell which role a wrong one was meant for.
	found    int
	looks    [fsm.Parts]bool
	patterns [][]fsm.Pattern // by state and rule
	mixes    int
}

// resolve checks every name. Its first result is never nil.
func resolve(d *diagram, side game.Side) (*resolved, error) {
	r := &resolved{diagram: d, side: side, names: fsm.Names(side), patterns: make([][]fsm.Pattern, len(d.states))}
	for part, names := range r.names {
		r.index[part] = input.Index(names)
	}
	for i, s := range d.states {
		for _, c := range s.choices {
			if err := r.checkChoice(c); err != nil {
				return r, err
			}
		}
		for _, rule := range s.rules {
			pattern, err := r.pattern(rule)
			if err != nil {
				return r, err
			}
			r.patterns[i] = append(r.patterns[i], pattern)
		}
	}
	return r, nil
}

func (r *resolved) lookup(part int, w word) (int, bool) {
	i, ok := r.index[part][input.Fold(w.text)]
	return i, ok
}

func (r *resolved) find(part int, w word) (int, error) {
	if i, ok := r.lookup(part, w); ok {
		r.found++
		return i, nil
	}
	g, role, what := r.side.Game(), r.side.Role(), "action"
	if part == fsm.OpponentAction || part == fsm.OpponentType {
		role = role.Other()
	}
	if part == fsm.OwnType || part == fsm.OpponentType {
		what = "type"
	}
	if len(r.names[part]) == 0 {
		return 0, w.place.Errorf("unknown type %s; the %v player of %s has no types", input.Quote(w.text), role, g.Name())
	}
	return 0, w.place.Errorf("in the game %s: %s", g.Name(), input.Unknown(what, w.text, r.names[part]))
}

func (r *resolved) checkChoice(c choice) error {
	if c.ownType.text != "" {
		if _, err := r.find(fsm.OwnType, c.ownType); err != nil {
			if _, isAction := r.lookup(fsm.OwnAction, c.ownType); isAction {
				return c.ownType.place.Errorf("%s is an action where a type belongs; write a mixed action as {mix: {%s: ..., ...}}",
					input.Quote(c.ownType.text), c.ownType.text)
			}
			return err
		}
	}
	if c.probabilities != nil {
		r.mixes++
	}
	for _, action := range c.actions {
		if _, err := r.find(fsm.OwnAction, action); err != nil {
			return err
		}
	}
	return nil
}

func (r *resolved) pattern(rule rule) (p fsm.Pattern, err error) {
	if w := rule.eitherType; w.text != "" {
		part, err := r.ownerOf(w)
		if err != nil {
			return p, err
		}
		if rule.parts[part].text != "" {
			return p, w.place.Errorf("this rule gives the same player's type twice; keep one")
		}
		rule.parts[part] = w
	}
	for part, w := range rule.parts {
		p[part] = fsm.Any
		if w.text != "" {
			if p[part], err = r.find(part, w); err != nil {
				return p, err
			}
			r.looks[part] = true
		}
	}
	return p, nil
}

// ownerOf says whose type a rule's plain "type" is.
func (r *resolved) ownerOf(w word) (part int, err error) {
	_, mine := r.lookup(fsm.OwnType, w)
	_, theirs := r.lookup(fsm.OpponentType, w)
	known := slices.Concat(r.names[fsm.OwnType], r.names[fsm.OpponentType])
	switch name := r.side.Game().Name(); {
	case mine && theirs:
		return 0, w.place.Errorf("both players of %s have the type %s; write my-type or opponent-type", name, input.Quote(w.text))
	case mine:
		return fsm.OwnType, nil
	case theirs:
		return fsm.OpponentType, nil
	case len(known) == 0:
		return 0, w.place.Errorf("unknown type %s; the game %s has no types, so play one that has", input.Quote(w.text), name)
	default:
		return 0, w.place.Errorf("in the game %s: %s", name, input.Unknown("type", w.text, known))
	}
}

func (r *resolved) tabulate() (*fsm.Table, error) {
	t := &fsm.Table{Side: r.side, Start: r.start, Sight: fsm.NewSight(r.side, r.looks)}
	states := int64(len(r.states))
	size := max(states*int64(t.Sight.Width()), states*int64(r.side.NumTypes()), int64(r.mixes)*int64(r.side.NumActions()))
	if size > maxEntries {
		return nil, r.place.Errorf("in the game %s this machine needs a table of %d entries, past the limit of %d", r.side.Game().Name(), size, maxEntries)
	}
	t.Next = make([]int32, 0, len(r.states)*t.Sight.Width())
	for i, s := range r.states {
		t.States = append(t.States, s.name.text)
		if err := r.addChoices(t, s); err != nil {
			return nil, err
		}
		if err := r.addTransitions(t, s, r.patterns[i]); err != nil {
			return nil, err
		}
	}
	r.warnOfUnreachable(t)
	return t, nil
}

func (r *resolved) addChoices(t *fsm.Table, s state) error {
	if s.choices[0].ownType.text == "" {
		t.Choices = append(t.Choices, slices.Repeat([]int32{r.choice(t, s.choices[0])}, r.side.NumTypes())...)
		return nil
	}
	entries, given := make([]int32, r.side.NumTypes()), make([]bool, r.side.NumTypes())
	for _, c := range s.choices {
		ownType, _ := r.lookup(fsm.OwnType, c.ownType)
		entries[ownType], given[ownType] = r.choice(t, c), true
	}
	if missing := slices.Index(given, false); missing >= 0 {
		return s.name.place.Errorf("the state %s has no action for the type %s; add one to its play:",
			input.Quote(s.name.text), input.Quote(r.names[fsm.OwnType][missing]))
	}
	t.Choices = append(t.Choices, entries...)
	return nil
}

func (r *resolved) choice(t *fsm.Table, c choice) int32 {
	if c.probabilities == nil {
		action, _ := r.lookup(fsm.OwnAction, c.actions[0])
		return int32(action)
	}
	probabilities := slices.Repeat([]*big.Rat{new(big.Rat)}, r.side.NumActions())
	for i, w := range c.actions {
		action, _ := r.lookup(fsm.OwnAction, w)
		probabilities[action] = c.probabilities[i]
	}
	return t.Choice(probabilities)
}

func (r *resolved) addTransitions(t *fsm.Table, s state, patterns []fsm.Pattern) error {
	const unset = -1
	next := slices.Repeat([]int32{unset}, t.Sight.Width())
	// Skipping repeats keeps the work in proportion to the table.
	seen := map[fsm.Pattern]bool{}
	idle := false
	for i, pattern := range patterns {
		applies := false
		if !seen[pattern] {
			seen[pattern] = true
			t.Sight.Each(pattern, func(observation int) {
				if next[observation] == unset {
					next[observation], applies = int32(s.rules[i].to), true
				}
			})
		}
		// A catch-all at the end is a good habit, even where nothing is left for it.
		isCatchAll := i == len(patterns)-1 && slices.Max(pattern[:]) == fsm.Any
		idle = idle || !applies && !isCatchAll
	}
	if idle && len(t.Notes) < maxWarnings {
		t.Notes = append(t.Notes, fmt.Sprintf("%v: warning: a rule of the state %s never applies, since earlier ones match first", s.name.place, input.Quote(s.name.text)))
	}
	if missing := slices.Index(next, unset); missing >= 0 {
		return s.name.place.Errorf("the state %s has no transition for the outcome {%s}; add one to its next:, or end a list of rules with - {to: STATE}",
			input.Quote(s.name.text), t.Sight.Describe(r.names, missing))
	}
	t.Next = append(t.Next, next...)
	return nil
}

func (r *resolved) warnOfUnreachable(t *fsm.Table) {
	var names []string
	var first input.Place
	for i, reached := range t.Reachable() {
		if !reached {
			names = append(names, input.Quote(t.States[i]))
			first = cmp.Or(first, r.states[i].name.place)
		}
	}
	switch {
	case len(names) == 1:
		t.Notes = append(t.Notes, fmt.Sprintf("%v: warning: the state %s is unreachable", first, names[0]))
	case len(names) > 1:
		t.Notes = append(t.Notes, fmt.Sprintf("%v: warning: the states %s are unreachable", first, input.List(names, "and")))
	}
}
