package cli

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/client"
	"github.com/agon/agon/internal/classroom/register"
	"github.com/agon/agon/internal/classroom/roster"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
)

const whoHelp = "WHO is a student's ID, address or name, or a team's name."

func (a *app) rosterCommand() *cobra.Command {
	drop := false
	cmd := &cobra.Command{
		Use: "roster FILE", Short: "Enrol the students of a CSV file, and print their tokens", Args: arity(1, 1),
		Long: `Enrol the students of a CSV file, as a spreadsheet or a course system exports it.
Each student gets a token, or each team if there is a column for teams. A token is
shown only this once. Run it again with a newer file to add students; the others
keep their tokens.`,
		Example: "  agon class roster students.csv --out tokens.csv",
	}
	addFlags(cmd, setting.Bool(&drop, "drop", "take out the students that the file lacks"))
	return a.instruct(cmd, needs{out: a.newOutput()}, func(c *classCall, args []string) error {
		data, err := input.ReadFile(args[0], roster.MaxSize)
		if err != nil {
			return err
		}
		if err := c.guardTokens(); err != nil {
			return err
		}
		query := url.Values{"name": {filepath.Base(args[0])}, "drop": {fmt.Sprint(drop)}}
		e, err := client.Post[classroom.Enrolment](c.ctx, c.Client, client.Path("roster")+"?"+query.Encode(), data)
		if err != nil {
			return err
		}
		for _, note := range e.Notes {
			c.say("%s", note)
		}
		c.say("The roster has %s, who get %s.", report.Count(e.Students, "student"), report.Count(len(e.Invitations), "new token"))
		if len(e.Invitations) == 0 {
			c.say("Old tokens are not shown again; agon class token WHO replaces one that is lost.")
		}
		return c.out.write(c.ctx, c.stdout, classroom.Invitations(e.Invitations))
	})
}

// guardTokens keeps a file of tokens private. It must be new, since any file there is likely to be a roster or older tokens.
func (c *classCall) guardTokens() error {
	for _, f := range c.out.files {
		if err := c.guard.CheckCopy(f.Path, nil); err != nil {
			return err
		}
		f.SetMode(0o600)
	}
	return nil
}

func (a *app) tokenCommand() *cobra.Command {
	own := false
	cmd := &cobra.Command{
		Use: "token WHO...", Short: "Replace the tokens of students or teams, or your own",
		Long: "Print new tokens. The old ones stop working.\n" + whoHelp,
		Example: `  agon class token s1024
  agon class token --instructor`,
	}
	addFlags(cmd, setting.Bool(&own, "instructor", "replace your own"))
	return a.instruct(cmd, needs{out: a.newOutput()}, func(c *classCall, args []string) error {
		if own == (len(args) > 0) {
			return input.Errorf("name the students or teams, or else give --instructor")
		}
		if err := c.guardTokens(); err != nil {
			return err
		}
		if own {
			issued, err := client.Post[classroom.Invitation](c.ctx, c.Client, client.Path("instructor", "token"), nil)
			if err != nil {
				return err
			}
			fields := report.Object{}.With("token", issued.Token)
			return c.out.write(c.ctx, c.stdout, readyReport{[]report.Table{report.Paragraph(issued.Token)}, fields, fields.Row()})
		}
		members, err := c.members(args...)
		if err != nil {
			return err
		}
		var issued classroom.Invitations
		for _, m := range members {
			var one classroom.Invitation
			if one, err = client.Post[classroom.Invitation](c.ctx, c.Client, client.Path("members", m.ID, "token"), nil); err != nil {
				break
			}
			issued = append(issued, one)
		}
		return cmp.Or(c.out.write(c.ctx, c.stdout, issued), err)
	})
}

// members finds each of those named, once.
func (c *classCall) members(names ...string) (found []classroom.Member, _ error) {
	class, err := client.Get[struct{ Members []classroom.Member }](c.ctx, c.Client, client.Path("members"))
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		m, err := findMember(class.Members, name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(found, func(other classroom.Member) bool { return other.ID == m.ID }) {
			found = append(found, m)
		}
	}
	return found, nil
}

