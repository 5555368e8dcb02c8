package classcmd

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"time"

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

const lastRoundHelp = "the round's number, or practice (default: the last)"

func (a *app) openOrCloseCommand(name, short string) *cobra.Command {
	return a.withClass(&cobra.Command{Use: name, Short: short, Args: cmdutil.Arity(0, 0)}, callOptions{competition: true}, func(c *call, _ []string) error {
		competition, err := client.Post[classroom.Competition](c.ctx, c.Client, c.path(name), nil)
		if err == nil {
			fmt.Fprintf(c.Stdout, "%s is %s.\n", competition.Name, describeOpen(competition))
		}
		return err
	})
}

func (a *app) roundCommand() *cobra.Command {
	var trial, final, live, detach bool
	var start classroom.Start
	cmd := &cobra.Command{
		Use: "round", Short: "Play a round, and print its standings", Args: cmdutil.Arity(0, 0),
		Long: `Play a round, and print its standings. With no flag it brings the practice round up
to date, by playing only the games of new submissions. Ctrl-C ends the wait, and
not the round; without a server, the round then waits for agon class serve or resume.`,
		Example: `  agon class round --live
  agon class round --final --competition bos`,
	}
	cmdutil.AddFlags(cmd,
		setting.Bool(&final, "final", "close submissions, and play the round that gives the grades"),
		setting.Bool(&trial, "trial", "play as in a final, but close nothing"),
		setting.Bool(&live, "live", "play among the laptops that have joined"),
		setting.Bool(&start.SkipHeld, "skip-held", "leave out submissions that the server could not check"),
		setting.Bool(&detach, "no-wait", "only start it"))
	return a.withClass(cmd, callOptions{competition: true, play: true, out: a.NewOutput()}, func(c *call, _ []string) error {
		for kind, chosen := range map[classfile.Kind]bool{classfile.Trial: trial, classfile.Final: final, classfile.Live: live} {
			if chosen && start.Kind != "" {
				return input.Errorf("a round is of one kind; give only one of --final, --trial and --live")
			} else if chosen {
				start.Kind = string(kind)
			}
		}
		start.Kind = cmp.Or(start.Kind, string(classfile.Practice))
		r, err := client.Post[classroom.Round](c.ctx, c.Client, c.path("rounds"), start)
		if err != nil {
			return err
		}
		if r.Number > 0 {
			c.Notef("Round %d (%s) has started. Its seed is secret until it ends, and has the SHA-256\n  %s", r.Number, r.Kind, r.SeedHash)
		}
		if detach {
			c.sayRoundContinues(r.Number)
			return c.showLeaderboard(int(r.Number))
		}
		return c.awaitLeaderboard(r.Number)
	})
}

// await returns a round's standings when it is done, and says now and then how far it is.
func (c *call) await(round int64) (classroom.Leaderboard, error) {
	var problem string
	lastNote, pause := time.Now(), 2*time.Second
	noteAfter := func(wait time.Duration, text string) {
		if time.Since(lastNote) > wait {
			c.Note(text)
			lastNote = time.Now()
			pause = min(2*pause, time.Minute)
		}
	}
	board, err := c.Outcome(c.ctx, c.competition.Name, round, func(r classroom.Round) {
		if r.State == classdb.Waiting && r.Problem != problem {
			problem = r.Problem
			c.Notef("Waiting: %s", problem)
		}
		if r.State == classdb.Waiting && problem == "" {
			noteAfter(2*pause, "Waiting for submissions to be checked, or for another round to end.")
		}
		if r.State == classdb.Playing && r.Games > 0 {
			noteAfter(pause, fmt.Sprintf("%d of %s", r.Done, report.Count(r.Games, "game")))
		}
	})
	switch {
	case err != nil && c.ctx.Err() != nil:
		c.sayRoundContinues(round)
	case err == nil && board.Round.State == classdb.Failed:
		err = fmt.Errorf("round %d failed, and agon class resume tries again: %s", round, board.Round.Problem)
	case err == nil && board.Round.State == classdb.Cancelled:
		err = fmt.Errorf("round %d was cancelled", round)
	}
	return board, err
}

// sayRoundContinues tells what becomes of a round that the command does not wait for.
func (c *call) sayRoundContinues(round int64) {
	if c.noServer {
		c.Notef("No server is running, so round %d waits for agon class serve or agon class resume.", round)
	} else {
		c.Notef("Round %d goes on in the server. agon class status shows how far it is, and agon class cancel stops it.", round)
	}
}

func (c *call) awaitLeaderboard(round int64) error {
	board, err := c.await(round)
	if err != nil {
		return err
	}
	return c.writeLeaderboard(board)
}

// roundOrLast returns the number of the round that --round names, or else of the last.
func (c *call) roundOrLast() int64 {
	if c.round < 0 {
		return c.competition.Rounds[0].Number
	}
	return int64(c.round)
}

func postToRound[T any](c *call, action string, body any) (T, error) {
	return client.Post[T](c.ctx, c.Client, c.path("rounds", c.roundOrLast(), action), body)
}

func (a *app) cancelCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "cancel", Short: "Stop a round, and keep its games", Args: cmdutil.Arity(0, 0)}
	return a.withClass(cmd, callOptions{roundHelp: lastRoundHelp, competition: true}, func(c *call, _ []string) error {
		r, err := postToRound[classroom.Round](c, "cancel", nil)
		if err == nil {
			fmt.Fprintf(c.Stdout, "Round %d is cancelled. agon class resume would carry on with it.\n", r.Number)
		}
		return err
	})
}

