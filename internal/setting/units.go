package setting

import (
	"math"
	"math/big"
	"strings"
	"time"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
)

// Forever is the upper bound of a time that has none.
const Forever time.Duration = math.MaxInt64

// Time returns a setting for a time from least to most. A negative variable has no value yet.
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

// Bytes reads 0, or a size in K, M, G or T, with or without B or iB, all as powers of 1024.
func Bytes(text string) (bytes int64, ok bool) {
	number := strings.TrimRight(input.Fold(text), "kmgtib ")
	shift, known := map[string]uint{"k": 10, "m": 20, "g": 30, "t": 40}[strings.Trim(strings.TrimPrefix(input.Fold(text), number), "ib ")]
	r, err := num.Parse(number)
	if err != nil || r.Sign() == 0 {
		return 0, err == nil
	}
	if size := num.Float(r.Mul(r, big.NewRat(1<<shift, 1))); known && size >= 1 && size <= 1<<56 {
		return int64(size), true
	}
	return 0, false
}
