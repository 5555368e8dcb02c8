package cmdutil

import (
	"cmp"
	"net"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/setting"
)

// Arity requires from least to most arguments, or any number from least if most is negative.
func Arity(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		usage := strings.TrimSuffix(cmd.UseLine(), " [flags]")
		switch {
		case len(args) < least:
			return input.Errorf("too few arguments; the form is: %s", usage)
		case most >= 0 && len(args) > most:
			return input.Errorf("%s is one argument too many; the form is: %s (%s)", input.Quote(args[most]), usage, extraArgumentAdvice(cmd, args, most))
		}
		return nil
	}
}

// Group returns a command that only holds others.
func Group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: name, Short: short, Args: cobra.ArbitraryArgs, DisableFlagsInUseLine: true,
		// The flags of a mistyped command must not hide the mistake itself.
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(cmd *cobra.Command, args []string) error {
			names := CommandNames(cmd)
			switch {
			case len(args) > 0:
				return input.Errorf("%s", input.Unknown("command", args[0], names))
			case cmd.HasParent():
				return input.Errorf("%s needs a command; use %s", cmd.CommandPath(), input.List(names, "or"))
			}
			return cmd.Help()
		},
	}
	cmd.AddCommand(commands...)
	return cmd
}

// CommandNames lists the commands that a group offers.
func CommandNames(parent *cobra.Command) (names []string) {
	for _, c := range parent.Commands() {
		if c.IsAvailableCommand() {
			names = append(names, c.Name())
		}
	}
	return names
}

// IsURL reports whether an argument has a scheme.
func IsURL(arg string) bool { return strings.Contains(arg, "://") }

// extraArgumentAdvice guesses which flag was meant by a command line that has more than its most arguments.
func extraArgumentAdvice(cmd *cobra.Command, args []string, most int) string {
	const quote = "quote a value that holds spaces"
	extra := args[most]
	has := func(flag string) bool { return cmd.Flags().Lookup(flag) != nil }
	is := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(extra) }
	meant := func(flag string) string {
		return "did you mean --" + flag + " " + setting.ShellQuote(input.Line(extra)) + "?"
	}
	_, _, notAddress := net.SplitHostPort(extra)
	switch f := cmd.Flags().Lookup(extra); {
	case f != nil && f.NoOptDefVal != "":
		return "did you mean --" + extra + "?"
	case has("url") && slices.ContainsFunc(args, IsURL):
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

// AddFlags gives a command a flag for each setting, in this order.
func AddFlags(cmd *cobra.Command, settings ...*setting.Setting) {
	cmd.Flags().SortFlags = false
	for _, s := range settings {
		f := cmd.Flags().VarPF(s, s.Name, "", s.Help)
		if strings.Contains(s.Help, "(default") {
			f.DefValue = ""
		}
		if s.Kind == setting.BoolKind {
			f.NoOptDefVal = "true"
		}
		if s.Choices != nil {
			cmd.RegisterFlagCompletionFunc(s.Name, cobra.FixedCompletions(s.Choices, cobra.ShellCompDirectiveNoFileComp))
		}
	}
}

// ThreadsSetting is --threads.
func ThreadsSetting(v *int) *setting.Setting {
	return setting.Int(v, "threads", 0, 4096, "threads to use, which never changes the result (default: one for each CPU)")
}

// ThreadsOrAll returns the number of CPUs in place of 0.
func ThreadsOrAll(n int) int { return cmp.Or(n, runtime.GOMAXPROCS(0)) }

// FromEnvironment sets *v from an environment variable, unless a flag has set it or the variable is empty.
func FromEnvironment[T comparable](v *T, variable string, parse func(string) (T, error)) (err error) {
	var unset T
	text := os.Getenv(variable)
	if *v != unset || text == "" {
		return nil
	}
	if *v, err = parse(text); err != nil {
		return input.Place{Source: variable}.Errorf("%v", err)
	}
	return nil
}
