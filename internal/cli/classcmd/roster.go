package classcmd

import (
	"bufio"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/client"
	"github.com/agon/agon/internal/classroom/roster"
	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
)

func (a *app) rosterCommand() *cobra.Command {
	var drop, yes bool
	var competition, sheet string
	cmd := &cobra.Command{
		Use: "roster FILE", Short: "Enrol the students of a CSV or .xlsx file, set their teams, and print their tokens", Args: cmdutil.Arity(1, 1),
		Long: `Enrol the students of a CSV or .xlsx file, as a spreadsheet or a course system
exports it. Each student gets one token for the whole term, which is shown only
this once. Run it again with a newer file; known students keep their tokens.

A Team column sets the teams of every open competition that has none of its own.
With --competition it sets that one's alone. Rounds that have started keep theirs.
A file that would move, merge or drop anyone says so, and asks first.`,
		Example: `  agon class roster students.csv --out tokens.csv
  agon class roster partners.xlsx --competition lab-2`,
	}
	cmdutil.AddFlags(cmd,
		setting.Text(&competition, "competition", "NAME", "set the teams of only this competition"),
		setting.Text(&sheet, "sheet", "NAME", "the sheet to read, if a workbook has several lists"),
		setting.Bool(&drop, "drop", "take out the students that the file lacks"),
		setting.Bool(&yes, "yes", "move, merge or drop students without asking"))
	return a.withClass(cmd, callOptions{out: a.NewOutput()}, func(c *call, args []string) error {
		data, err := input.ReadFile(args[0], roster.MaxSize)
		if err != nil {
			return err
		}
		if err := c.checkTokenFiles(); err != nil {
			return err
		}
		query := url.Values{"name": {filepath.Base(args[0])}, "drop": {fmt.Sprint(drop)}, "competition": {competition}, "sheet": {sheet}}
		preview, err := client.Post[classroom.Enrolment](c.ctx, c.Client, client.Path("roster", "preview")+"?"+query.Encode(), data)
		if err != nil {
			return err
		}
		for _, note := range preview.Notes {
			c.Note(note)
		}
		if err := c.confirm(preview.Changes, yes); err != nil {
			return err
		}
		query.Set("confirm", preview.Confirm)
		e, err := client.Post[classroom.Enrolment](c.ctx, c.Client, client.Path("roster")+"?"+query.Encode(), data)
		if err != nil {
			return err
		}
		for _, note := range e.Notes {
			if !slices.Contains(preview.Notes, note) {
				c.Note(note)
			}
		}
		c.Notef("The roster has %s, who get %s.", report.Count(e.Students, "student"), report.Count(len(e.Invitations), "new token"))
		if len(e.Invitations) == 0 {
			c.Notef("Old tokens are not shown again; agon class token WHO replaces one that is lost.")
		}
		return c.out.Write(c.ctx, c.Stdout, e.Invitations)
	})
}

// confirm lists a roster's changes, and fails unless the instructor agrees to them.
func (c *call) confirm(changes []string, yes bool) error {
	if len(changes) == 0 {
		return nil
	}
	c.Notef("This roster makes these changes. Rounds that have started keep their teams and grades.")
	for _, change := range changes {
		c.Notef("  %s", change)
	}
	if yes {
		return nil
	}
	if !isTerminal(c.Stdin) || !isTerminal(c.Stderr) {
		return input.Errorf("nothing was changed, since this roster would move, merge or drop students; add --yes to agree")
	}
	fmt.Fprint(c.Stderr, "Go ahead? [y/N] ")
	// Reading in the background lets Ctrl-C end the wait.
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(c.Stdin).ReadString('\n')
		answers <- input.Fold(line)
	}()
	select {
	case <-c.ctx.Done():
		return c.ctx.Err()
	case answer := <-answers:
		if answer != "y" && answer != "yes" {
			return input.Errorf("nothing was changed")
		}
		return nil
	}
}

func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}
