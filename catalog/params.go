package catalog

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
)

// Params holds the parameters that a user gave after a name. Each method
// declares one and returns its value. A value that is absent or wrong gives the
// default, and [List.Get] then reports what was wrong.
type Params struct {
	names, values   []string
	asked, defaults []string // as in "rate" and "rate=1"
	err             error
}

func parseParams(text string) *Params {
	p := &Params{}
	if strings.TrimSpace(text) == "" {
		return p
	}
	for part := range strings.SplitSeq(text, ",") {
		name, value, ok := strings.Cut(part, "=")
		switch last := len(p.values) - 1; {
		case !ok && last >= 0: // "rate=1,5" is one bad number, and is reported as such
			p.values[last] += "," + part
		case !ok:
			p.fail(input.Errorf("%s has no name; write parameters as name=value, with commas between them", input.Quote(part)))
		case input.Find(p.names, name) >= 0:
			p.fail(input.Errorf("the parameter %s is given twice; keep one", input.Quote(name)))
		default:
			p.names, p.values = append(p.names, name), append(p.values, value)
		}
		if p.err != nil || len(p.names) > 100 {
			break
		}
	}
	return p
}

func (p *Params) fail(err error) { p.err = cmp.Or(p.err, err) }

func (p *Params) check() error {
	for _, name := range p.names {
		if len(p.asked) == 0 {
			return input.Errorf("it takes no parameters; remove the colon and what follows")
		}
		if input.Find(p.asked, name) < 0 {
			return input.Errorf("%s", input.Unknown("parameter", name, p.asked))
		}
	}
	return p.err
}

func param[T any](p *Params, name string, fallback T, shown string, parse func(string) (T, error)) T {
	if !slices.Contains(p.asked, name) {
		p.asked, p.defaults = append(p.asked, name), append(p.defaults, name+"="+shown)
	}
	i := input.Find(p.names, name)
	if i < 0 {
		return fallback
	}
	value, err := parse(p.values[i])
	if err != nil {
		p.fail(input.Errorf("%s: %v", name, err))
		return fallback
	}
	return value
}

// Number returns a parameter that is any number, exactly.
func (p *Params) Number(name string, fallback *big.Rat) *big.Rat {
	return param(p, name, fallback, num.String(fallback), num.Parse)
}

// Float returns a parameter that is any number, to the nearest float64.
func (p *Params) Float(name string, fallback float64) float64 {
	return param(p, name, fallback, strconv.FormatFloat(fallback, 'g', -1, 64), func(text string) (float64, error) {
		r, err := num.Parse(text)
		if err != nil {
			return 0, err
		}
		return num.Float(r), nil
	})
}

// Int returns a parameter that is a whole number from least to most.
func (p *Params) Int(name string, fallback, least, most int) int {
	return param(p, name, fallback, strconv.Itoa(fallback), func(text string) (int, error) { return num.ParseInt(text, least, most) })
}

// Choice returns a parameter that is one of some words: the fallback, or one of the others.
func (p *Params) Choice(name, fallback string, others ...string) string {
	words := append([]string{fallback}, others...)
	return param(p, name, fallback, fallback, func(text string) (string, error) { return input.Choose("value", text, words) })
}

// Text returns a parameter that is any text, without the spaces around it. It may hold commas.
func (p *Params) Text(name, fallback string) string {
	return param(p, name, fallback, fallback, func(text string) (string, error) { return strings.TrimSpace(text), nil })
}
