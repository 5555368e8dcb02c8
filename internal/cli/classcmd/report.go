package classcmd

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
)

// fieldsOf returns a struct's JSON, so that a command prints just what the API gives.
func fieldsOf(value any) report.Object {
	data, _ := json.Marshal(value) // it came as JSON
	return report.Stored{report.JSON: data}.JSON()
}

// paragraph cleans text that came from a server, which must not drive the terminal.
func paragraph(text ...string) report.Table {
	return report.Paragraph(input.Lines(strings.Join(text, "\n")))
}

func formatOptional(f *float64, show func(float64) string) string {
	if f == nil {
		return ""
	}
	return show(*f)
}

func threeDecimals(f float64) string { return report.Fixed(f, 3) }

func describeRound(r classroom.Round) string {
	text := fmt.Sprintf("round %d (%s), %s", r.Number, r.Kind, r.State)
	if r.Done < r.Games {
		return fmt.Sprintf("%s, %d of %s", text, r.Done, report.Count(r.Games, "game"))
	}
	return text + ", " + report.Count(r.Games, "game")
}

func (c *call) writeLeaderboard(b classroom.Leaderboard) error {
	c.Warn(b.Notes...)
	var text, csv [][]string
	for _, s := range b.Standings {
		var low, high *float64
		var interval string
		owner := s.Owner
		ranks := []string{report.Int(s.Rank), report.Int(s.Ranks[0]), report.Int(s.Ranks[1])}
		if s.CI95 != nil {
			low, high = &s.CI95[0], &s.CI95[1]
			interval = report.Interval(*s.CI95, 3)
		}
		if s.House {
			owner = "(house)"
		}
		if s.Rank == 0 {
			ranks = make([]string, 3)
		}
		counts := []string{report.Int(s.Games), report.Int(s.Missed), report.Int(s.Faults)}
		text = append(text, append([]string{classroom.ShowRanks(s.Standing), s.Agent, owner, formatOptional(s.Score, threeDecimals), interval}, counts...))
		csv = append(csv, slices.Concat(ranks, []string{s.Agent, owner, formatOptional(s.Score, report.Float), formatOptional(low, report.Float), formatOptional(high, report.Float)}, counts))
	}
	blocks := []report.Table{paragraph(b.Title + ": " + describeRound(b.Round))}
	var notes []string
	if len(text) > 0 {
		blocks = append(blocks, report.Table{Rows: report.Rows(text...), Columns: slices.Concat(
			report.Words("rank", "agent", "of"), report.Numbers(b.Measure, "95% interval", "games", "missed", "faults"))})
	}
	if slices.ContainsFunc(b.Standings, func(s classroom.Standing) bool { return s.Ranks[0] != s.Ranks[1] }) {
		notes = append(notes, "In brackets are the ranks that the intervals cannot separate.")
	}
	if b.Round.Seed != nil {
		notes = append(notes, "The seed was "+*b.Round.Seed+".")
	}
	if len(notes) > 0 {
		blocks = append(blocks, paragraph(notes...))
	}
	table := report.Table{Rows: report.Rows(csv...), Columns: slices.Concat(
		report.Numbers("rank", "best_rank", "worst_rank"), report.Words("agent", "owner"), report.Numbers("score", "ci95_low", "ci95_high", "games", "missed", "faults"))}
	return c.out.Write(c.ctx, c.Stdout, cmdutil.StaticReport{Blocks: blocks, Fields: fieldsOf(b), Table: table})
}

func auditReport(a classroom.Audit) report.Report {
	summary := fmt.Sprintf("Round %d: the scores of %s follow from the seed and the recorded moves, and so do the standings.", a.Round.Number, report.Count(a.Games, "game"))
	if len(a.Findings) > 0 {
		summary = fmt.Sprintf("Round %d does not match its record.", a.Round.Number)
	}
	if a.Wrong > 0 {
		summary = fmt.Sprintf("Round %d does not match its record: %d of %s differ.", a.Round.Number, a.Wrong, report.Count(a.Games, "game"))
	}
	row := report.Object{}.With("round", a.Round.Number).With("games", a.Games).With("wrong", a.Wrong).With("seed", a.Seed)
	return cmdutil.StaticReport{Blocks: []report.Table{paragraph(append([]string{summary}, a.Findings...)...)}, Fields: fieldsOf(a), Table: row.Row()}
}

