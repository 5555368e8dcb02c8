package classweb

import (
	"cmp"
	"context"
	"math"
	"net/http"
	"strings"
	"time"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/roster"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/jsonapi"
	"github.com/agon/agon/internal/report"
)

// options reads a body whose keys are all optional, so that there may be none.
func (c call) options(v any) error {
	data, err := jsonapi.ReadBody(c.Request.Body, jsonapi.MaxJSON)
	if err != nil || len(data) == 0 {
		return err
	}
	return jsonapi.Unmarshal(data, v)
}

func (c call) status() (any, error) { return c.class.Status(), nil }

func (c call) reissueInstructor() (any, error) {
	token, err := c.class.IssueInstructor()
	return map[string]any{"token": token}, err
}

func (c call) entries() (any, error) {
	return map[string]any{"entries": c.competition.Entries(c.flag("former"))}, nil
}

func (c call) open() (any, error)   { return c.competition.SetOpen(true) }
func (c call) close() (any, error)  { return c.competition.SetOpen(false) }
func (c call) cancel() (any, error) { return c.competition.Cancel(c.id("round")) }
func (c call) resume() (any, error) { return c.competition.Resume(c.id("round")) }

func (c call) start() (any, error) {
	var start classroom.Start
	if err := jsonapi.Decode(c.Request.Body, &start); err != nil {
		return nil, err
	}
	return c.competition.StartRound(start)
}

func (c call) rejudge() (any, error) {
	member, err := c.member()
	whose := struct {
		Member int64 `json:"member"`
	}{member}
	if err := cmp.Or(err, c.options(&whose)); err != nil {
		return nil, err
	}
	return c.competition.Rejudge(c.id("round"), whose.Member)
}

func (c call) verify() (any, error) {
	// A large round takes longer than any other request may.
	control := http.NewResponseController(c.w)
	control.SetReadDeadline(time.Time{})
	control.SetWriteDeadline(time.Time{})
	return c.competition.Verify(c.Context(), c.id("round"))
}

func (c call) disqualify() (any, error) {
	var why struct {
		Reason string `json:"reason"`
	}
	if err := c.options(&why); err != nil {
		return nil, err
	}
	return c.competition.Disqualify(c.id("member"), &why.Reason)
}

func (c call) reinstate() (any, error) {
	return c.competition.Disqualify(c.id("member"), nil)
}

func (c call) recheck() (any, error) { return c.class.Recheck(c.id("submission")) }

func (c call) grades() (any, error) {
	round, err := c.number("round", classroom.DefaultRound, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	grades, err := c.class.Grades(c.URL.Query().Get("competition"), round)
	if c.URL.Query().Get("format") == report.JSON {
		return grades.JSON(), err
	}
	var table report.Report = grades
	if c.flag("excel") {
		table = report.ForExcel{Report: grades}
	}
	return jsonapi.File{Name: "grades.csv", Type: "text/csv; charset=utf-8", Data: []byte(sheet(table))}, err
}

func sheet(r report.Report) string {
	var csv strings.Builder
	report.Write(context.Background(), &csv, r, report.CSV) // a builder takes everything
	return csv.String()
}

func (c call) members() (any, error) {
	name := c.URL.Query().Get("competition")
	if name == "" {
		return map[string]any{"members": c.class.Members()}, nil
	}
	round, roundErr := c.number("round", 0, math.MaxInt32)
	competition, err := c.class.Competition(name)
	if err := cmp.Or(roundErr, err); err != nil {
		return nil, err
	}
	members, err := competition.Teams(round)
	return map[string]any{"members": members}, err
}

func (c call) readImport() (classroom.Import, error) {
	query := c.URL.Query()
	in := classroom.Import{Competition: query.Get("competition"), Drop: c.flag("drop"), Yes: c.flag("yes"), Confirm: query.Get("confirm")}
	data, err := jsonapi.ReadBody(c.Request.Body, roster.MaxSize)
	if err != nil {
		return in, err
	}
	in.Roster, err = roster.Parse(cmp.Or(input.Line(query.Get("name")), "the roster"), data, query.Get("sheet"))
	return in, err
}

func (c call) preview() (any, error) {
	in, err := c.readImport()
	if err != nil {
		return nil, err
	}
	return c.class.Preview(in)
}

func (c call) enrol() (any, error) {
	in, err := c.readImport()
	if err != nil {
		return nil, err
	}
	e, err := c.class.Enrol(in)
	return struct {
		classroom.Enrolment
		CSV string `json:"csv"`
	}{e, sheet(e.Invitations)}, err
}

func (c call) reissue() (any, error)        { return reissued(c.class.ReissueMember(c.id("member"))) }
func (c call) reissueStudent() (any, error) { return reissued(c.class.Reissue(c.id("student"))) }

// reissued answers with the first invitation, and with all of them.
func reissued(all classroom.Invitations, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	return struct {
		classroom.Invitation
		Invitations classroom.Invitations `json:"invitations"`
		CSV         string                `json:"csv"`
	}{all[0], all, sheet(all)}, nil
}
