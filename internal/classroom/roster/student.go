package roster

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/agon/agon/internal/input"
)

var (
	// nothing matches what systems write in place of an empty cell.
	nothing = regexp.MustCompile(`(?i)^([-–—_.?#]*|#?n/a|#(div/0!|ref!|value!|name\?|num!|nv)|no groups?|keine gruppen?|aucun groupe|pas de groupe|no hay grupos|sin grupo)$`)
	// noValue matches more of that, which could be somebody's name.
	noValue = regexp.MustCompile(`(?i)^(null|none|nan|tbd|unassigned)$`)
	// label matches the words of the rows that gradebooks add to those of the students.
	label = regexp.MustCompile(`^(points( possible)?|max(imum)? points|date|manual posting|muted|(student test|test student)|` +
		`((grand|sub|class|overall|group) )?(totals?|subtotal|count|average|median)|((total|number|count)( number)?( of)? )?(students|participants|rows|records)( (in )?total)?|total enrolled|` +
		`summe|gesamt|insgesamt|gesamtsumme|anzahl|durchschnitt|mittelwert|mogliche punkte|moyenne|effectif|points possibles|totales|total general|promedio|puntos posibles)$`)
	// labelOrName matches words that are a label unless the row has an ID.
	labelOrName = regexp.MustCompile(`^(mean|sum|suma)$`)
	// remark matches a lone cell that is a comment, a date or a subheading.
	remark = regexp.MustCompile(`(?i)^(#|//)|:( |$)|\d+[-/.]\d+[-/.]\d+|^(exported|generated|printed|downloaded|end of|section|page \d)\b`)
	staff  = regexp.MustCompile(`\b(teacher|instructor|professor|lecturer|ta|assistant|tutor|grader|marker|reader|designer|builder|observer|manager|admin|administrator|staff|faculty|` +
		`trainer|dozent|lehrer|lehrende[nr]?|lehrkraft|enseignant|professeur|tuteur|gestionnaire|profesor|docente|gestor)(s|in|innen|e|a|enrollment)?\b`)
	rounded = regexp.MustCompile(`^\d([.,]\d+)?[eE]\+\d+$`)
	grouped = regexp.MustCompile(`^[1-9]\d{0,2}([ ,.'’]\d{3})+$`)
	pointed = regexp.MustCompile(`^(\d+)[.,]00?$`)
)

// value returns a field from the most trusted of its columns that has it.
func (h header) value(r row, f field) string {
	for _, column := range h.columns[f] {
		if text := r.value(column, f); text != "" {
			return text
		}
	}
	return ""
}

// value returns a cell, or "" if it only stands for an empty one.
func (r row) value(column int, f field) string {
	if column >= len(r.cells) || nothing.MatchString(r.cells[column]) || f > secondLastName && noValue.MatchString(r.cells[column]) {
		return ""
	}
	return r.cells[column]
}

func (h header) student(r row) Student {
	// Brightspace starts an ID with #, and people with ', to keep it text.
	code := func(f field) string { return strings.TrimLeft(h.value(r, f), "#'") }
	s := Student{Name: h.name(r), ID: code(id), Email: strings.TrimPrefix(h.value(r, email), "mailto:"), Team: h.value(r, team)}
	s.Line, s.Formerly = r.line, code(formerly)
	if user := code(login); strings.Contains(user, "@") {
		s.Email = cmp.Or(s.Email, user)
	} else {
		s.ID = cmp.Or(s.ID, user)
	}
	for _, column := range slices.Concat(h.columns[id], h.columns[login]) {
		if other := strings.TrimLeft(r.value(column, id), "#'"); input.CheckName(other) == nil && !rounded.MatchString(other) {
			s.IDs = append(s.IDs, Canonical(other))
		}
	}
	return s
}

// Canonical folds an ID, and undoes what a spreadsheet does to one that it takes for a number.
func Canonical(id string) string {
	id = input.Fold(norm.NFKC.String(id))
	if grouped.MatchString(id) {
		return strings.Join(words(id), "")
	}
	return pointed.ReplaceAllString(id, "$1")
}

// name joins the parts. Name beside Vorname, and Nom beside Prénom, are last names, and Nombre beside Apellidos a first one.
func (h header) name(r row) string {
	full, first := h.value(r, fullName), h.value(r, firstName)
	last := input.Line(h.value(r, lastName) + " " + h.value(r, secondLastName))
	holds := func(part string) bool {
		whole, some := strings.Join(words(full), " "), strings.Join(words(part), " ")
		return whole != some && strings.Contains(" "+whole+" ", " "+some+" ")
	}
	switch {
	case full == "" || first != "" && last != "":
	case h.has(firstName) == h.has(lastName) || holds(first+last):
		return full
	case h.has(firstName):
		last = full
	default:
		first = full
	}
	return input.Line(first + " " + last)
}

// notStudent says why a row is no student's, or is "".
func (h header) notStudent(r row, s Student) string {
	if roles := h.value(r, role); roles != "" && !slices.ContainsFunc(strings.Split(roles, ","), func(one string) bool {
		return !staff.MatchString(strings.Join(words(one), " "))
	}) {
		return "its role is " + input.Quote(roles)
	}
	if strings.HasSuffix(h.value(r, login), "_previewuser") {
		return "it is Blackboard's preview user"
	}
	if strings.Contains(s.Email, "@") {
		return ""
	}
	filled, text := r.filled(), s.Name
	if !strings.ContainsFunc(text, unicode.IsLetter) {
		text = filled[0]
	}
	said := strings.Join(slices.DeleteFunc(words(text), func(word string) bool { return !strings.ContainsFunc(word, unicode.IsLetter) }), " ")
	switch {
	case strings.HasPrefix(text, "="):
	case label.MatchString(said), labelOrName.MatchString(said) && (s.ID == "" || s.ID == text), len(words(strings.Join(filled, ""))) == 0:
		return "it is not a student's"
	case len(filled) == 1 && !s.identified() && remark.MatchString(text),
		len(filled) == 1 && s.Name == "" && strings.Contains(text, " ") && strings.ContainsFunc(text, unicode.IsLetter):
		return "it is a remark"
	}
	return ""
}

// check refuses a row that has been damaged.
func (p *parser) check(r row, s Student) error {
	if len(r.cells) > p.width && slices.ContainsFunc(r.cells[p.width:], func(cell string) bool { return cell != "" }) && !p.aligned(s) {
		return p.errorf(r, "this row has more cells than the header's %d; put quotation marks around a name that holds %q, or name the extra column", p.width, string(p.separator))
	}
	if rounded.MatchString(s.ID) {
		return p.errorf(r, "a spreadsheet has rounded the ID to %s; export the list again, or format that column as text", s.ID)
	}
	for _, text := range []string{s.Name, s.ID, s.Email, s.Team} {
		if err := input.CheckName(text); text != "" && err != nil {
			return p.errorf(r, "%v", err)
		}
	}
	return nil
}

// aligned reports whether an address or a number to the right of the name is where it belongs,
// which shows that no separator in the name has moved the cells along.
func (h header) aligned(s Student) bool {
	after := func(f field) bool {
		return h.has(f) && !slices.ContainsFunc(slices.Concat(h.columns[:secondLastName+1]...), func(column int) bool { return column > h.columns[f][0] })
	}
	return after(email) && strings.Contains(s.Email, "@") || after(id) && strings.ContainsFunc(s.ID, unicode.IsDigit)
}
