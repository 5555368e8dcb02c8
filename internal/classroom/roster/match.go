package roster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agon/agon/internal/input"
)

// New stands in a [Matching] for a row that is nobody whom the class knows.
const New = -1

// maxComparisons bounds the search for corrected names. Past it, the file is another class and no correction.
const maxComparisons = 250_000

// A Known is a student whom the class has, or has had. IDs holds every ID and login that a roster has given them.
type Known struct {
	ID, Name, Email string
	IDs             []string
	Dropped         bool
}

// A Matching says who the rows of a roster are.
type Matching struct {
	// Known holds an index among the known students for each row, or [New].
	Known []int
	// Guesses describe the matches that are likely but not certain, for the instructor to confirm.
	Guesses []string
}

// describe names a student, with the ID or address that tells them from a namesake.
func describe(name, id, email string) string {
	if other := cmp.Or(id, email); other != "" && other != name {
		return fmt.Sprintf("%s (%s)", name, other)
	}
	return name
}

func (k Known) String() string   { return describe(k.Name, k.ID, k.Email) }
func (s Student) String() string { return describe(s.Name, s.ID, s.Email) }

// Named reports whether the row has a name of its own, and not its address or ID in place of one.
func (s Student) Named() bool { return s.Name != s.Email && s.Name != s.ID }

// nameKey is the same for "Lee, Ann" and "ann lee", and with or without accents.
func nameKey(name string) string {
	return cmp.Or(strings.Join(slices.Sorted(slices.Values(words(name))), " "), name)
}

// differ reports whether two IDs or addresses are both there, and are not the same.
func differ(a, b string) bool { return a != "" && b != "" && Canonical(a) != Canonical(b) }

// An index leads from text to the known students who have it.
type index map[string][]int

func (x index) add(key string, i int) {
	if key != "" && !slices.Contains(x[key], i) {
		x[key] = append(x[key], i)
	}
}

// A matcher gives known students to rows, on the strongest evidence first.
type matcher struct {
	Roster
	Matching
	known []Known
	// rowOf is the inverse of Matching.Known.
	rowOf                          map[int]int
	byID, byAnyID, byEmail, byName index
}

// Match finds each row's student: by the Formerly column, the ID, the address, another ID or login, or the name.
// It refuses a row that could be two students, and one whose evidence conflicts.
func (r Roster) Match(known []Known) (Matching, error) {
	m := &matcher{Roster: r, known: known, rowOf: map[int]int{}, byID: index{}, byAnyID: index{}, byEmail: index{}, byName: index{}}
	m.Known = slices.Repeat([]int{New}, len(r.Students))
	for i, k := range known {
		m.byID.add(Canonical(k.ID), i)
		m.byEmail.add(Canonical(k.Email), i)
		m.byName.add(nameKey(k.Name), i)
		for _, id := range slices.Concat(k.IDs, []string{k.ID, k.Email}) {
			m.byAnyID.add(Canonical(id), i)
		}
	}
	for _, step := range []func(Student) []int{m.declared, m.sameID, m.sameEmail, m.sameOtherID, m.sameSpelling, m.sameName} {
		if err := m.assign(step); err != nil {
			return Matching{}, err
		}
	}
	for row := range r.Students {
		if err := m.check(row); err != nil {
			return Matching{}, err
		}
	}
	err := m.matchMisspelt()
	return m.Matching, err
}

func (m *matcher) declared(s Student) []int {
	if found := m.byAnyID[Canonical(s.Formerly)]; found != nil {
		return found
	}
	return m.byName[nameKey(s.Formerly)]
}

func (m *matcher) sameID(s Student) []int    { return m.byID[Canonical(s.ID)] }
func (m *matcher) sameEmail(s Student) []int { return m.byEmail[Canonical(s.Email)] }

