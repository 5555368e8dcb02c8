// Package roster reads a class list as spreadsheets and course systems export it.
package roster

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
)

const (
	// MaxSize is the most bytes in a roster.
	MaxSize = 4 << 20
	// MaxStudents is the most students in one.
	MaxStudents = 5000
	// maxRows leaves room for rows that are not students'.
	maxRows = 4 * MaxStudents
	// maxColumns is as many as a spreadsheet has.
	maxColumns = 1 << 14
)

// A Student is one row of a roster. Any field but Line and Name may be empty.
type Student struct {
	Line                  int
	ID, Name, Email, Team string
	// IDs holds all of the row's IDs and logins, as [Canonical] gives them.
	IDs []string
	// Formerly is an ID, address or name by which the class knows the student.
	Formerly string
}

// A Roster is what a class list says.
type Roster struct {
	// Source names the file in errors.
	Source string
	// Students are in the file's order.
	Students []Student
	// HasTeams says that there is a column for teams, though it may be empty.
	HasTeams bool
	// Notes are remarks on the rows and columns that were left out.
	Notes []string
}

// A parser holds a roster while it is being read.
type parser struct {
	Roster
	header
	rows []row // by student
	// These lead from folded text to the first student who has it.
	byKey, byName, byEmail, byTeam map[string]int
}

// Parse reads a CSV file or an .xlsx workbook. The sheet's name is "" unless a workbook has several lists.
func Parse(source string, data []byte, sheet string) (Roster, error) {
	file := input.Place{Source: source}
	switch {
	case len(data) > MaxSize:
		return Roster{}, input.TooLarge(source, MaxSize)
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return parseWorkbook(source, data, sheet)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return Roster{}, file.Errorf("this is an .xls workbook, or one with a password; save it as .xlsx with no password, or as CSV")
	case sheet != "":
		return Roster{}, file.Errorf("this is no workbook, so it has no sheet %s; name none", input.Quote(sheet))
	}
	text, err := input.Text(source, data)
	if err != nil {
		return Roster{}, err
	}
	text, separators := splitHint(text)
	p, err := readList(source, text, separators)
	if err != nil {
		return Roster{}, err
	}
	return p.Roster, nil
}

// readList returns the list as far as it was read, also with an error.
func readList(source, text, separators string) (*parser, error) {
	file := input.Place{Source: source}
	p := &parser{Roster: Roster{Source: source}, byKey: map[string]int{}, byName: map[string]int{}, byEmail: map[string]int{}, byTeam: map[string]int{}}
	if err := p.findHeader(text, separators); err != nil {
		return p, err
	}
	count := 0
	for r := range rows(text, p.separator) {
		count++
		if count > maxRows {
			return p, file.Errorf("the file is past the limit of %d rows", maxRows)
		}
		if err := p.read(r); err != nil {
			return p, err
		}
	}
	if len(p.Students) == 0 {
		return p, file.Errorf("%s", strings.Join(append([]string{"there are no students below the header; add a row for each."}, p.Notes[:min(len(p.Notes), 3)]...), " "))
	}
	p.noteTeams()
	return p, nil
}

func (p *parser) errorf(r row, format string, args ...any) error {
	return input.Place{Source: p.Source, Line: r.line}.Errorf(format, args...)
}

func (p *parser) notef(r row, format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf("Line %d ", r.line)+fmt.Sprintf(format, args...)+".")
}

func (p *parser) leaveOut(r row, why string) {
	p.notef(r, "is left out, since %s: %s", why, input.Quote(strings.Join(r.filled(), ", ")))
}