// findMember also takes #NUMBER, which tells apart members that nothing else does.
func findMember(members []classroom.Member, name string) (classroom.Member, error) {
	var known, meant []string
	var found classroom.Member
	for _, m := range members {
		names := []string{m.Name, fmt.Sprint("#", m.ID)}
		for _, s := range m.Students {
			names = append(names, s.ID, s.Email, s.Name)
			if s.Name != m.Name {
				known = append(known, s.Name)
			}
		}
		names = slices.DeleteFunc(names, func(n string) bool { return n == "" })
		if known = append(known, m.Name); input.Find(names, input.Line(name)) >= 0 {
			found, meant = m, append(meant, fmt.Sprintf("#%d (%s)", m.ID, strings.Join(names[2:], ", ")))
		}
	}
	switch len(meant) {
	case 0:
		return found, input.Errorf("%s", input.Unknown("student or team", name, known))
	case 1:
		return found, nil
	}
	return found, input.Errorf("%s could be %s; name one by its ID, or by that number", input.Quote(name), input.List(meant, "or"))
}

func (a *app) disqualifyCommand() *cobra.Command {
	reason := ""
	cmd := &cobra.Command{
		Use: "disqualify WHO", Short: "Take a student or team out of a competition", Args: arity(1, 1),
		Long: "Take a student or team out of a competition. Practice and the last final are scored\nagain without its games. agon class reinstate undoes this.\n" + whoHelp,
	}
	addFlags(cmd, setting.Text(&reason, "reason", "TEXT", "why, which the student sees"))
	return a.instruct(cmd, needs{competition: true, play: true}, func(c *classCall, args []string) error {
		return c.rule(args[0], "disqualify", map[string]string{"reason": reason}, "%s is disqualified from %s.")
	})
}

func (a *app) reinstateCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "reinstate WHO", Short: "Undo a disqualification", Long: "Undo a disqualification.\n" + whoHelp, Args: arity(1, 1)}
	return a.instruct(cmd, needs{competition: true, play: true}, func(c *classCall, args []string) error {
		return c.rule(args[0], "reinstate", nil, "%s is in %s.")
	})
}

// rule makes a ruling on a member, and waits until any final that had ended has its new scores.
func (c *classCall) rule(who, ruling string, body any, outcome string) error {
	members, err := c.members(who)
	if err != nil {
		return err
	}
	if _, err := client.Post[classroom.Entry](c.ctx, c.Client, c.path("entries", members[0].ID, ruling), body); err != nil {
		return err
	}
	fmt.Fprintf(c.stdout, outcome+"\n", members[0].Name, c.competition)
	rounds, err := c.rounds()
	for _, r := range rounds {
		if err == nil && r.Ended != nil && r.State != register.Cancelled && (r.Kind == classfile.Final || r.Number == 0 && c.unserved) {
			_, err = c.await(r.Number)
		}
	}
	return err
}

func (a *app) recheckCommand() *cobra.Command {
	version := 0
	cmd := &cobra.Command{
		Use: "recheck [WHO...]", Short: "Check submissions again, as after installing a package",
		Long: "Check again the latest submission of each student named, or of all. A round that has\nstarted keeps the entrants that it has.\n" + whoHelp,
	}
	addFlags(cmd, setting.Int(&version, "version", 1, 1_000_000, "this version (default: the latest)"))
	return a.instruct(cmd, needs{competition: true, play: true, out: a.newOutput()}, func(c *classCall, args []string) error {
		members, err := c.members(args...)
		if err != nil {
			return err
		}
		all, err := client.Get[struct{ Submissions []classroom.Submission }](c.ctx, c.Client, c.path("submissions"))
		if err != nil {
			return err
		}
		var chosen []int64
		seen := map[int64]bool{}
		for _, s := range all.Submissions {
			named := len(args) == 0 || slices.ContainsFunc(members, func(m classroom.Member) bool { return m.ID == s.Member })
			if named && !seen[s.Member] && (version == 0 || s.Version == int64(version)) {
				seen[s.Member], chosen = true, append(chosen, s.ID)
			}
		}
		if len(chosen) == 0 {
			return input.Errorf("there is no such submission to check; agon class status lists them")
		}
		for _, id := range chosen {
			if _, err := client.Post[classroom.Submission](c.ctx, c.Client, client.Path("submissions", id, "rejudge"), nil); err != nil {
				return err
			}
			if _, err := c.Verdict(c.ctx, id); err != nil {
				return err
			}
		}
		return c.showStatus()
	})
}
