// Package setting defines each setting once: its name, help, default, and how
// it is read from text and written back. Front ends only pass text to it.
package setting

import (
	"encoding"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/random"
)

// A Setting is one flag, key or form field. It is bound to a variable, whose value at that time is the default.
type Setting struct {
	Name, Help string
	// Kind names the form of the value in help, as in "N".
	Kind    string
	Choices []string
	// Incidental says that the setting never changes a result.
	Incidental bool
	// Minor says that the setting is worth mentioning only if it was given.
	Minor bool
	// Given reports whether Set has been called.
	Given bool
	// HasDefault, if not nil, says whether the default holds beside the other settings.
	// Where it does not, to give that value is not the same as to leave it out.
	HasDefault func() bool

	set  func(string) error
	text func() string
}

// New returns a setting for a variable of any type. Text that show leaves
// empty means that the setting has no value.
func New[T any](v *T, name, kind, help string, parse func(string) (T, error), show func(T) string) *Setting {
	return &Setting{
		Name: name, Kind: kind, Help: help,
		text: func() string { return show(*v) },
		set: func(text string) error {
			value, err := parse(text)
			if err == nil {
				*v = value
			}
			return err
		},
	}
}

// Set reads a value. Its errors name the setting's flag.
func (s *Setting) Set(text string) error {
	if err := s.set(text); err != nil {
		return Errorf(s.Name, "%v", err)
	}
	s.Given = true
	return nil
}

// String returns the value as Set would read it, or "" if there is none.
func (s *Setting) String() string { return s.text() }

// Type completes the interface of a command-line flag.
func (s *Setting) Type() string { return s.Kind }

// AsIncidental marks the setting as one that never changes a result.
func (s *Setting) AsIncidental() *Setting {
	s.Incidental = true
	return s
}

// AsMinor marks the setting as worth mentioning only if it was given.
func (s *Setting) AsMinor() *Setting {
	s.Minor = true
	return s
}

// DefaultOnlyIf gives the setting no default unless a condition holds,
// so that settings which are written out never contradict each other.
func (s *Setting) DefaultOnlyIf(holds func() bool) *Setting {
	text := s.text
	if usual := text(); !holds() && usual != "" && s.Kind != BoolKind && !strings.Contains(s.Help, "(default") {
		s.Help += " (default " + usual + ")"
	}
	s.HasDefault = holds
	s.text = func() string {
		if s.Given || holds() {
			return text()
		}
		return ""
	}
	return s
}

// Errorf returns bad input in the named setting.
func Errorf(name, format string, args ...any) error {
	return input.Place{Source: "--" + name}.Errorf(format, args...)
}

// Int returns a setting for a whole number from least to most. A variable outside that range has no value yet.
func Int(v *int, name string, least, most int, help string) *Setting {
	return New(v, name, "N", help, func(text string) (int, error) { return num.ParseInt(text, least, most) }, func(n int) string {
		if n < least {
			return ""
		}
		return strconv.Itoa(n)
	})
}

// Number returns a setting for an exact number that parse accepts.
func Number(v **big.Rat, name string, parse func(string) (*big.Rat, error), help string) *Setting {
	return New(v, name, "X", help, parse, func(r *big.Rat) string {
		if r == nil {
			return ""
		}
		return num.String(r)
	})
}

// Text returns a setting for any text.
func Text(v *string, name, kind, help string) *Setting {
	return New(v, name, kind, help, func(text string) (string, error) { return text, nil }, func(text string) string { return text })
}

// BoolKind is the Kind of a setting whose flag needs no value.
const BoolKind = "bool"

// Bool returns a setting for true or false.
func Bool(v *bool, name, help string) *Setting {
	return New(v, name, BoolKind, help, ParseBool, strconv.FormatBool)
}

// ParseBool reads true or false, or another usual word for either.
func ParseBool(text string) (bool, error) {
	switch input.Fold(text) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, input.Errorf("%s is neither true nor false; write one of those", input.Quote(text))
}

// Choice returns a setting for one of some words.
func Choice(v *string, name string, words []string, help string) *Setting {
	s := New(v, name, "WORD", help+": "+input.List(words, "or"),
		func(text string) (string, error) { return input.Choose("value", text, words) }, func(word string) string { return word })
	s.Choices = words
	return s
}

// An Enumeration is a pointer to a type with a few named values.
type Enumeration interface {
	encoding.TextUnmarshaler
	String() string
	Names() []string
}

// Enum returns a setting for one of an enumeration's values.
func Enum(v Enumeration, name, help string) *Setting {
	return &Setting{
		Name: name, Kind: "WORD", Help: help + ": " + input.List(v.Names(), "or"), Choices: v.Names(),
		text: v.String, set: func(text string) error { return v.UnmarshalText([]byte(text)) },
	}
}

// Seed returns a setting for a run's seed. Its default is fresh each time.
func Seed(v *random.Seed) *Setting {
	*v = random.ShortSeed()
	return New(v, "seed", "N", "the seed of all randomness, of up to 128 bits (default: a fresh one)", random.ParseSeed, random.Seed.String)
}

// Pick returns the settings that have these names, in their own order.
func Pick(settings []*Setting, names ...string) []*Setting {
	return slices.DeleteFunc(slices.Clone(settings), func(s *Setting) bool { return !slices.Contains(names, s.Name) })
}
