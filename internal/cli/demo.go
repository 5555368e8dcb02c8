package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/random"
)

// An act of the demo is an ordinary command, so that people can run it again and change it.
type act struct {
	heading string
	command func() *cobra.Command
	line    string
	files   []string
}

func (a *app) acts() []act {
	return []act{
		{"Battle of the Sexes", a.roundRobinCommand, "repeated tournament bos --noise 0.02 --repeats 100", []string{"bos.csv"}},
		{"Battle of the Sexes, with Bob's moods", a.roundRobinCommand, "repeated tournament bos-moods --noise 0.02 --repeats 50", []string{"bos-moods.csv"}},
		{"Cooperators survive on a lattice", a.latticeCommand, "spatial run --size 120 --steps 120 --burn-in 60", []string{"lattice.png", "lattice.gif", "lattice.csv"}},
		{"One defector makes a kaleidoscope", a.latticeCommand, "spatial run --init kaleidoscope --edges fixed --steps 217", []string{"kaleidoscope.png", "kaleidoscope.gif"}},
		{"Gather: which players find each other soonest?", a.teamsCommand, "gather tournament random handshake hunter --n 5 --l 20 --w 20 --games 1000", []string{"gather.csv"}},
		{"One game of five hunters", a.gatheringCommand, "gather play hunter --n 5 --l 20 --w 20", []string{"trails.png"}},
	}
}

func (a *app) demoCommand() *cobra.Command {
	var seed random.Seed
	folder, threads := "agon-demo", 0
	cmd := &cobra.Command{
		Use: "demo", Short: "Play all three families of games, and draw pictures", Args: arity(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := os.MkdirAll(folder, 0o777); err != nil {
				return setting.Errorf("out", "cannot make the folder %s (%v); name another", input.Quote(folder), err)
			}
			fmt.Fprintf(a.stderr, "To repeat: %s --seed %v\n", cmd.CommandPath(), seed)
			var files []string
			for _, act := range a.acts() {
				fmt.Fprintf(a.stdout, "== %s ==\n\n", act.heading)
				words := strings.Fields(act.line)
				root := group(cmd.Root().Name(), "", group(words[0], "", act.command()))
				words = append(words, "--seed", seed.String(), "--threads", strconv.Itoa(threads))
				for _, file := range act.files {
					words = append(words, "--out", filepath.Join(folder, file))
				}
				root.SetArgs(words)
				root.SilenceErrors, root.SilenceUsage = true, true
				if err := root.ExecuteContext(cmd.Context()); err != nil {
					return err
				}
				fmt.Fprintln(a.stdout)
				files = append(files, act.files...)
			}
			slices.Sort(files)
			fmt.Fprintf(a.stdout, "The pictures and tables are in the folder %s:\n  %s\n", folder, strings.Join(files, "\n  "))
			return nil
		},
	}
	addFlags(cmd, setting.Text(&folder, "out", "DIR", "the folder for pictures and tables"), setting.Seed(&seed), threadsSetting(&threads))
	return cmd
}
