// Package shell writes commands for people to paste.
package shell

import (
	"runtime"
	"slices"
	"strings"
)

// Line returns a command with its arguments and flags.
func Line(command string, args, flags []string) string {
	words := slices.Concat(args, flags)
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") }) {
		words = slices.Concat(flags, []string{"--"}, args)
	}
	for i, word := range words {
		words[i] = Quote(word)
	}
	return strings.Join(slices.Insert(words, 0, command), " ")
}

// Quote quotes a word, if it needs it, for the shells of this system.
func Quote(word string) string {
	safe, windows := "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:=+", runtime.GOOS == "windows"
	switch {
	case word != "" && strings.Trim(word, safe) == "", windows && word != "" && strings.Trim(word, safe+`\`) == "":
		return word
	case windows:
		return `"` + strings.ReplaceAll(word, `"`, `""`) + `"`
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
