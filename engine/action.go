package engine

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/random"
)

// An Action is a whole number, a name, or a list of those, such as a bid for each good.
// It is immutable. The zero Action is the number 0.
type Action struct {
	_      [0]func() // forbids ==, which would compare lists by address
	number int
	name   string
	parts  *[]Action // a pointer, so that an action fits in registers
}

// Number returns the action that is a whole number.
func Number(n int) Action { return Action{number: n} }

// Name returns the action with a name, which must not be empty.
func Name(name string) Action { return Action{name: name} }

// List returns the action that is a list of others.
func List(parts ...Action) Action { return Action{parts: new(append([]Action{}, parts...))} }

// Number returns the action's number, or 0 if it is not one.
func (a Action) Number() int { return a.number }

// Name returns the action's name, or "" if it is not one.
func (a Action) Name() string { return a.name }

// Parts returns a copy of the action's parts, or nil if it is not a list.
func (a Action) Parts() []Action {
	if a.parts == nil {
		return nil
	}
	return slices.Clone(*a.parts)
}

// Equal reports whether two actions are the same.
func (a Action) Equal(b Action) bool {
	if a.parts != nil && b.parts != nil {
		return slices.EqualFunc(*a.parts, *b.parts, Action.Equal)
	}
	return a.number == b.number && a.name == b.name && a.parts == b.parts
}

// value returns the action as a list, a string or an int.
func (a Action) value() any {
	switch {
	case a.parts != nil:
		return *a.parts
	case a.name != "":
		return a.name
	}
	return a.number
}

// String writes the action for a person. It quotes a name that could be taken for a number, or is unfit to print.
func (a Action) String() string {
	_, err := strconv.Atoi(a.name)
	if a.name != "" && (err == nil || input.CheckName(a.name) != nil) {
		return input.Quote(a.name)
	}
	return fmt.Sprint(a.value())
}

// MarshalJSON writes a number, a string or an array.
func (a Action) MarshalJSON() ([]byte, error) { return json.Marshal(a.value()) }

// Actions is a set of legal actions. It is described and not listed, so three bids of 0 to 100 cost no more
// than one. It is immutable, so a game may make one once for all its states. The zero Actions is empty.
type Actions struct {
	low    int // the first number of a Range
	count  int
	listed *[]Action  // from OneOf
	parts  *[]Actions // from Lists
}

// Range returns the whole numbers from low to high inclusive, up to [math.MaxInt] of them.
func Range(low, high int) Actions {
	if high < low {
		return Actions{}
	}
	return Actions{low: low, count: 1 + int(min(uint(high-low), math.MaxInt-1))}
}

// OneOf returns the set of these actions, in this order.
func OneOf(actions ...Action) Actions {
	return Actions{listed: new(slices.Clone(actions)), count: len(actions)}
}

// Names returns the set of the actions with these names, in this order.
func Names(names ...string) Actions {
	var actions []Action
	for _, name := range names {
		actions = append(actions, Name(name))
	}
	return OneOf(actions...)
}

// Lists returns the set of the lists that take one action from each of these sets.
func Lists(parts ...Actions) Actions { return Actions{parts: new(append([]Actions{}, parts...))} }

// Parts returns the sets that were given to [Lists], or nil for any other set.
func (s Actions) Parts() []Actions {
	if s.parts == nil {
		return nil
	}
	return slices.Clone(*s.parts)
}

// Empty reports whether the set has no action at all.
func (s Actions) Empty() bool {
	if s.parts != nil {
		return slices.ContainsFunc(*s.parts, Actions.Empty)
	}
	return s.count == 0
}

// Len returns how many actions [Actions.At] numbers. That is all of them, but none
// of a set from [Lists], which may be too large to count: number its parts instead.
func (s Actions) Len() int { return s.count }

// At returns the action with an index from 0 to Len-1. It panics for any other index.
func (s Actions) At(i int) Action {
	switch {
	case i < 0 || i >= s.count:
		panic("engine: no action has the index " + strconv.Itoa(i))
	case s.listed != nil:
		return (*s.listed)[i]
	}
	return Number(s.low + i)
}

// Index is the inverse of [Actions.At]. It returns -1 for an action that has no index.
func (s Actions) Index(a Action) int {
	switch {
	case s.listed != nil:
		return slices.IndexFunc(*s.listed, a.Equal)
	case a.name == "" && a.parts == nil && uint(a.number-s.low) < uint(s.count):
		return a.number - s.low
	}
	return -1
}

// Contains reports whether an action is in the set.
func (s Actions) Contains(a Action) bool {
	if s.parts != nil {
		return a.parts != nil && slices.EqualFunc(*s.parts, *a.parts, Actions.Contains)
	}
	return s.Index(a) >= 0
}

// Random returns one of the actions, each as likely as any other. It panics if the set is empty.
func (s Actions) Random(stream *random.Stream) Action {
	if s.parts == nil {
		return s.At(stream.IntN(s.count))
	}
	parts := make([]Action, len(*s.parts))
	for i, part := range *s.parts {
		parts[i] = part.Random(stream)
	}
	return Action{parts: &parts}
}

// String describes the set, as in "0 to 100" or "fold or call".
func (s Actions) String() string {
	switch {
	case s.parts != nil:
		return fmt.Sprintf("a list of %q", *s.parts)
	case s.count == 0:
		return "nothing"
	case s.listed == nil:
		return fmt.Sprintf("%d to %d", s.low, s.low+s.count-1)
	}
	var words []string
	for _, a := range *s.listed {
		words = append(words, a.String())
	}
	return input.List(words, "or")
}
