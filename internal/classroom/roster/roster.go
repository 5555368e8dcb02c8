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
	source string
	header
	students []Student
	rows     []row // by student
	notes    []string
	hasTeams bool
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
	l, err := readList(source, text, separators)
	if err != nil {
		return Roster{}, err
	}
	return l.roster(), nil
}

func (l *parser) roster() Roster { return Roster{l.source, l.students, l.hasTeams, l.notes} }

// readList returns the list as far as it was read, also with an error.
func readList(source, text, separators string) (*parser, error) {
	file := input.Place{Source: source}
	l := &parser{source: source, byKey: map[string]int{}, byName: map[string]int{}, byEmail: map[string]int{}, byTeam: map[string]int{}}
	if err := l.findHeader(text, separators); err != nil {
		return l, err
	}
	count := 0
	for r := range rows(text, l.separator) {
		count++
		if count > maxRows {
			return l, file.Errorf("the file is past the limit of %d rows", maxRows)
		}
		if err := l.read(r); err != nil {
			return l, err
		}
	}
	if len(l.students) == 0 {
		return l, file.Errorf("%s", strings.Join(append([]string{"there are no students below the header; add a row for each."}, l.notes[:min(len(l.notes), 3)]...), " "))
	}
	l.noteTeams()
	return l, nil
}

func (l *parser) errorf(r row, format string, args ...any) error {
	return input.Place{Source: l.source, Line: r.line}.Errorf(format, args...)
}

func (l *parser) notef(r row, format string, args ...any) {
	l.notes = append(l.notes, fmt.Sprintf("Line %d ", r.line)+fmt.Sprintf(format, args...)+".")
}

func (l *parser) leaveOut(r row, why string) {
	l.notef(r, "is left out, since %s: %s", why, input.Quote(strings.Join(r.filled(), ", ")))
}

func (l *parser) read(r row) error {
	switch {
	case len(r.cells) > maxColumns:
		return l.errorf(r, "this row is past the limit of %d columns", maxColumns)
	case r.line == l.line:
		l.skipAssignments(r)
		return nil
	case r.line < l.line:
		l.leaveOut(r, "it is above the header")
		return nil
	case r.unclosed:
		return l.errorf(r, "a quotation mark opens a cell here, and none closes it; add one, or remove it")
	}
	if again := headerOf(r, l.separator); again.score() >= min(2, l.score()) && again.hasNames() == l.hasNames() {
		l.header = again // a second table may have its columns in another order
		l.leaveOut(r, "it is another header")
		l.skipAssignments(r)
		return nil
	}
	s := l.student(r)
	if why := l.notStudent(r, s); why != "" {
		l.leaveOut(r, why)
		l.skipAssignments(r)
		return nil
	}
	if err := l.check(r, s); err != nil {
		return err
	}
	if s.Email != "" && !strings.Contains(s.Email, "@") {
		l.notef(r, "has %s for an address, which is ignored", input.Quote(s.Email))
		s.Email = ""
	}
	if s.Name == "" {
		if s.Name = cmp.Or(s.Email, s.ID); s.Name == "" {
			l.leaveOut(r, "it has no name, ID or address")
			return nil
		}
		if l.hasNames() {
			l.notef(r, "has no name, so %s stands for one", input.Quote(s.Name))
		}
	}
	l.hasTeams = l.hasTeams || l.has(team)
	return l.add(r, s)
}

// add takes a student, unless an earlier row may be the same one.
func (l *parser) add(r row, s Student) error {
	same := func(a, b string) bool { return input.Fold(a) == input.Fold(b) }
	key := Canonical(cmp.Or(s.ID, s.Email, s.Name))
	if i, seen := l.byKey[key]; seen {
		old := l.students[i]
		// With only a name to go by, any difference may mean two people.
		if same(old.Name, s.Name) && same(old.Email, s.Email) && same(old.Team, s.Team) && (s.identified() || slices.EqualFunc(l.rows[i].filled(), r.filled(), same)) {
			l.leaveOut(r, fmt.Sprintf("it repeats line %d", l.rows[i].line))
			return nil
		}
		return l.ambiguous(r, i, cmp.Or(s.ID, s.Email, s.Name))
	}
	if i, seen := l.byName[input.Fold(s.Name)]; seen && !(s.identified() && l.students[i].identified()) {
		return l.ambiguous(r, i, s.Name)
	}
	if i, seen := l.byEmail[input.Fold(s.Email)]; seen && (s.ID == "" || l.students[i].ID == "") {
		return l.ambiguous(r, i, s.Email)
	}
	if len(l.students) == MaxStudents {
		return l.errorf(r, "the roster is past the limit of %d students", MaxStudents)
	}
	if i, seen := l.byTeam[input.Fold(s.Team)]; seen {
		s.Team = l.students[i].Team
	}
	if !s.identified() && l.identifies() {
		l.notef(r, "has no ID or address, so %s is known by name alone", input.Quote(s.Name))
	}
	index := func(by map[string]int, text string) {
		if _, seen := by[input.Fold(text)]; !seen && text != "" {
			by[input.Fold(text)] = len(l.students)
		}
	}
	index(l.byKey, key)
	index(l.byName, s.Name)
	index(l.byEmail, s.Email)
	index(l.byTeam, s.Team)
	l.students = append(l.students, s)
	l.rows = append(l.rows, r)
	return nil
}

func (s Student) identified() bool { return s.ID != "" || s.Email != "" }

func (l *parser) ambiguous(r row, earlier int, shared string) error {
	return l.errorf(r, "lines %d and %d both have %s, but differ otherwise; if they are one student remove a line, and if they are two give each an ID of their own",
		l.rows[earlier].line, r.line, input.Quote(shared))
}

// noteTeams says what the team column did, since a course system's groups may be its tutorials.
func (l *parser) noteTeams() {
	members := 0
	for _, s := range l.students {
		if s.Team != "" {
			members++
		}
	}
	if members > 0 {
		l.notes = append(l.notes, fmt.Sprintf("The team or group column puts %s in %s.", report.Count(members, "student"), report.Count(len(l.byTeam), "team")))
	}
}