func describeOpen(c classroom.Competition) string {
	switch {
	case !c.Open:
		return "closed to submissions"
	case c.Deadline != nil && c.Deadline.After(time.Now()):
		return "open until " + c.Deadline.Local().Format("2006-01-02 15:04 MST")
	}
	return "open to submissions"
}

func statusReport(c classroom.Competition, entries []classroom.Entry, status classroom.Status, served bool) report.Report {
	head := []string{fmt.Sprintf("%s is %s. %s", c.Name, describeOpen(c), c.Summary), "No server is running."}
	var server *classroom.Status
	if served {
		server = &status
		head[1] = "Code runs: " + string(status.Code) + "."
	}
	if len(status.Workers) > 0 {
		head = append(head, "Workers: "+input.List(status.Workers, "and")+".")
	}
	for _, r := range c.Rounds {
		head = append(head, strings.TrimSuffix("  "+describeRound(r)+": "+r.Problem, ": "))
	}
	var rows [][]string
	for _, e := range entries {
		row := []string{report.Int(e.ID), e.Name, "", "", "", "", "", ""}
		if e.Current != nil {
			row[2], row[3] = e.Current.Agent, report.Int(e.Current.Version)
		}
		if e.Latest != nil {
			row[4], row[5] = report.Int(e.Latest.Version), string(e.Latest.State)
		}
		if e.Laptop != nil {
			row[6] = map[bool]string{true: "present", false: "reconnecting"}[e.Laptop.Connected]
		}
		if e.Disqualified != nil {
			row[7] = cmp.Or(*e.Disqualified, "yes")
		}
		rows = append(rows, row)
	}
	table := report.Table{Rows: report.Rows(rows...), Columns: slices.Concat(
		report.Numbers("number"), report.Words("member", "agent"), report.Numbers("version", "latest"), report.Words("state", "laptop", "disqualified"))}
	fields := report.Object{}.With("competition", c).With("server", server).With("entries", entries)
	return cmdutil.StaticReport{Blocks: []report.Table{paragraph(head...), table}, Fields: fields, Table: table}
}

// submissionReport leaves out a refusal, which is the command's error.
func submissionReport(s classroom.Submission) report.Report {
	blocks := []report.Table{paragraph(fmt.Sprintf("%s, version %d in %s: %s", s.Agent, s.Version, s.Competition, s.State))}
	csv := report.Table{Columns: slices.Concat(report.Words("against"), report.Numbers("mean", "theirs", "games")), Rows: report.Rows()}
	if s.Verdict == nil || len(s.Verdict.Scores) == 0 {
		return cmdutil.StaticReport{Blocks: blocks, Fields: fieldsOf(s), Table: csv}
	}
	var text, exact [][]string
	for _, score := range s.Verdict.Scores {
		text = append(text, []string{input.Line(score.Against), threeDecimals(score.Mean), formatOptional(score.Theirs, threeDecimals), report.Int(score.Games)})
		exact = append(exact, []string{score.Against, report.Float(score.Mean), formatOptional(score.Theirs, report.Float), report.Int(score.Games)})
	}
	table := report.Table{Columns: slices.Concat(report.Words("against"), report.Numbers(input.Line(s.Verdict.Measure), "theirs", "games")), Rows: report.Rows(text...)}
	if s.Verdict.Scores[0].Theirs == nil {
		for i, row := range text {
			text[i] = slices.Delete(row, 2, 3)
		}
		table.Columns = slices.Concat(report.Words("board"), table.Columns[1:2], table.Columns[3:])
	}
	csv.Rows = report.Rows(exact...)
	return cmdutil.StaticReport{Blocks: append(blocks, table), Fields: fieldsOf(s), Table: csv}
}
