package roster

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/agon/agon/internal/input"
)

var (
	// markRemark matches the words in brackets after an assignment's name: Canvas's number for it, its
	// points, or the form in which Moodle shows it. Blackboard's and Brightspace's match no heading anyway.
	markRemark = regexp.MustCompile(`^((max|maximum|out of|total|sur) )?[\d ]+(pts?|points?|marks?|punkte?|puntos?)?$|` +
		`^(real|percentage|letter|feedback|points|score|grade|punkte|prozent|prozentwert|note|notenstufe|buchstabe|brut|pourcentage|lettre|porcentaje|letra|retroalimentacion|comentarios)$`)
	// pointsLabel matches the words that begin a row of the most points for each assignment.
	pointsLabel = regexp.MustCompile(`^(points( possible)?|max(imum)? points|mogliche punkte|points possibles|puntos posibles)$`)
)

// skipAssignments stops reading the columns that hold marks, though they have headings such as "Team".
// The row is the header, or one that is no student's.
func (p *parser) skipAssignments(r row) {
	isPoints := pointsLabel.MatchString(strings.Join(words(r.filled()[0]), " "))
	for _, column := range slices.Sorted(slices.Values(slices.Concat(p.columns[:]...))) {
		if column == 0 { // no gradebook begins with marks, but a list may begin with "Students (25)"
			continue
		}
		hasPoints := isPoints && strings.ContainsFunc(r.value(column, team), unicode.IsDigit)
		if !hasPoints && (r.line != p.line || !p.namesAssignment(column)) {
			continue
		}
		p.notes = append(p.notes, fmt.Sprintf("The column %s is ignored, since it looks like an assignment's marks.", input.Quote(p.cells[column])))
		for f := range p.columns {
			p.columns[f] = slices.DeleteFunc(p.columns[f], func(other int) bool { return other == column })
			if len(p.columns[f]) == 0 {
				p.columns[f] = nil
			}
		}
	}
}

// namesAssignment reports whether a column's heading is one that a gradebook gives an assignment.
func (h header) namesAssignment(column int) bool {
	heading := h.cells[column]
	if slices.Contains(h.cells, heading+" - Max Points") { // as in Gradescope
		return true
	}
	bracket := strings.LastIndex(heading, "(")
	return bracket > 0 && markRemark.MatchString(strings.Join(words(heading[bracket:]), " "))
}
