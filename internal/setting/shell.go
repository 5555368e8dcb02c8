package setting

import (
	"runtime"
	"slices"
	"strings"
)

// CommandLine returns a command with its arguments and flags.
func CommandLine(command string, args, flags []string) string {
	words := slices.Concat(args, flags)
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") }) {
		words = slices.Concat(flags, []string{"--"}, args)
	}
	for i, word := range words {
		words[i] = ShellQuote(word)
	}
	return strings.Join(slices.Insert(words, 0, command), " ")
}

// ShellQuote quotes a word, if it needs it, for the shells of this system.
func ShellQuote(word string) string {
	safe, windows := "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:=+", runtime.GOOS == "windows"
	switch {
	case word != "" && strings.Trim(word, safe) == "", windows && word != "" && strings.Trim(word, safe+`\`) == "":
		return word
	case windows:
		return `"` + strings.ReplaceAll(word, `"`, `""`) + `"`
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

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
