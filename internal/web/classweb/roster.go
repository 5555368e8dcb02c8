package classweb

import (
	"cmp"
	"math"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/roster"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/jsonapi"
)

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
