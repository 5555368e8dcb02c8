package yamldoc

import (
	"strconv"
	"strings"
	"unicode"
)

// Scalar writes text so that it reads back as itself, as a key or a value, between brackets too.
func Scalar(text string) string {
	plain := text != "" && text == strings.TrimSpace(text) && !strings.EqualFold(text, "null")
	for i, r := range text {
		plain = plain && (unicode.IsLetter(r) || i > 0 && (unicode.IsDigit(r) || strings.ContainsRune(" -_.'()/", r)))
	}
	if plain {
		return text
	}
	return strconv.Quote(text) // Go's escapes are among YAML's
}
