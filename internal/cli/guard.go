package cli

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/fsutil"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/repeated/machine"
)

// guardOutputs gives --force to every command that has --out, and makes the guard
// protect whatever the command's arguments and other flags name.
func (a *app) guardOutputs(cmd *cobra.Command) {
	for _, child := range cmd.Commands() {
		a.guardOutputs(child)
	}
	if cmd.Flags().Lookup("out") == nil {
		return
	}
	a.addForceFlag(cmd)
	cmd.PersistentPreRun = func(cmd *cobra.Command, args []string) {
		a.Protect(args...)
		cmd.Flags().Visit(a.protectFlag)
	}
}

func (a *app) protectFlag(f *pflag.Flag) {
	if slices.Contains([]string{"out", "extract", "db"}, f.Name) {
		return
	}
	values := append(setting.Split(f.Value.String()), f.Value.String())
	// A folder of results is often named after a setting's value, and only agents are folders.
	if f.Name != "agents" && f.Name != "among" {
		values = slices.DeleteFunc(values, fsutil.IsFolder)
	}
	a.Protect(values...)
}

func (a *app) addForceFlag(cmd *cobra.Command) {
	cmdutil.AddFlags(cmd, setting.Bool(&a.Guard.Force, "force", "let an output replace an input, a file of tokens or a file that was edited"))
}

// protectGameOf guards the game that a machine's file names beside itself.
func (a *app) protectGameOf(m *machine.Machine, spec string) {
	if m.Game() == "" || a.Catalog.Games.Has(m.Game()) {
		return
	}
	beside := filepath.Join(filepath.Dir(spec), m.Game())
	a.Guard.Protect(m.Game(), beside, beside+".yaml", beside+".yml")
}

// databaseFiles returns a database's path, and those of the files that SQLite and its lock keep beside it.
func databaseFiles(path string) []string {
	return []string{path, path + "-wal", path + "-shm", path + "-journal", path + ".lock"}
}

// checkDatabase refuses a database to write that would take the place of work.
func checkDatabase(g *fsutil.Guard, path string) error {
	for _, file := range databaseFiles(path) {
		if err := g.Check(file); err != nil {
			return err
		}
	}
	return nil
}

// clearForDatabase removes a file that --force gave up, since no database opens over another kind of file.
func clearForDatabase(ctx context.Context, g fsutil.Guard, path string) error {
	if !g.Force {
		return nil
	}
	g.Force = false
	if g.Check(path) == nil {
		return nil
	}
	if r, err := sweep.OpenResults(ctx, path); err == nil {
		r.Close()
		return nil
	}
	return os.Remove(path)
}
