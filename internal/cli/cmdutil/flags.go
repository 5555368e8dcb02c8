package cmdutil

import (
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/setting"
)

const maxThreads = 4096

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
	return setting.Int(v, "threads", 0, maxThreads, "threads to use, which never changes the result (default: one for each CPU)")
}

// ThreadsOrAll returns the number of CPUs in place of 0.
func ThreadsOrAll(n int) int {
	if n == 0 {
		return runtime.GOMAXPROCS(0)
	}
	return n
}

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