func (p *parser) read(r row) error {
	switch {
	case len(r.cells) > maxColumns:
		return p.errorf(r, "this row is past the limit of %d columns", maxColumns)
	case r.line == p.line:
		p.skipAssignments(r)
		return nil
	case r.line < p.line:
		p.leaveOut(r, "it is above the header")
		return nil
	case r.unclosed:
		return p.errorf(r, "a quotation mark opens a cell here, and none closes it; add one, or remove it")
	}
	if again := headerOf(r, p.separator); again.score() >= min(2, p.score()) && again.hasNames() == p.hasNames() {
		p.header = again // a second table may have its columns in another order
		p.leaveOut(r, "it is another header")
		p.skipAssignments(r)
		return nil
	}
	s := p.student(r)
	if why := p.notStudent(r, s); why != "" {
		p.leaveOut(r, why)
		p.skipAssignments(r)
		return nil
	}
	if err := p.check(r, s); err != nil {
		return err
	}
	if s.Email != "" && !strings.Contains(s.Email, "@") {
		p.notef(r, "has %s for an address, which is ignored", input.Quote(s.Email))
		s.Email = ""
	}
	if s.Name == "" {
		if s.Name = cmp.Or(s.Email, s.ID); s.Name == "" {
			p.leaveOut(r, "it has no name, ID or address")
			return nil
		}
		if p.hasNames() {
			p.notef(r, "has no name, so %s stands for one", input.Quote(s.Name))
		}
	}
	p.HasTeams = p.HasTeams || p.has(team)
	return p.add(r, s)
}

// add takes a student, unless an earlier row may be the same one.
func (p *parser) add(r row, s Student) error {
	same := func(a, b string) bool { return input.Fold(a) == input.Fold(b) }
	key := Canonical(cmp.Or(s.ID, s.Email, s.Name))
	if i, seen := p.byKey[key]; seen {
		old := p.Students[i]
		// With only a name to go by, any difference may mean two people.
		if same(old.Name, s.Name) && same(old.Email, s.Email) && same(old.Team, s.Team) && (s.identified() || slices.EqualFunc(p.rows[i].filled(), r.filled(), same)) {
			p.leaveOut(r, fmt.Sprintf("it repeats line %d", p.rows[i].line))
			return nil
		}
		return p.ambiguous(r, i, cmp.Or(s.ID, s.Email, s.Name))
	}
	if i, seen := p.byName[input.Fold(s.Name)]; seen && !(s.identified() && p.Students[i].identified()) {
		return p.ambiguous(r, i, s.Name)
	}
	if i, seen := p.byEmail[input.Fold(s.Email)]; seen && (s.ID == "" || p.Students[i].ID == "") {
		return p.ambiguous(r, i, s.Email)
	}
	if len(p.Students) == MaxStudents {
		return p.errorf(r, "the roster is past the limit of %d students", MaxStudents)
	}
	if i, seen := p.byTeam[input.Fold(s.Team)]; seen {
		s.Team = p.Students[i].Team
	}
	if !s.identified() && p.identifies() {
		p.notef(r, "has no ID or address, so %s is known by name alone", input.Quote(s.Name))
	}
	index := func(by map[string]int, text string) {
		if _, seen := by[input.Fold(text)]; !seen && text != "" {
			by[input.Fold(text)] = len(p.Students)
		}
	}
	index(p.byKey, key)
	index(p.byName, s.Name)
	index(p.byEmail, s.Email)
	index(p.byTeam, s.Team)
	p.Students = append(p.Students, s)
	p.rows = append(p.rows, r)
	return nil
}

func (s Student) identified() bool { return s.ID != "" || s.Email != "" }

func (p *parser) ambiguous(r row, earlier int, shared string) error {
	return p.errorf(r, "lines %d and %d both have %s, but differ otherwise; if they are one student remove a line, and if they are two give each an ID of their own",
		p.rows[earlier].line, r.line, input.Quote(shared))
}

// noteTeams says what the team column did, since a course system's groups may be its tutorials.
func (p *parser) noteTeams() {
	members := 0
	for _, s := range p.Students {
		if s.Team != "" {
			members++
		}
	}
	if members > 0 {
		p.Notes = append(p.Notes, fmt.Sprintf("The team or group column puts %s in %s.", report.Count(members, "student"), report.Count(len(p.byTeam), "team")))
	}
}
