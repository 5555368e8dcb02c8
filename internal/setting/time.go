package setting

import (
	"math"
	"strings"
	"time"

	"github.com/agon/agon/internal/input"
)

// Forever is the upper bound of a time that has none.
const Forever time.Duration = math.MaxInt64

// Time is a time from least to most. A negative variable has no value yet.
func Time(v *time.Duration, name string, least, most time.Duration, help string) *Setting {
	return New(v, name, "TIME", help, func(text string) (time.Duration, error) { return ParseTime(text, least, most) }, func(d time.Duration) string {
		if d < 0 {
			return ""
		}
		return d.String()
	})
}

// ParseTime reads a time from least to most, such as 500ms, 1.5 s or 1H 30M.
func ParseTime(text string, least, most time.Duration) (time.Duration, error) {
	d, err := time.ParseDuration(strings.Join(strings.Fields(input.Fold(text)), ""))
	switch {
	case err != nil:
		return 0, input.Errorf("%s is not a time; write one with its unit, such as 500ms, 1.5s or 2m", input.Quote(text))
	case d < least:
		return 0, input.Errorf("%s is too short a time; the least is %v", input.Quote(text), least)
	case d > most:
		return 0, input.Errorf("%s is too long a time; the most is %v", input.Quote(text), most)
	}
	return d, nil
}