func (m *matcher) sameOtherID(s Student) (found []int) {
	for _, id := range slices.Concat(s.IDs, []string{Canonical(s.Email)}) {
		found = append(found, m.byAnyID[id]...)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// sameSpelling tells "Wei Wang" from "Wang Wei" where the class has both.
func (m *matcher) sameSpelling(s Student) []int {
	return slices.DeleteFunc(m.sameName(s), func(i int) bool { return input.Fold(m.known[i].Name) != input.Fold(s.Name) })
}

// sameName leaves out the namesakes whose ID or address shows that they are someone else.
func (m *matcher) sameName(s Student) []int {
	return slices.DeleteFunc(slices.Clone(m.byName[nameKey(s.Name)]), func(i int) bool { return m.known[i].contradicts(s) })
}

// contradicts forgives an ID its leading zeros, which spreadsheets drop.
func (k Known) contradicts(s Student) bool {
	if k.ID != "" && s.ID != "" {
		return strings.TrimLeft(Canonical(k.ID), "0") != strings.TrimLeft(Canonical(s.ID), "0")
	}
	return differ(k.Email, s.Email)
}

// unlisted keeps the students that no row has been matched to.
func (m *matcher) unlisted(students []int) []int {
	return slices.DeleteFunc(slices.Clone(students), func(i int) bool {
		_, listed := m.rowOf[i]
		return listed
	})
}

// assign matches each row that is still open to its candidate, who must be that row's alone.
func (m *matcher) assign(candidates func(Student) []int) error {
	claims := map[int]int{}
	for row, s := range m.Students {
		if m.Known[row] != New {
			continue
		}
		found := m.unlisted(candidates(s))
		if enrolled := m.enrolled(found); len(enrolled) > 0 {
			found = enrolled
		}
		if len(found) > 1 {
			return m.ambiguous(s, "%s could be %s", s, m.list(found, "or"))
		}
		if len(found) == 0 {
			continue
		}
		if other, claimed := claims[found[0]]; claimed {
			return m.ambiguous(s, "lines %d and %d could both be %s", m.Students[other].Line, s.Line, m.known[found[0]])
		}
		claims[found[0]] = row
	}
	for i, row := range claims {
		m.Known[row], m.rowOf[i] = i, row
	}
	return nil
}

func (m *matcher) enrolled(students []int) []int {
	return slices.DeleteFunc(slices.Clone(students), func(i int) bool { return m.known[i].Dropped })
}

func (m *matcher) list(students []int, conjunction string) string {
	var names []string
	for _, i := range students {
		names = append(names, m.known[i].String())
	}
	return input.List(names, conjunction)
}

func (m *matcher) ambiguous(s Student, format string, args ...any) error {
	return input.Place{Source: m.Source, Line: s.Line}.Errorf("%s, so nothing was changed; list every one of them with the ID that the class has for them, "+
		"or add a column Formerly with the ID, address or name that the class has for this row's student", fmt.Sprintf(format, args...))
}

// check refuses a row whose ID, address and name point to different students.
func (m *matcher) check(row int) error {
	s, i := m.Students[row], m.Known[row]
	if declared := m.declared(s); len(declared) > 0 {
		if !slices.Contains(declared, i) {
			return m.ambiguous(s, "line %d is %s too", m.Students[m.rowOf[declared[0]]].Line, m.known[declared[0]])
		}
		if holders := m.unlisted(m.sameID(s)); len(m.enrolled(holders)) > 0 {
			return m.ambiguous(s, "%s has the ID of %s", s, m.list(holders, "and"))
		}
		return nil
	}
	if i == New {
		return m.checkNew(s)
	}
	k := m.known[i]
	renamed := s.Named() && k.Name != k.ID && k.Name != k.Email && nameKey(s.Name) != nameKey(k.Name)
	readdressed := differ(s.Email, k.Email)
	// Someone else has the row's address or name, and no row of their own that keeps it.
	var rivals []int
	for _, other := range m.byEmail[Canonical(s.Email)] {
		if at, listed := m.rowOf[other]; other != i && Canonical(s.Email) != Canonical(k.Email) && (!listed || differ(m.Students[at].Email, s.Email)) {
			rivals = append(rivals, other)
		}
	}
	for _, other := range m.byName[nameKey(s.Name)] {
		if at, listed := m.rowOf[other]; renamed && (!listed || nameKey(m.Students[at].Name) != nameKey(s.Name)) {
			rivals = append(rivals, other)
		}
	}
	rivals = m.enrolled(rivals)
	switch {
	case len(rivals) > 0:
		return m.ambiguous(s, "%s could be %s or %s", s, k, m.known[rivals[0]])
	case renamed && differ(s.ID, k.ID) && !isSimilarName(s.Name, k.Name):
		return m.ambiguous(s, "%s shares an address or a login with %s, but has another name and ID", s, k)
	case renamed && readdressed:
		m.Guesses = append(m.Guesses, fmt.Sprintf("Line %d, %s, has another name and address than %s, but takes their token and work.", s.Line, s, k))
	}
	return nil
}

// checkNew refuses a newcomer who could be a namesake of a student whom the file lacks, or that student with a new ID or address.
func (m *matcher) checkNew(s Student) error {
	for _, i := range m.enrolled(m.unlisted(m.byName[nameKey(s.Name)])) {
		if k := m.known[i]; !differ(s.ID, k.ID) || !differ(s.Email, k.Email) {
			return m.ambiguous(s, "%s could be %s or a namesake", s, k)
		}
	}
	return nil
}

// matchMisspelt matches a row to a student whom the file lacks, if nothing but a slip in the name tells them apart.
func (m *matcher) matchMisspelt() error {
	var lacking []int
	for i, k := range m.known {
		if _, listed := m.rowOf[i]; !listed && !k.Dropped {
			lacking = append(lacking, i)
		}
	}
	if len(lacking)*(len(m.Students)-len(m.rowOf)) > maxComparisons {
		return nil
	}
	before := slices.Clone(m.Known)
	err := m.assign(func(s Student) []int {
		return slices.DeleteFunc(slices.Clone(lacking), func(i int) bool {
			return m.known[i].contradicts(s) || !s.Named() || !isSimilarName(s.Name, m.known[i].Name)
		})
	})
	for row, s := range m.Students {
		if i := m.Known[row]; i != before[row] {
			m.Guesses = append(m.Guesses, fmt.Sprintf("Line %d, %s, is taken for %s, and keeps their token and work. If they are two students, list both.", s.Line, s, m.known[i]))
		}
	}
	return err
}

// isSimilarName reports whether one name is another with a slip of a letter or two, or with a middle name.
func isSimilarName(a, b string) bool {
	digits := func(name string) []string {
		return strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsDigit(r) })
	}
	if !slices.Equal(digits(a), digits(b)) {
		return false
	}
	short, long := words(a), words(b)
	if len(short) > len(long) {
		short, long = long, short
	}
	if len(short) > 1 && !slices.ContainsFunc(short, func(word string) bool { return !slices.Contains(long, word) }) {
		return true
	}
	near := func(a, b string) bool {
		x, y := []rune(a), []rune(b)
		return input.EditDistance(x, y) <= min(2, max(len(x), len(y))/4)
	}
	return near(strings.Join(short, ""), strings.Join(long, "")) || near(nameKey(a), nameKey(b))
}

// Update returns the student as a row describes them. What the row lacks stays, and so does an ID
// that the row gives only in a lesser form: as a login, or without its leading zeros.
func (k Known) Update(s Student) Known {
	id, old := Canonical(s.ID), Canonical(k.ID)
	lesser := strings.HasSuffix(old, id) && !k.contradicts(s) && id != old || slices.Contains(k.IDs, id) && !slices.Contains(s.IDs, old) && s.Formerly == ""
	if k.ID == "" || s.ID != "" && !lesser {
		k.ID = s.ID
	}
	if k.Name == "" || s.Named() {
		k.Name = s.Name
	}
	k.Email, k.Dropped = cmp.Or(s.Email, k.Email), false
	ids := slices.DeleteFunc(slices.Concat(k.IDs, s.IDs, []string{old}), func(id string) bool { return id == "" })
	slices.Sort(ids)
	k.IDs = slices.Compact(ids)
	return k
}
