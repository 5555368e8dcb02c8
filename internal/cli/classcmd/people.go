package classcmd

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/classdb"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/client"
	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
)

const whoHelp = "WHO is a student's ID, address or name, or a team's name."

const teamRoundHelp = "the round whose teams are meant, or practice for the present ones (default: the last final, if any)"

// checkTokenFiles wants a file of tokens to be new, since any file there is likely to be a roster or older tokens.
func (c *call) checkTokenFiles() error {
	for _, f := range c.out.Files {
		if err := c.Guard.CheckCopy(f.Path, nil); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) tokenCommand() *cobra.Command {
	var own bool
	var competition string
	cmd := &cobra.Command{
		Use: "token WHO...", Short: "Replace the tokens of students or teams, or your own",
		Long: "Print new tokens, for a team one for each of its students. The old ones stop working.\n" + whoHelp,
		Example: `  agon class token s1024
  agon class token --instructor`,
	}
	cmdutil.AddFlags(cmd, setting.Bool(&own, "instructor", "replace your own"),
		setting.Text(&competition, "competition", "NAME", "whose teams are meant (default: the class's)"))
	return a.withClass(cmd, callOptions{out: a.NewOutput()}, func(c *call, args []string) error {
		if own == (len(args) > 0) {
			return input.Errorf("name the students or teams, or else give --instructor")
		}
		if err := c.checkTokenFiles(); err != nil {
			return err
		}
		if own {
			issued, err := client.Post[classroom.Invitation](c.ctx, c.Client, client.Path("instructor", "token"), nil)
			if err != nil {
				return err
			}
			fields := report.Object{}.With("token", issued.Token)
			return c.out.Write(c.ctx, c.Stdout, cmdutil.StaticReport{Blocks: []report.Table{report.Paragraph(issued.Token)}, Fields: fields, Table: fields.Row()})
		}
		members, err := c.listMembers(competition, 0)
		if err != nil {
			return err
		}
		var students []int64
		for _, name := range args {
			named, err := findStudents(members, name)
			if err != nil {
				return err
			}
			students = append(students, named...)
		}
		issued, err := c.reissue(students)
		return cmp.Or(c.out.Write(c.ctx, c.Stdout, issued), err)
	})
}

// reissue replaces each student's token once. It returns those that it has issued, also with an error.
func (c *call) reissue(students []int64) (issued classroom.Invitations, _ error) {
	for _, number := range students {
		if slices.ContainsFunc(issued, func(i classroom.Invitation) bool { return i.Students[0].Number == number }) {
			continue
		}
		answer, err := client.Post[struct{ Invitations classroom.Invitations }](c.ctx, c.Client, client.Path("students", number, "token"), nil)
		if err != nil {
			return issued, err
		}
		if len(answer.Invitations) > 1 {
			c.Notef("The old token was a team's, so each student who shared it now has their own.")
		}
		issued = append(issued, answer.Invitations...)
	}
	return issued, nil
}

// listMembers returns the members of a round. Round 0 has the competition's present members, and no competition means the class's.
func (c *call) listMembers(competition string, round int64) ([]classroom.Member, error) {
	query := url.Values{"competition": {competition}, "round": {fmt.Sprint(round)}}
	list, err := client.Get[struct{ Members []classroom.Member }](c.ctx, c.Client, client.Path("members")+"?"+query.Encode())
	return list.Members, err
}

// members finds each name among the members of a round, once.
func (c *call) members(round int64, names ...string) (found []classroom.Member, _ error) {
	then, thenErr := c.listMembers(c.competition.Name, round)
	now, nowErr := c.listMembers("", 0)
	if err := cmp.Or(thenErr, nowErr); err != nil {
		return nil, err
	}
	for _, name := range names {
		m, err := findMember(then, name)
		if err != nil && !slices.ContainsFunc(then, func(m classroom.Member) bool { return hasName(m, name) }) {
			m, err = findRenamed(then, now, name, err)
		}
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(found, func(other classroom.Member) bool { return other.ID == m.ID }) {
			found = append(found, m)
		}
	}
	return found, nil
}

// findRenamed finds a round's member by a name or ID that it has only in a later roster. It fails with unknown if there is none.
func findRenamed(then, now []classroom.Member, name string, unknown error) (classroom.Member, error) {
	students, err := findStudents(now, name)
	if err != nil {
		return classroom.Member{}, unknown
	}
	for _, m := range then {
		isOutside := func(number int64) bool {
			return !slices.ContainsFunc(m.Students, func(s classroom.Enrolled) bool { return s.Number == number })
		}
		if !slices.ContainsFunc(students, isOutside) {
			return m, nil
		}
	}
	return classroom.Member{}, input.Errorf("%s is in the class, but was no student or team of that round; name another round with --round", input.Quote(name))
}

// findStudents returns the number of the student with a name, or those of a team's students.
func findStudents(members []classroom.Member, name string) ([]int64, error) {
	m, err := findMember(members, name)
	if err != nil {
		return nil, err
	}
	var all, named []int64
	for _, s := range m.Students {
		all = append(all, s.Number)
		if isAmong(name, s.ID, s.Email, s.Name) {
			named = append(named, s.Number)
		}
	}
	switch len(named) {
	case 0:
		return all, nil
	case 1:
		return named, nil
	}
	return nil, input.Errorf("%s could be several students of %s; name one by ID", input.Quote(name), m.Name)
}

func isAmong(name string, names ...string) bool {
	return input.Line(name) != "" && input.Find(names, input.Line(name)) >= 0
}

func hasName(m classroom.Member, name string) bool {
	return isAmong(name, m.Name, fmt.Sprint("#", m.ID)) ||
		slices.ContainsFunc(m.Students, func(s classroom.Enrolled) bool { return isAmong(name, s.ID, s.Email, s.Name) })
}

// findMember also takes #NUMBER, which tells apart members that nothing else does.
func findMember(members []classroom.Member, name string) (classroom.Member, error) {
	var known, meant []string
	var found classroom.Member
	for _, m := range members {
		var names []string
		for _, s := range m.Students {
			names = append(names, s.ID, s.Email, s.Name)
			if s.Name != m.Name {
				known = append(known, s.Name)
			}
		}
		names = slices.DeleteFunc(names, func(n string) bool { return n == "" })
		known = append(known, m.Name)
		if hasName(m, name) {
			found = m
			meant = append(meant, fmt.Sprintf("#%d (%s)", m.ID, strings.Join(names, ", ")))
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
	var reason string
	cmd := &cobra.Command{
		Use: "disqualify WHO", Short: "Take a student or team out of a competition", Args: cmdutil.Arity(1, 1),
		Long: "Take a student or team out of a competition. Practice and the last final are scored\nagain without its games. agon class reinstate undoes this.\n" + whoHelp,
	}
	cmdutil.AddFlags(cmd, setting.Text(&reason, "reason", "TEXT", "why, which the student sees"))
	return a.withClass(cmd, callOptions{roundHelp: teamRoundHelp, competition: true, play: true}, func(c *call, args []string) error {
		return c.setDisqualified(args[0], "disqualify", map[string]string{"reason": reason}, "%s is disqualified from %s.")
	})
}

func (a *app) reinstateCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "reinstate WHO", Short: "Undo a disqualification", Long: "Undo a disqualification.\n" + whoHelp, Args: cmdutil.Arity(1, 1)}
	return a.withClass(cmd, callOptions{roundHelp: teamRoundHelp, competition: true, play: true}, func(c *call, args []string) error {
		return c.setDisqualified(args[0], "reinstate", nil, "%s is in %s.")
	})
}

// setDisqualified disqualifies or reinstates a member, and waits until any final that had ended has its new scores.
func (c *call) setDisqualified(who string, action string, body any, outcome string) error {
	number := int64(max(c.round, 0))
	final := slices.IndexFunc(c.competition.Rounds, func(r classroom.Round) bool { return r.Kind == classfile.Final && r.State != classdb.Cancelled })
	if c.round < 0 && final >= 0 {
		number = c.competition.Rounds[final].Number
	}
	members, err := c.members(number, who)
	if err != nil {
		return err
	}
	entry, err := client.Post[classroom.Entry](c.ctx, c.Client, c.path("entries", members[0].ID, action), body)
	if err != nil {
		return err
	}
	fmt.Fprintf(c.Stdout, outcome+"\n", members[0].Name, c.competition.Name)
	if entry.Former {
		c.Notef("That is the team as it was in round %d. --round practice means the present teams.", number)
	}
	err = c.loadCompetition()
	for _, r := range c.competition.Rounds {
		if err == nil && r.Ended != nil && r.State != classdb.Cancelled && (r.Kind == classfile.Final || r.Number == 0 && c.noServer) {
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
	cmdutil.AddFlags(cmd, setting.Int(&version, "version", 1, 1_000_000, "this version (default: the latest)"))
	return a.withClass(cmd, callOptions{competition: true, play: true, out: a.NewOutput()}, func(c *call, args []string) error {
		members, err := c.members(0, args...)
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
				seen[s.Member] = true
				chosen = append(chosen, s.ID)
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
