package classroom

import (
	"cmp"
	"slices"

	"github.com/agon/agon/internal/classroom/classdb"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/runner"
	"github.com/agon/agon/internal/report"
)

// A Grade is how one student did in one competition. A team's students all have the team's grade.
type Grade struct {
	Student
	Competition string `json:"competition"`
	Round       int64  `json:"round"`
	// Status is "ranked", "unscored", "absent" or "disqualified". Only the first has a rank and a score.
	Status  string      `json:"status"`
	Agent   string      `json:"agent"`
	Version int64       `json:"version"`
	Rank    int         `json:"rank"`
	Ranks   [2]int      `json:"ranks"`
	Measure string      `json:"measure"`
	Score   *float64    `json:"score"`
	CI95    *[2]float64 `json:"ci95"`
	Games   int64       `json:"games"`
	Missed  int64       `json:"missed"`
	Faults  int64       `json:"faults"`
}

// Grades are the grades of a class's students, as a [report.Report].
type Grades []Grade

// Grades returns the grades of one competition, or with "" of all that have the round. [DefaultRound] is the last final.
func (c *Class) Grades(competition string, number int64) (Grades, error) {
	competitions := c.competitions
	if competition != "" {
		comp, err := c.Competition(competition)
		if err != nil {
			return nil, err
		}
		competitions = []*HostedCompetition{comp}
	}
	grades, lacking := Grades{}, 0
	var lack error
	for _, comp := range competitions {
		s := comp.state.Load()
		r, err := s.graded(number)
		switch {
		case err != nil:
			lack = err
			lacking++
		case r.State != classdb.Done:
			return nil, conflict("round %d of %s is %s, so its grades are not settled; see agon class status", r.Number, comp.Name, r.State)
		case r.Kind != classfile.Live && r.Result != nil && !slices.Equal(r.Result.Entrants, s.eligible(r.Entrants)):
			return nil, conflict("round %d of %s was scored before someone was disqualified or reinstated; resume it to score it again", r.Number, comp.Name)
		default:
			grades = append(grades, comp.grade(s, r)...)
		}
	}
	if lacking == len(competitions) {
		return nil, lack
	}
	return grades, nil
}

func (s *snapshot) graded(number int64) (classdb.Round, error) {
	if number != DefaultRound {
		return s.round(number)
	}
	if final, ok := s.lastFinal(); ok {
		return final, nil
	}
	return classdb.Round{}, conflict("%s has had no final; play one with agon class round --final, or grade another round with --round", s.Name)
}

func (comp *HostedCompetition) grade(s *snapshot, r classdb.Round) (grades Grades) {
	result := cmp.Or(r.Result, &classdb.Result{})
	entrants, standings := map[int64]classdb.Entrant{}, map[string]runner.Standing{}
	for _, e := range result.Entrants {
		entrants[e.Member] = e
	}
	for _, standing := range result.Table.Standings {
		standings[standing.Entrant] = standing
	}
	for _, team := range comp.teamsOf(r) {
		g := Grade{Competition: comp.Name, Round: r.Number, Status: "absent", Measure: result.Table.Measure}
		if s.disqualified(team.Member) {
			g.Status = "disqualified"
		} else if e, entered := entrants[team.Member]; entered {
			own := standings[e.Name]
			g.Status, g.Agent, g.Version = "unscored", e.Agent, e.Version
			g.Games, g.Missed, g.Faults = own.Games, own.Missed, own.Faults
			if own.Score != nil {
				g.Status, g.Rank, g.Ranks, g.Score, g.CI95 = "ranked", own.Rank, own.Ranks, own.Score, own.CI95
			}
		}
		for _, student := range memberView(team).Students {
			g.Student = student.Student
			grades = append(grades, g)
		}
	}
	return grades
}

// CSV makes Grades a [report.Report].
func (all Grades) CSV() report.Table {
	positive := func(n int64) string {
		if n == 0 {
			return ""
		}
		return report.Int(n)
	}
	var rows [][]string
	for _, g := range all {
		figures := make([]string, 3)
		if g.Score != nil {
			figures[0] = report.Float(*g.Score)
		}
		if g.CI95 != nil {
			figures[1], figures[2] = report.Float(g.CI95[0]), report.Float(g.CI95[1])
		}
		rows = append(rows, slices.Concat(
			[]string{g.ID, g.Name, g.Email, g.Team, g.Competition, report.Int(g.Round), g.Status, g.Agent, positive(g.Version)},
			[]string{positive(int64(g.Rank)), positive(int64(g.Ranks[0])), positive(int64(g.Ranks[1])), g.Measure},
			figures, []string{report.Int(g.Games), report.Int(g.Missed), report.Int(g.Faults)}))
	}
	return report.Table{Rows: report.Rows(rows...), Columns: slices.Concat(
		report.Words("id", "name", "email", "team", "competition"), report.Numbers("round"), report.Words("status", "agent"),
		report.Numbers("version", "rank", "best_rank", "worst_rank"), report.Words("measure"),
		report.Numbers("score", "ci95_low", "ci95_high", "games", "missed", "faults"))}
}

// Text makes Grades a [report.Report].
func (all Grades) Text() []report.Table { return []report.Table{all.CSV()} }

// JSON makes Grades a [report.Report].
func (all Grades) JSON() report.Object { return report.Object{}.With("grades", []Grade(all)) }
