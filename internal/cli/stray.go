package cli

import (
	"net"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/setting"
)

func isURL(arg string) bool { return strings.Contains(arg, "://") }

// strayAdvice guesses which flag was meant by a command line that has more than its most arguments.
func strayAdvice(cmd *cobra.Command, args []string, most int) string {
	const quote = "quote a value that holds spaces"
	stray, has := args[most], func(flag string) bool { return cmd.Flags().Lookup(flag) != nil }
	is := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(stray) }
	meant := func(flag string) string {
		return "did you mean --" + flag + " " + setting.ShellQuote(input.Line(stray)) + "?"
	}
	_, _, notAddress := net.SplitHostPort(stray)
	switch f := cmd.Flags().Lookup(stray); {
	case f != nil && f.NoOptDefVal != "":
		return "did you mean --" + stray + "?"
	case has("url") && slices.ContainsFunc(args, isURL):
		return "the server's address goes after --url"
	case has("addr") && notAddress == nil:
		return meant("addr")
	case has("round") && most == 0 && is(`^(\d+|practice)$`):
		return meant("round")
	case has("class") && has("out") && is(`\.(csv|json|txt)$`):
		return meant("out")
	case has("competition") && is(`^[a-z0-9-]+$`) && most == 0:
		return meant("competition")
	case has("competition") && is(`^[a-z0-9-]+$`):
		return "a competition goes after --competition; " + quote
	}
	return quote
}
