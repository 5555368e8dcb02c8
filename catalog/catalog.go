// Package catalog gives names to games, agents, players, patterns and update rules.
//
// A [Catalog] is a value, not a registry. To make a strategy of your own
// available to every command, add it to [Builtin]'s and pass that to agon.Main.
//
// Each kind of thing has a [List]. [List.Add] adds one, [List.AddFunc] adds one
// that has [Params], and [List.Get] builds what a user names.
package catalog

import (
	"slices"
	"strings"

	"github.com/agon/agon/game"
	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/repeated"
	"github.com/agon/agon/spatial"
)

// A Catalog holds everything that has a name. The zero Catalog is empty and ready to use.
type Catalog struct {
	Games    List[*game.Game]
	Agents   List[repeated.Strategy]
	Players  List[gather.Strategy]
	Patterns List[*spatial.Lattice]
	Rules    List[spatial.Rule]
}

// A List holds named things of one kind. Names ignore letter case, and hold no colon.
type List[T any] struct {
	items []item[T]
}

// An item is one thing in a list, not yet built.
type item[T any] struct {
	name, description, source string
	key                       string // the folded name
	build                     func(*Params) T
	version                   int // 0 until SetVersion is called
}

// An Entry describes one thing in a list.
type Entry struct {
	Name, Description string
	// Source says where the thing comes from, or is "".
	Source string
	// Defaults holds each parameter with its default, as in "rate=1".
	Defaults []string
}

// Add adds a thing, in place of any that has the same name.
func (l *List[T]) Add(name, description string, value T) {
	l.AddFunc(name, description, func(*Params) T { return value })
}

// AddFunc adds a thing with parameters, which users give as in
// "name:rate=2,feedback=own". build must ask for all of them on every call.
func (l *List[T]) AddFunc(name, description string, build func(*Params) T) {
	it := item[T]{name: name, description: description, key: input.Fold(name), build: build}
	if i := l.find(name); i >= 0 {
		l.items[i] = it
		return
	}
	l.items = append(slices.Clip(l.items), it)
}

// find returns the index of what spec names, with or without parameters, or -1.
func (l *List[T]) find(spec string) int {
	name, _, _ := strings.Cut(spec, ":")
	key := input.Fold(name)
	return slices.IndexFunc(l.items, func(it item[T]) bool { return it.key == key })
}

// cite gives a source to a thing that is in the list.
func (l *List[T]) cite(name, source string) { l.items[l.find(name)].source = source }

// Names returns the names, in the order in which they were added.
func (l *List[T]) Names() []string {
	names := make([]string, len(l.items))
	for i, it := range l.items {
		names[i] = it.name
	}
	return names
}

// Entries describes each thing, in the order of [List.Names].
func (l *List[T]) Entries() []Entry {
	entries := make([]Entry, len(l.items))
	for i, it := range l.items {
		var p Params
		it.build(&p)
		entries[i] = Entry{Name: it.name, Description: it.description, Source: it.source, Defaults: p.defaults}
	}
	return entries
}

// Has reports whether spec, a name with or without parameters, names something in the list.
func (l *List[T]) Has(spec string) bool { return l.find(spec) >= 0 }

// Get returns the thing that spec names, built with its parameters.
func (l *List[T]) Get(spec string) (T, error) {
	var none T
	name, arguments, _ := strings.Cut(spec, ":")
	i := l.find(name)
	if i < 0 {
		return none, input.Errorf("%s", input.Unknown("name", name, l.Names()))
	}
	p := parseParams(arguments)
	value := l.items[i].build(p)
	if err := p.check(); err != nil {
		return none, input.Place{Source: l.items[i].name}.Errorf("%v", err)
	}
	return value, nil
}

// SetVersion numbers the behaviour of an agent, a player or a rule that is in the list.
// Each starts at version 1. Raise it with any change that could alter a result: an
// experiment that resumes then sets aside the jobs of other versions, and plays them again.
// It panics if the list has no such name.
func (l *List[T]) SetVersion(name string, version int) {
	i := l.find(name)
	if i < 0 {
		panic("catalog: SetVersion of " + name + ", which has not been added")
	}
	l.items[i].version = version
}

// Version returns the version of what spec names, with or without parameters.
// It is 1 unless [List.SetVersion] has raised it.
func (l *List[T]) Version(spec string) int {
	i := l.find(spec)
	if i < 0 {
		return 1
	}
	return max(1, l.items[i].version)
}
