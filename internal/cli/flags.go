package cli

import (
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/shell"
)

const maxThreads = 4096

func addFlags(cmd *cobra.Command, settings ...*setting.Setting) {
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

func threadsSetting(v *int) *setting.Setting {
	return setting.Int(v, "threads", 0, maxThreads, "threads to use, which never changes the result (default: one for each CPU)")
}

func threadsOrAll(n int) int {
	if n == 0 {
		return runtime.GOMAXPROCS(0)
	}
	return n
}

// commandLine returns the command that gives the same result.
func commandLine(path string, args []string, settings []*setting.Setting) string {
	var flags []string
	for _, s := range settings {
		switch value := s.String(); {
		case s.Incidental || s.Minor && !s.Given || value == "":
		case s.Kind == setting.BoolKind:
			flags = append(flags, strings.TrimSuffix("--"+s.Name+"="+value, "=true"))
		default:
			flags = append(flags, "--"+s.Name, value)
		}
	}
	return shell.Line(path, args, flags)
}

// completeNames offers names, and files if none of them fits.
func completeNames(names func(position int) []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		return slices.DeleteFunc(names(len(args)), func(name string) bool { return !strings.HasPrefix(name, typed) }), cobra.ShellCompDirectiveDefault
	}
}
