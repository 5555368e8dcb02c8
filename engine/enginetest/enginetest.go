// Package enginetest checks that a game keeps the promises of package engine.
//
// [Check] serves any game, and [Compare] holds one equal to a faster way of playing it.
// Both play with the seeds from 0 up, so they give the same answer in every run.
package enginetest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"runtime/debug"
	"slices"

	"github.com/agon/agon/engine"
	"github.com/agon/agon/fault"
	"github.com/agon/agon/random"
)

// maxSteps is where a game is taken to be endless.
const maxSteps = 100_000

// Check plays a game at random so many times, and returns the first broken promise. A game must:
//   - end within 100,000 steps, with returns in the range of its [engine.Info];
//   - offer each acting seat an action, and accept every one that it offers;
//   - repeat itself for the same seed, however often it is looked at;
//   - refuse an illegal action or the wrong number of them, and stay as it was;
//   - show observations that are plain data, and share no memory with the state or another seat.
func Check(g engine.Game, games int) error {
	for n := range uint64(games) {
		want, err := trial{}.play(g, random.NewSeed(n))
		if err != nil {
			return fmt.Errorf("seed %d: %w", n, err)
		}
		for _, t := range []trial{
			{name: "playing it again"},
			{name: "looking at it twice", lookTwice: true},
			{name: "offering it wrong actions", wrongActions: true},
			{name: "writing to its observations and past actions", erase: true},
		} {
			got, err := t.play(g, random.NewSeed(n))
			if err == nil && got != want {
				err = errors.New("the game went differently")
			}
			if err != nil {
				return fmt.Errorf("seed %d, on %s: %w", n, t.name, err)
			}
		}
	}
	return nil
}

// Compare plays a game so many times, with [engine.Play] between fresh agents and
// with a fast path, and returns the first difference in returns, steps or faults.
func Compare(g engine.Game, games int, agents func() []engine.Agent, fast func(random.Seed) (engine.Result, error)) error {
	describe := func(r engine.Result) string {
		var faults []*fault.Error
		for _, f := range r.Faults {
			faults = append(faults, f.Brief()) // the stack traces differ
		}
		text, _ := json.Marshal(engine.Result{Returns: r.Returns, Steps: r.Steps, Faults: faults})
		return string(text)
	}
	for n := range uint64(games) {
		got, err := engine.Play(context.Background(), g, agents(), engine.Setup{Seed: random.NewSeed(n)})
		want, fastErr := fast(random.NewSeed(n))
		if err := errors.Join(err, fastErr); err != nil {
			return fmt.Errorf("seed %d: %w", n, err)
		}
		if describe(got) != describe(want) {
			return fmt.Errorf("seed %d: the engine gives %s, and the fast path %s", n, describe(got), describe(want))
		}
	}
	return nil
}

// A trial is one way to play a game at random. No trial may change how the game goes.
type trial struct {
	name                           string
	lookTwice, wrongActions, erase bool
}

// play plays one game, and returns a digest of all that the state showed.
func (t trial) play(g engine.Game, seed random.Seed) (digest string, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v\n%s", value, debug.Stack())
		}
	}()
	info, shown, choices := g.Info(), sha256.New(), seed.Derive("choices").Stream()
	s, err := g.NewState(seed.Stream())
	if err != nil {
		return "", err
	}
	for range maxSteps + 1 {
		if err := t.look(shown, s, info); err != nil {
			return "", err
		}
		if t.lookTwice {
			t.look(io.Discard, s, info) // the digest shows any harm
		}
		acting, actions := s.Acting(), []engine.Action{}
		for _, seat := range acting {
			actions = append(actions, s.Legal(seat).Random(choices))
		}
		if t.wrongActions {
			for _, wrong := range wrongActions(s, actions) {
				if s.Apply(wrong) == nil {
					return "", fmt.Errorf("it accepted %v from the seats %v", wrong, acting)
				}
			}
		}
		if len(actions) == 0 {
			return string(shown.Sum(nil)), checkRange(s, info)
		}
		if err := s.Apply(actions); err != nil {
			return "", fmt.Errorf("it refused the legal actions %v: %w", actions, err)
		}
		if t.erase {
			clear(actions) // as the next step of engine.Play overwrites them
		}
	}
	return "", fmt.Errorf("it did not end in %d steps", maxSteps)
}

