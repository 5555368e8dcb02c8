package toolchain

import (
	"runtime"
	"strings"
	"unicode"

	"github.com/agon/agon/internal/input"
)

// splitWords splits a command at spaces outside quotes. No shell is involved, so
// nothing is expanded. A backslash protects a space, quote or backslash that
// follows it, except on Windows, where it separates folders.
func splitWords(command string) ([]string, error) {
	var words []string
	var word strings.Builder
	var quote rune
	runes, inWord := []rune(command), false
	for i := 0; i < len(runes); i++ {
		switch r := runes[i]; {
		case r == '\\' && quote != '\'' && runtime.GOOS != "windows" && i+1 < len(runes) && strings.ContainsRune(` "'\`, runes[i+1]):
			i++
			word.WriteRune(runes[i])
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote == 0 && unicode.IsSpace(r):
			if inWord {
				words = append(words, word.String())
			}
			word.Reset()
			inWord = false
			continue
		default:
			word.WriteRune(r)
		}
		inWord = true
	}
	if inWord {
		words = append(words, word.String())
	}
	switch {
	case quote != 0:
		return nil, input.Errorf("a %c is never closed; close it", quote)
	case len(words) == 0 || words[0] == "":
		return nil, input.Errorf(`there is no command; write one as in "exec:node agent.js"`)
	}
	return words, nil
}
