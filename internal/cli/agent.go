package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/family"
	"github.com/agon/agon/internal/proc/scaffold"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/tournament"
)

func (a *app) newAgentCommand() *cobra.Command {
	families := tournament.Families(family.Formats())
	language, familyName := "", families[0]
	cmd := &cobra.Command{
		Use: "new DIR --lang LANGUAGE", Short: "Write a working agent to start from", Args: cmdutil.Arity(1, 1),
		Long:    "Write a short working agent into a new folder, with a copy of its kit. The\nfolder is then an agent for any command, and a project for an IDE.",
		Example: "  agon agent new my-agent --lang java\n  agon agent new my-player --lang python --family gather",
		RunE: func(cmd *cobra.Command, args []string) error {
			if language == "" {
				return setting.Errorf("lang", "say which language: java, python or go")
			}
			dir := args[0]
			self, _ := os.Executable() // without it, practice games look on the PATH
			mainFile, err := scaffold.New(dir, language, familyName, self)
			if err != nil {
				return err
			}
			// A folder must not be taken for a built-in of the same name, or for a flag.
			if a.Catalog.Agents.Has(dir) || a.Catalog.Players.Has(dir) || strings.HasPrefix(dir, "-") {
				dir = "." + string(filepath.Separator) + dir
			}
			chosen, _ := family.Find(familyName)
			next := fmt.Sprintf(chosen.Tournament.Terms().FirstGame, setting.ShellQuote(dir))
			_, err = fmt.Fprintf(a.Stdout, "Wrote a working agent. Its code is in %s\n\nTry it:\n  agon %s\n\nThen, as you change it:\n  agon agent check %s\n",
				filepath.Join(dir, mainFile), next, setting.ShellQuote(dir))
			return err
		},
	}
	cmdutil.AddFlags(cmd,
		setting.Choice(&language, "lang", []string{"java", "python", "go"}, "the language"),
		setting.Choice(&familyName, "family", families, "what it plays"))
	return cmd
}

func (a *app) checkCommand() *cobra.Command {
	c := tournament.NewCheck(family.Formats())
	return a.experimentCommand(&cobra.Command{
		Use: "check AGENT", Short: "Try an agent against itself and the built-ins", Args: cmdutil.Arity(1, 1),
		Long: `Play an agent against itself and the built-ins, in both roles or on awkward
boards. Report its scores, its move times, and whether the same seed repeats.
The first fault stops the check, with what the agent was sent and what it printed.`,
		Example: "  agon agent check my-agent\n  agon agent check TitForTat.java --game ipd",
	}, c, func(args []string) { c.Agent = args[0] })
}
