package setting

import (
	"math/big"
	"strings"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
)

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
