package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/random"
)

// A demoStep is an ordinary command, so that people can run it again and change it.
type demoStep struct {
	heading string
	line    string
	files   []string
}

func demoSteps() []demoStep {
	return []demoStep{
		{"Battle of the Sexes", "repeated tournament bos --noise 0.02 --repeats 100", []string{"bos.csv"}},
		{"Battle of the Sexes, with Bob's moods", "repeated tournament bos-moods --noise 0.02 --repeats 50", []string{"bos-moods.csv"}},
		{"Cooperators survive on a lattice", "spatial run --size 120 --steps 120 --burn-in 60", []string{"lattice.png", "lattice.gif", "lattice.csv"}},
		{"One defector makes a kaleidoscope", "spatial run --init kaleidoscope --edges fixed --steps 217", []string{"kaleidoscope.png", "kaleidoscope.gif"}},
		{"Gather: which players find each other soonest?", "gather tournament random handshake hunter --n 5 --l 20 --w 20 --games 1000", []string{"gather.csv"}},
		{"One game of five hunters", "gather play hunter --n 5 --l 20 --w 20", []string{"trails.png"}},
	}
}

const demoExperiment, demoReport = "temptation", "report.html"

// demoSource has no seed, so that every demo writes the same file.
const demoSource = `title: How much temptation can cooperators bear?
family: spatial
repeats: 30
settings: {size: 60, steps: 100, burn-in: 50, palette: colorblind}
sweep:
  b: {from: 1.05, to: 2.05, step: 0.1}
  neighbors: [moore, von-neumann]
keep: [lattice.png, series]
`

// checkDemo refuses a folder in which any of the demo's files would destroy work.
func (a *app) checkDemo(folder string) error {
	names := []string{demoReport, demoExperiment + ".db"}
	for _, step := range demoSteps() {
		names = append(names, step.files...)
	}
	for _, name := range names {
		if err := a.Guard.Check(filepath.Join(folder, name)); err != nil {
			return err
		}
	}
	return a.Guard.CheckCopy(filepath.Join(folder, demoExperiment+".yaml"), []byte(demoSource))
}

// saveDemoExperiment returns the file's path. A database that an earlier demo left keeps its jobs, which have another seed.
func (a *app) saveDemoExperiment(folder string) (string, error) {
	f, err := a.Guard.Create(filepath.Join(folder, demoExperiment+".yaml"))
	if err != nil {
		return "", err
	}
	f.WriteString(demoSource) // Commit reports any failure
	if strings.HasPrefix(f.Path, "-") {
		return "." + string(filepath.Separator) + f.Path, f.Commit()
	}
	return f.Path, f.Commit()
}

func (a *app) demoCommand() *cobra.Command {
	var seed random.Seed
	var threads int
	folder := "agon-demo"
	cmd := &cobra.Command{
		Use: "demo", Short: "Play all three families of games, and draw pictures and a report", Args: cmdutil.Arity(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := a.checkDemo(folder); err != nil {
				return err
			}
			if err := os.MkdirAll(folder, 0o777); err != nil {
				return setting.Errorf("out", "cannot make the folder %s (%v); name another", input.Quote(folder), err)
			}
			fmt.Fprintf(a.Stderr, "To repeat: %s --seed %v\n", cmd.CommandPath(), seed)
			var files []string
			play := func(step demoStep, words ...string) error {
				fmt.Fprintf(a.Stdout, "== %s ==\n\n", step.heading)
				words = append(words, "--seed", seed.String(), "--threads", strconv.Itoa(threads))
				for _, file := range step.files {
					words = append(words, "--out", filepath.Join(folder, file))
					files = append(files, file)
				}
				// A command keeps the values of its flags, so each step gets new ones.
				root := cmdutil.Group(cmd.Root().Name(), "", a.repeatedCommand(), a.spatialCommand(), a.gatherCommand(), a.runCommand())
				root.SetArgs(words)
				root.SilenceErrors, root.SilenceUsage = true, true
				defer fmt.Fprintln(a.Stdout)
				return root.ExecuteContext(cmd.Context())
			}
			for _, step := range demoSteps() {
				if err := play(step, strings.Fields(step.line)...); err != nil {
					return err
				}
			}
			file, err := a.saveDemoExperiment(folder)
			if err != nil {
				return err
			}
			last := demoStep{heading: "An experiment: how much temptation can cooperators bear?", files: []string{demoReport}}
			if err := play(last, "run", file); err != nil {
				return err
			}
			files = append(files, demoExperiment+".yaml", demoExperiment+".db")
			slices.Sort(files)
			fmt.Fprintf(a.Stdout, "The pictures and tables are in the folder %s:\n  %s\n", folder, strings.Join(files, "\n  "))
			fmt.Fprintf(a.Stdout, "\nOpen %s in a browser.\n", filepath.Join(folder, demoReport))
			return nil
		},
	}
	cmdutil.AddFlags(cmd, setting.Text(&folder, "out", "DIR", "the folder for pictures and tables"), setting.Seed(&seed), cmdutil.ThreadsSetting(&threads))
	return cmd
}
