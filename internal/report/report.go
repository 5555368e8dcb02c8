// Package report writes results as text, JSON and CSV.
package report

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/agon/agon/internal/num"
)

// A Report is one result in each of its forms.
type Report interface {
	// Text returns the blocks for a person to read.
	Text() []Table
	JSON() Object
	CSV() Table
}

// A Source is a report that is also a file for agon to read.
type Source interface {
	YAML() []byte
}

// ForExcel begins a report's CSV with a byte-order mark. Excel reads accents right only after one, but other programs may trip on it.
type ForExcel struct{ Report }

// The formats. Only a [Source] has YAML.
const (
	Text = "table"
	JSON = "json"
	CSV  = "csv"
	YAML = "yaml"
)

// Write writes a report in a format, until the context ends.
func Write(ctx context.Context, w io.Writer, r Report, format string) error {
	b := bufio.NewWriterSize(interruptible{ctx, w}, 1<<16)
	var err error
	switch stored, isStored := r.(Stored); {
	case isStored && format != CSV: // an earlier agon may have left formulas in it
		_, err = b.Write(stored[format])
	case format == JSON:
		err = jsonWithWarnings(r).write(b)
	case format == CSV:
		if _, marked := r.(ForExcel); marked {
			b.WriteString("\ufeff")
		}
		err = r.CSV().writeCSV(b)
	case format == YAML:
		_, err = b.Write(r.(Source).YAML())
	default:
		err = writeText(ctx, b, r.Text())
	}
	if err != nil {
		return err
	}
	return b.Flush()
}

// An interruptible is a writer that fails once its context has ended.
type interruptible struct {
	ctx context.Context
	io.Writer
}

func (w interruptible) Write(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.Writer.Write(p)
}

// Number writes r for a program to read: exactly if it is a decimal, else as
// the nearest float64.
func Number(r *big.Rat) json.Number {
	if r.IsInt() {
		return json.Number(r.Num().String())
	}
	if digits, ok := r.FloatPrec(); ok && digits <= 17 {
		return json.Number(r.FloatString(digits))
	}
	return json.Number(Float(num.Float(r)))
}

// Float writes the shortest text that reads back as f.
func Float(f float64) string {
	text, _ := json.Marshal(f)
	return string(text)
}

// Fixed writes f for a person to read, with this many decimals.
func Fixed(f float64, decimals int) string {
	text := strconv.FormatFloat(f, 'f', decimals, 64)
	if strings.Trim(text, "-0.") == "" {
		return strings.TrimPrefix(text, "-")
	}
	return text
}

// Count writes a number of things, as in "1 round" and "100 rounds".
func Count[N int | int64](n N, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return Int(n) + " " + thing
}

// Int writes a whole number.
func Int[N int | int64](n N) string { return strconv.FormatInt(int64(n), 10) }

// OrEmpty returns the cell for text that JSON may give as null.
func OrEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}

// Interval writes the two ends of an interval.
func Interval(ends [2]float64, decimals int) string {
	return Fixed(ends[0], decimals) + " to " + Fixed(ends[1], decimals)
}

// Score writes a score exactly if it is a decimal, and otherwise to a few figures.
func Score(r *big.Rat) string {
	if r.IsInt() {
		return r.Num().String()
	}
	if digits, ok := r.FloatPrec(); ok {
		return r.FloatString(digits)
	}
	if f := num.Float(r); f > -1 && f < 1 {
		return fmt.Sprintf("%.4g", f)
	}
	return r.FloatString(3)
}

// Grouped writes a count with its thousands apart.
func Grouped[N int | int64](n N) string {
	text := Int(n)
	for i := len(text) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// A Warner is a report that may have warnings. The command line prints them on
// standard error in every format, so its text need not repeat them.
type Warner interface {
	// Warnings returns sentences that read well after "warning: ".
	Warnings() []string
}

// warningsKey is where a report's JSON has its warnings, so that a stored report keeps them.
const warningsKey = "warnings"

// Warnings returns a report's warnings, if it has any.
func Warnings(r Report) []string {
	if w, ok := r.(Warner); ok {
		return w.Warnings()
	}
	return nil
}

// jsonWithWarnings adds no key to a report that has no warnings, or that lists them itself.
func jsonWithWarnings(r Report) Object {
	o, warnings := r.JSON(), Warnings(r)
	if len(warnings) == 0 || slices.ContainsFunc(o, func(f Field) bool { return f.Key == warningsKey }) {
		return o
	}
	return o.With(warningsKey, warnings)
}
