package cli

import (
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/setting"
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

// completeNames offers names, and files if none of them fits.
func completeNames(names func(position int) []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		return slices.DeleteFunc(names(len(args)), func(name string) bool { return !strings.HasPrefix(name, typed) }), cobra.ShellCompDirectiveDefault
	}
}
