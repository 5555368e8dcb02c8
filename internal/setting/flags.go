package setting

import "strings"

// Flags returns the words of the flags that give the same result. show writes a value.
func Flags(settings []*Setting, show func(*Setting) string) (words []string) {
	for _, s := range settings {
		switch {
		case s.Incidental || s.Minor && !s.Given || s.String() == "":
		case s.Kind == BoolKind:
			words = append(words, strings.TrimSuffix("--"+s.Name+"="+s.String(), "=true"))
		default:
			words = append(words, "--"+s.Name, show(s))
		}
	}
	return words
}
