package fsutil

import (
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/agon/agon/internal/input"
)

// tokenShape matches what crypto/rand.Text returns.
var tokenShape = regexp.MustCompile(`\b[A-Z2-7]{26}\b`)

// holdsTokens knows a file of tokens in any format, also after a spreadsheet has saved it again.
func holdsTokens(path string) bool {
	if !hasContent(path) {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	const enough = 64 << 10 // the first token is in the first row
	start, _ := io.ReadAll(io.LimitReader(f, enough))
	text, _ := input.Decode(path, start)
	// A row of a lattice, as Cs and Ds or as digits, can have a token's shape.
	for _, word := range tokenShape.FindAllString(text, -1) {
		if strings.Trim(word, "CD234567") != "" {
			return true
		}
	}
	return false
}