func (a *app) resumeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "resume", Short: "Play the games that a round lacks, and print its standings", Args: cmdutil.Arity(0, 0)}
	return a.withClass(cmd, callOptions{roundHelp: lastRoundHelp, competition: true, play: true, out: a.NewOutput()}, func(c *call, _ []string) error {
		r, err := postToRound[classroom.Round](c, "resume", nil)
		if err != nil {
			return err
		}
		return c.awaitLeaderboard(r.Number)
	})
}

func (a *app) rejudgeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "rejudge [WHO]", Short: "Play a student's games in a round again, or all that had a fault", Args: cmdutil.Arity(0, 1),
		Long: "Play a student's games in a round again, or with no WHO every game that had a fault,\nas after the machine was overloaded. The submissions stay the same, and so does the seed,\nexcept in a live round, whose laptops could know it.\n" + whoHelp,
	}
	return a.withClass(cmd, callOptions{roundHelp: lastRoundHelp, competition: true, play: true, out: a.NewOutput()}, func(c *call, args []string) error {
		members, err := c.members(c.roundOrLast(), args...)
		if err != nil {
			return err
		}
		r, err := postToRound[classroom.Round](c, "rejudge", map[string]int64{"member": append(members, classroom.Member{})[0].ID})
		if err != nil {
			return err
		}
		return c.awaitLeaderboard(r.Number)
	})
}

func (a *app) verifyCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "verify", Short: "Work out a round's scores again, from its seed and its recorded moves", Args: cmdutil.Arity(0, 0)}
	return a.withClass(cmd, callOptions{roundHelp: lastRoundHelp, competition: true, out: a.NewOutput()}, func(c *call, _ []string) error {
		audit, err := postToRound[classroom.Audit](c, "verify", nil)
		if err == nil {
			err = c.out.Write(c.ctx, c.Stdout, auditReport(audit))
		}
		if err == nil && len(audit.Findings) > 0 {
			err = fmt.Errorf("round %d does not match its record", audit.Round.Number)
		}
		return err
	})
}

func (a *app) leaderboardCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "leaderboard", Short: "Print a round's standings", Args: cmdutil.Arity(0, 0)}
	const help = "the round's number, or practice (default: the one that the leaderboard page shows)"
	return a.withClass(cmd, callOptions{roundHelp: help, competition: true, out: a.NewOutput()}, func(c *call, _ []string) error { return c.showLeaderboard(c.round) })
}

// roundQuery names a round, unless its number is negative.
func roundQuery(number int) url.Values {
	if number < 0 {
		return url.Values{}
	}
	return url.Values{"round": {fmt.Sprint(number)}}
}

func (c *call) showLeaderboard(number int) error {
	board, err := client.Get[classroom.Leaderboard](c.ctx, c.Client, c.path("leaderboard")+"?"+roundQuery(number).Encode())
	if err != nil {
		return err
	}
	return c.writeLeaderboard(board)
}

func (a *app) statusCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "status", Short: "List a competition's rounds, and who has submitted or is present", Args: cmdutil.Arity(0, 0)}
	return a.withClass(cmd, callOptions{competition: true, out: a.NewOutput()}, func(c *call, _ []string) error { return c.showStatus() })
}

func (c *call) showStatus() error {
	err := c.loadCompetition()
	status, statusErr := client.Get[classroom.Status](c.ctx, c.Client, client.Path("status"))
	list, listErr := client.Get[struct{ Entries []classroom.Entry }](c.ctx, c.Client, c.path("entries"))
	if err := cmp.Or(err, statusErr, listErr); err != nil {
		return err
	}
	c.Warn(status.Warnings...)
	return c.out.Write(c.ctx, c.Stdout, statusReport(c.competition, list.Entries, status, !c.noServer))
}

func (a *app) gradesCommand() *cobra.Command {
	var competition string
	var excel bool
	out := a.NewOutput()
	cmd := &cobra.Command{
		Use: "grades", Short: "Export each student's rank and score as CSV", Args: cmdutil.Arity(0, 0),
		Example: `  agon class grades --out grades.csv --excel
  agon class grades --competition bos --round 2`,
	}
	cmdutil.AddFlags(cmd, setting.Text(&competition, "competition", "NAME", "only this one (default: all that have the round)"),
		setting.Bool(&excel, "excel", "begin CSV with a byte-order mark, which Excel needs for accents"))
	out.Format = report.CSV
	return a.withClass(cmd, callOptions{roundHelp: "the round's number, or practice (default: the last final)", out: out}, func(c *call, _ []string) error {
		query := roundQuery(c.round)
		query.Set("competition", competition)
		query.Set("format", report.JSON)
		all, err := client.Get[struct{ Grades classroom.Grades }](c.ctx, c.Client, client.Path("grades")+"?"+query.Encode())
		if err != nil {
			return err
		}
		if competition == "" {
			if err := c.sayUngraded(all.Grades); err != nil {
				return err
			}
		}
		if excel {
			return out.Write(c.ctx, c.Stdout, report.ForExcel{Report: all.Grades})
		}
		return out.Write(c.ctx, c.Stdout, all.Grades)
	})
}

// sayUngraded names the competitions that grades lack, lest they be taken for the whole class's.
func (c *call) sayUngraded(grades classroom.Grades) error {
	overview, err := client.Get[classroom.Overview](c.ctx, c.Client, client.Path("class"))
	var lacking []string
	for _, k := range overview.Competitions {
		if !slices.ContainsFunc(grades, func(g classroom.Grade) bool { return g.Competition == k.Name }) {
			lacking = append(lacking, k.Name)
		}
	}
	if len(lacking) > 0 {
		c.Notef("Left out, with no such round to grade: %s.", input.List(lacking, "and"))
	}
	return err
}
