package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/client"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/setting"
)

func (a *app) classCommand() *cobra.Command {
	cmd := group("class", "Host a class competition, from the roster to the grades",
		a.classInitCommand(), a.rosterCommand(), a.tokenCommand(), a.classServeCommand(), a.statusCommand(), a.leaderboardCommand(),
		a.gateCommand("close", "Take no more submissions"), a.gateCommand("open", "Take submissions again, even past the deadline"),
		a.roundCommand(), a.cancelCommand(), a.resumeCommand(), a.rejudgeCommand(), a.recheckCommand(),
		a.disqualifyCommand(), a.reinstateCommand(), a.verifyCommand(), a.gradesCommand(), a.backupCommand())
	cmd.Long = cmd.Short + `.

A class is a folder with a class.yaml. Run these commands there, or name it with
--class. They work whether or not agon class serve is running.`
	cmd.Example = `  agon class init
  agon class roster students.csv --out tokens.csv
  agon class serve --addr 0.0.0.0:8422
  agon class round --final
  agon class grades --out grades.csv`
	return cmd
}

func (a *app) classInitCommand() *cobra.Command {
	var presets []string
	cmd := &cobra.Command{
		Use: "init [FOLDER]", Short: "Write a class file to edit", Args: arity(0, 1),
		Example: `  agon class init
  agon class init spring --preset bos,bos-moods,gather`,
		RunE: func(_ *cobra.Command, args []string) error {
			text, err := classfile.Template(setting.Split(strings.Join(presets, ","))...)
			if err != nil {
				return err
			}
			folder := filepath.Clean(append(args, ".")[0])
			path := filepath.Join(folder, classfile.Name)
			if _, err := os.Lstat(path); err == nil {
				return input.Place{Source: path}.Errorf("this class file exists already; edit it, or name another folder")
			}
			if err := os.MkdirAll(folder, 0o777); err != nil {
				return input.FileError(folder, "write", err)
			}
			f, err := a.guard.Create(path)
			if err != nil {
				return err
			}
			f.Write(text) // Commit reports any failure
			if err := f.Commit(); err != nil {
				return err
			}
			fmt.Fprintf(a.stdout, "Wrote %s. Edit it, and then:\n", input.Line(path))
			if folder != "." {
				fmt.Fprintln(a.stdout, "  cd", setting.ShellQuote(folder))
			}
			fmt.Fprintln(a.stdout, "  agon class roster students.csv --out tokens.csv\n  agon class serve")
			return nil
		},
	}
	cmd.Flags().StringArrayVar(&presets, "preset", nil, "the competitions, as `NAME,...` from "+input.List(classfile.Presets(), "and")+" (default bos)")
	cmd.RegisterFlagCompletionFunc("preset", cobra.FixedCompletions(classfile.Presets(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func (a *app) backupCommand() *cobra.Command {
	var folder classFolder
	cmd := &cobra.Command{
		Use: "backup FOLDER", Short: "Copy the class to a new folder, also while it is served", Args: arity(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			from, err := folder.find()
			if err == nil {
				err = classroom.Backup(from, args[0])
			}
			if err == nil {
				fmt.Fprintf(a.stdout, "Copied the class to %s. Keep beside it any games, agents and jars that %s names.\n", input.Line(args[0]), classfile.Name)
			}
			return err
		},
	}
	addFlags(cmd, folder.setting())
	return cmd
}

// A classFolder is as the user named it, perhaps by its class file.
type classFolder string

func (f *classFolder) setting() *setting.Setting {
	return setting.Text((*string)(f), "class", "FOLDER", "the folder with "+classfile.Name+" (default: the current one)")
}

// find returns its absolute path.
func (f classFolder) find() (string, error) {
	folder := string(f)
	if filepath.Base(folder) == classfile.Name {
		folder = filepath.Dir(folder)
	}
	if _, err := os.Stat(filepath.Join(folder, classfile.Name)); errors.Is(err, fs.ErrNotExist) {
		return "", input.Errorf("there is no %s; go to the class's folder, name it with --class, or start one with agon class init", input.Line(filepath.Join(folder, classfile.Name)))
	} else if err != nil {
		return "", input.FileError(filepath.Join(folder, classfile.Name), "read", err)
	}
	return filepath.Abs(folder)
}

// A classCall is one of the instructor's commands at work.
type classCall struct {
	*app
	*client.Client
	ctx context.Context
	out *output
	// competition is as the flag gave it, until [classCall.choose].
	competition string
	// unserved says that this command has opened the class itself.
	unserved bool
}

// needs says what a command needs beside the class.
type needs struct {
	// competition is for one that is about a single competition, and play for one that waits for games.
	competition, play bool
	out               *output
}

// instruct makes a command call the class: on its server, or else in this process.
func (a *app) instruct(cmd *cobra.Command, n needs, run func(c *classCall, args []string) error) *cobra.Command {
	var folder classFolder
	var key keyFlags
	c := &classCall{app: a, out: n.out}
	if n.competition {
		addFlags(cmd, competitionSetting(&c.competition))
	}
	if n.out != nil {
		n.out.addFlags(cmd)
	}
	addFlags(cmd, folder.setting(), key.urlSetting("call a class on another machine, with the instructor's token"))
	addFlags(cmd, key.settings()...)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		switch {
		case key.address.URL == "" && key != keyFlags{}:
			return input.Errorf("--token, --tls-ca and --unsafe-no-tls are for a class on another machine; add its --url, or leave them out")
		case key.address.URL != "" && folder != "":
			return input.Errorf("--class and --url each name a class; keep one")
		}
		c.ctx = cmd.Context()
		if n.out != nil {
			c.protectClass(folder)
			defer n.out.discard()
			if _, _, err := n.out.open(c.ctx); err != nil {
				return err
			}
			for _, f := range n.out.files {
				f.SetMode(0o600) // every report of a class has tokens, grades or students' names
			}
		}
		if key.address.URL != "" {
			c.Client, _, err = key.connect(c.ctx, a.stderr)
		} else {
			var leave func()
			if c.Client, leave, err = a.reach(c.ctx, folder, n.play); leave != nil {
				c.unserved = true
				defer leave()
			}
		}
		if err == nil && !c.unserved {
			// Any trouble with this call shows again in the command's own.
			if status, _ := client.Get[classroom.Status](c.ctx, c.Client, client.Path("status")); status.Outdated {
				c.warn(classroom.Outdated)
			}
		}
		if err == nil && n.competition {
			err = c.choose()
		}
		if err != nil {
			return err
		}
		return run(c, args)
	}
	return cmd
}

// protectClass guards a class's file, all that it names and all that the class has stored.
func (c *classCall) protectClass(named classFolder) {
	folder, err := named.find()
	if err != nil {
		return // the class is on another machine, or the command will say what is wrong
	}
	path := filepath.Join(folder, classfile.Name)
	c.guard.Protect(path, filepath.Join(folder, classroom.DataFolder))
	if len(c.out.paths) == 0 {
		return
	}
	class, err := classfile.Load(c.ctx, path, c.catalog)
	if err != nil {
		return
	}
	for _, competition := range class.Competitions {
		c.protect(competition.Offer.Jars...)
		for _, rules := range competition.Rules {
			c.protect(rules.Game)
			c.protect(rules.House...)
		}
	}
}

func competitionSetting(v *string) *setting.Setting {
	return setting.Text(v, "competition", "NAME", "which one, if the class has several")
}

// roundSetting leaves v negative unless it is given.
func roundSetting(v *int, help string) *setting.Setting {
	*v = -1
	return setting.New(v, "round", "N", help, parseRound, strconv.Itoa)
}

func parseRound(text string) (int, error) {
	if input.Fold(text) == string(classfile.Practice) {
		return 0, nil
	}
	return num.ParseInt(text, 0, 1_000_000)
}

func (c *classCall) choose() error {
	overview, err := client.Get[classroom.Overview](c.ctx, c.Client, client.Path("class"))
	if err != nil {
		return err
	}
	competition, err := chooseCompetition(overview, c.competition)
	c.competition = competition.Name
	return err
}

func chooseCompetition(o classroom.Overview, name string) (classroom.Competition, error) {
	var names []string
	for _, c := range o.Competitions {
		names = append(names, c.Name)
	}
	switch i := input.Find(names, name); {
	case i >= 0:
		return o.Competitions[i], nil
	case name != "":
		return classroom.Competition{}, setting.Errorf("competition", "%s", input.Unknown("competition", name, names))
	case len(names) == 1:
		return o.Competitions[0], nil
	}
	return classroom.Competition{}, input.Errorf("this class has several competitions; add --competition with %s", input.List(names, "or"))
}

// path returns that of a route below the competition.
func (c *classCall) path(parts ...any) string {
	return client.Path(append([]any{"competitions", c.competition}, parts...)...)
}

func (c *classCall) say(format string, args ...any) {
	fmt.Fprintln(c.stderr, input.Lines(fmt.Sprintf(format, args...)))
}