// look writes all that a state shows to w, and checks its form.
func (t trial) look(w io.Writer, s engine.State, info engine.Info) error {
	acting := s.Acting()
	for i, seat := range acting {
		if seat < 0 || seat >= info.Seats || i > 0 && seat <= acting[i-1] {
			return fmt.Errorf("the acting seats are %v, and must rise within 0 to %d", acting, info.Seats-1)
		}
		if s.Legal(seat).Empty() {
			return fmt.Errorf("seat %d is to act, but has no legal action", seat)
		}
		fmt.Fprintln(w, seat, s.Legal(seat))
	}
	returns := s.Returns()
	if len(returns) != info.Seats || slices.Contains(returns, nil) {
		return fmt.Errorf("the returns are %v, and must always have a number for each of %d seats", returns, info.Seats)
	}
	fmt.Fprintln(w, returns)
	return t.observe(w, s, info.Seats)
}

// observe writes every seat's observation to w. It takes them all before it uses any, as [engine.Play] does.
func (t trial) observe(w io.Writer, s engine.State, seats int) error {
	observations, texts := make([]engine.Observation, seats), make([][]byte, seats)
	for seat := range seats {
		observations[seat] = s.Observe(seat)
		text, err := json.Marshal(observations[seat])
		if err != nil {
			return fmt.Errorf("an observation is not plain data: %w", err)
		}
		texts[seat] = text
		w.Write(text)
	}
	for seat, o := range observations {
		if now, _ := json.Marshal(o); !slices.Equal(now, texts[seat]) {
			return fmt.Errorf("the observation of seat %d shares memory with another seat's", seat)
		}
		if t.erase {
			if err := erase(reflect.ValueOf(o)); err != nil {
				return err
			}
		}
	}
	return nil
}

// erase zeroes all of a value that an agent could write to. It refuses a field that JSON leaves
// out, which a Go agent could read and no other, unless the field's struct writes its own JSON.
func erase(v reflect.Value) (err error) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		err = erase(v.Elem())
	case reflect.Slice, reflect.Array, reflect.Map:
		for _, item := range v.Seq2() {
			err = cmp.Or(err, erase(item))
		}
		if v.Kind() == reflect.Map {
			v.Clear()
		}
	case reflect.Struct:
		methods := reflect.PointerTo(v.Type())
		writesItself := methods.Implements(reflect.TypeFor[json.Marshaler]()) || methods.Implements(reflect.TypeFor[encoding.TextMarshaler]())
		for field, value := range v.Fields() {
			if (field.IsExported() || field.Anonymous) && field.Tag.Get("json") != "-" {
				err = cmp.Or(err, erase(value))
			} else if !writesItself {
				return fmt.Errorf("an observation is not plain data: JSON leaves out %v.%s", v.Type(), field.Name)
			}
		}
	}
	if v.CanSet() {
		v.SetZero()
	}
	return err
}

// wrongActions returns some ways to spoil a step's legal actions. Once the game is over, even the empty list is wrong.
func wrongActions(s engine.State, actions []engine.Action) [][]engine.Action {
	wrong := [][]engine.Action{actions[:max(0, len(actions)-1)], append(slices.Clone(actions), engine.Number(0))}
	for i, seat := range s.Acting() {
		legal := s.Legal(seat)
		for _, a := range []engine.Action{engine.Name("no such action"), engine.Number(-1), engine.Number(actions[i].Number() + legal.Len()), engine.List()} {
			if !legal.Contains(a) {
				wrong = append(wrong, slices.Replace(slices.Clone(actions), i, i+1, a))
			}
		}
	}
	return wrong
}

// checkRange checks the returns of a game that is over against its bounds.
func checkRange(s engine.State, info engine.Info) error {
	if info.Lowest == nil || info.Highest == nil {
		if _, ok := s.(engine.Forfeiter); !ok {
			return errors.New("its returns have no bounds, and its state is no Forfeiter")
		}
		return nil
	}
	for _, r := range s.Returns() {
		if r.Cmp(info.Lowest) < 0 || r.Cmp(info.Highest) > 0 {
			return fmt.Errorf("the returns are %v, and must be from %v to %v", s.Returns(), info.Lowest, info.Highest)
		}
	}
	return nil
}
