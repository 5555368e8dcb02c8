package sweep

import (
	"math/big"
	"strings"

	"github.com/agon/agon/internal/input/yamldoc"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
)

// itemsOf returns the items of a list. Anything else counts as a list of one.
func itemsOf(n yamldoc.Node) []yamldoc.Node {
	if items, err := n.List("values"); err == nil {
		return items
	}
	return []yamldoc.Node{n}
}

// parseValue reads one piece of text, or a list of them.
func parseValue(n yamldoc.Node) (v Value, err error) {
	for _, item := range itemsOf(n) {
		text, err := item.Text()
		if err != nil {
			return nil, err
		}
		if text != "" {
			v = append(v, text)
		}
	}
	return v, nil
}

// parseValues reads an axis: a range, or a list of values and ranges.
func parseValues(key, n yamldoc.Node, spell func(Value) string) (values []Value, err error) {
	seen := map[string]bool{}
	for _, item := range itemsOf(n) {
		more := make([]Value, 1)
		if item.IsMap() {
			more, err = parseRange(item)
		} else if more[0], err = parseValue(item); err == nil && len(more[0]) == 0 {
			err = key.Errorf("a value is missing here; write a list such as [1.5, 1.85], or a range such as {from: 1, to: 2, step: 0.1}")
		}
		if err != nil {
			return nil, err
		}
		for _, v := range more {
			// Ranges may overlap, so that a sweep can be made finer in one part.
			if same := spell(v); !seen[same] {
				seen[same] = true
				values = append(values, v)
			}
		}
		if len(values) > MaxPoints {
			return nil, key.Errorf("the sweep is past the limit of %d points; take fewer values", MaxPoints)
		}
	}
	if len(values) == 0 {
		return nil, key.Errorf("this list is empty; give it values, or remove the line")
	}
	return values, nil
}

// normalizer returns a function that writes equal values of a setting alike.
func normalizer(cmd command, name string) func(Value) string {
	for _, s := range cmd.settings() {
		if s.Name == name {
			return func(v Value) string {
				if s.Set(strings.Join(v, ",")) != nil {
					return v.canonical()
				}
				return Value{s.String()}.canonical()
			}
		}
	}
	return Value.canonical
}

func (v Value) canonical() string {
	text := strings.Join(v, "\n")
	if r, err := num.Parse(text); err == nil {
		return num.String(r)
	}
	return text
}

func parseRange(n yamldoc.Node) (values []Value, err error) {
	f, err := n.Fields("from", "to", "step")
	if err != nil {
		return nil, err
	}
	numbers := [3]*big.Rat{2: big.NewRat(1, 1)}
	for i, key := range []string{"from", "to", "step"} {
		if f[key].Exists() {
			if numbers[i], err = f[key].Number(); err != nil {
				return nil, err
			}
		} else if numbers[i] == nil || !numbers[0].IsInt() || !numbers[1].IsInt() {
			return nil, n.Errorf("%s is missing; a range looks like {from: 1, to: 2, step: 0.1}", key)
		}
	}
	from, to, step := numbers[0], numbers[1], numbers[2]
	if step.Sign() == 0 {
		return nil, f["step"].Errorf("a step of 0 never arrives; write one such as 0.1")
	}
	steps := new(big.Rat).Sub(to, from)
	steps.Quo(steps, step)
	switch {
	case steps.Sign() < 0:
		return nil, n.Errorf("steps of %s lead away from %s; swap from and to", num.String(step), num.String(to))
	case steps.Cmp(big.NewRat(MaxPoints, 1)) >= 0:
		return nil, n.Errorf("this range is past the limit of %d points; take a larger step", MaxPoints)
	}
	for range new(big.Int).Quo(steps.Num(), steps.Denom()).Int64() + 1 {
		values = append(values, Value{num.String(from)})
		from.Add(from, step)
	}
	return values, nil
}

// json returns a value as tables and programs should see it.
func (v Value) json(name string) any {
	text := strings.Join(v, ",")
	if r, err := num.Parse(text); err == nil && name != "seed" {
		return report.Number(r)
	}
	if text == "true" || text == "false" {
		return text == "true"
	}
	return text
}

// sweptObject returns the swept settings of a point.
func sweptObject(swept []Axis) (o report.Object) {
	for _, a := range swept {
		o = o.With(a.Name, a.Values[0].json(a.Name))
	}
	return o
}
