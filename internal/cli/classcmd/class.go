// Package classcmd holds the commands of a class: the instructor's, below agon class, and the students' submit and join.
package classcmd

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
	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/setting"
)

// An app makes the commands, for one run of the command line.
type app struct{ *cmdutil.Env }

// Commands returns agon class, agon submit and agon join.
func Commands(env *cmdutil.Env) []*cobra.Command {
	a := &app{env}
	cmd := cmdutil.Group("class", "Host a class competition, from the roster to the grades",
		a.initCommand(), a.rosterCommand(), a.tokenCommand(), a.serveCommand(), a.statusCommand(), a.leaderboardCommand(),
		a.openOrCloseCommand("close", "Take no more submissions"), a.openOrCloseCommand("open", "Take submissions again, even past the deadline"),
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
	return []*cobra.Command{cmd, a.submitCommand(), a.joinCommand()}
}

func (a *app) initCommand() *cobra.Command {
	var presets []string
	cmd := &cobra.Command{
		Use: "init [FOLDER]", Short: "Write a class file to edit", Args: cmdutil.Arity(0, 1),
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
			f, err := a.Guard.Create(path)
			if err != nil {
				return err
			}
			f.Write(text) // Commit reports any failure
			if err := f.Commit(); err != nil {
				return err
			}
			fmt.Fprintf(a.Stdout, "Wrote %s. Edit it, and then:\n", input.Line(path))
			if folder != "." {
				fmt.Fprintln(a.Stdout, "  cd", setting.ShellQuote(folder))
			}
			fmt.Fprintln(a.Stdout, "  agon class roster students.csv --out tokens.csv\n  agon class serve")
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
		Use: "backup FOLDER", Short: "Copy the class to a new folder, also while it is served", Args: cmdutil.Arity(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			from, err := folder.find()
			if err == nil {
				err = classroom.Backup(from, args[0])
			}
			if err == nil {
				fmt.Fprintf(a.Stdout, "Copied the class to %s. Keep beside it any games, agents and jars that %s names.\n", input.Line(args[0]), classfile.Name)
			}
			return err
		},
	}
	cmdutil.AddFlags(cmd, folder.setting())
	return cmd
}

// A classFolder is the value of --class: a folder, or the class file in it.
type classFolder string

func (f *classFolder) setting() *setting.Setting {
	return setting.Text((*string)(f), "class", "FOLDER", "the folder with "+classfile.Name+" (default: the current one)")
}

// find returns the folder's absolute path.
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

// A call is one of the instructor's commands at work.
type call struct {
	*app
	*client.Client
	ctx context.Context
	out *cmdutil.Output
	// competition has only the name that the flag gave, until [call.loadCompetition].
	competition classroom.Competition
	// round is the value of --round, which is negative unless it was given.
	round int
	// noServer says that this command has opened the class itself.
	noServer bool
}

// callOptions say what a command needs beside the class.
type callOptions struct {
	// competition says that the command is about a single competition, and play that it waits for games.
	competition, play bool
	// roundHelp, unless it is "", gives the command --round.
	roundHelp string
	out       *cmdutil.Output
}

// withClass makes a command call the class: on its server, or else in this process.
func (a *app) withClass(cmd *cobra.Command, options callOptions, run func(c *call, args []string) error) *cobra.Command {
	var folder classFolder
	var key clientFlags
	c := &call{app: a, out: options.out, round: -1}
	if options.roundHelp != "" {
		cmdutil.AddFlags(cmd, setting.New(&c.round, "round", "N", options.roundHelp, parseRound, strconv.Itoa))
	}
	if options.competition {
		cmdutil.AddFlags(cmd, competitionSetting(&c.competition.Name))
	}
	if options.out != nil {
		options.out.AddFlags(cmd)
	}
	cmdutil.AddFlags(cmd, folder.setting(), key.urlSetting("call a class on another machine, with the instructor's token"))
	cmdutil.AddFlags(cmd, key.settings()...)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		switch {
		case key.address.URL == "" && key != clientFlags{}:
			return input.Errorf("--token, --tls-ca and --unsafe-no-tls are for a class on another machine; add its --url, or leave them out")
		case key.address.URL != "" && folder != "":
			return input.Errorf("--class and --url each name a class; keep one")
		}
		c.ctx = cmd.Context()
		if options.out != nil {
			c.protectClass(folder)
			defer options.out.Discard()
			if _, _, err := options.out.Open(c.ctx); err != nil {
				return err
			}
			for _, f := range options.out.Files {
				f.SetMode(0o600) // every report of a class has tokens, grades or students' names
			}
		}
		if key.address.URL != "" {
			c.Client, _, err = key.connect(c.ctx, a.Stderr)
		} else {
			var closeClass func()
			c.Client, closeClass, err = a.connectLocally(c.ctx, folder, options.play)
			if closeClass != nil {
				c.noServer = true
				defer closeClass()
			}
		}
		if err == nil && !c.noServer {
			// Any trouble with this call shows again in the command's own.
			if status, _ := client.Get[classroom.Status](c.ctx, c.Client, client.Path("status")); status.Outdated {
				c.Warn(classroom.Outdated)
			}
		}
		if err == nil && options.competition {
			err = c.loadCompetition()
		}
		if err != nil {
			return err
		}
		return run(c, args)
	}
	return cmd
}

// protectClass guards a class's file, all that it names and all that the class has stored.
func (c *call) protectClass(named classFolder) {
	folder, err := named.find()
	if err != nil {
		return // the class is on another machine, or the command will say what is wrong
	}
	path := filepath.Join(folder, classfile.Name)
	c.Guard.Protect(path, filepath.Join(folder, classroom.DataFolder))
	if len(c.out.Paths) == 0 {
		return
	}
	class, err := classfile.Load(c.ctx, path, c.Catalog)
	if err != nil {
		return
	}
	for _, competition := range class.Competitions {
		c.Protect(competition.Offer.Jars...)
		for _, rules := range competition.Rules {
			c.Protect(rules.Game)
			c.Protect(rules.House...)
		}
	}
}

func competitionSetting(v *string) *setting.Setting {
	return setting.Text(v, "competition", "NAME", "which one, if the class has several")
}

func parseRound(text string) (int, error) {
	if input.Fold(text) == string(classfile.Practice) {
		return 0, nil
	}
	return num.ParseInt(text, 0, 1_000_000)
}

// loadCompetition gets the present state of the command's competition.
func (c *call) loadCompetition() error {
	overview, err := client.Get[classroom.Overview](c.ctx, c.Client, client.Path("class"))
	if err == nil {
		c.competition, err = chooseCompetition(overview, c.competition.Name)
	}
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

// path returns the path of a route below the competition.
func (c *call) path(parts ...any) string {
	return client.Path(append([]any{"competitions", c.competition.Name}, parts...)...)
}
