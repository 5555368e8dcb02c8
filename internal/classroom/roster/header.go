package roster

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/agon/agon/internal/input"
)

// headerRows is how many rows, blank ones apart, are searched for the header.
const headerRows = 50

// A field is what a column holds.
type field int

const (
	fullName field = iota
	firstName
	lastName
	secondLastName
	id
	login
	email
	team
	role
	formerly
	fields
)

// headings gives those of each field, as [words] run together, the most trusted first.
var headings = [fields]string{
	fullName: "studentname fullname studentfullname name names displayname sortablename lastfirst lastnamefirstname namelastfirst firstnamelastname " +
		"firstandlastname firstnamesurname studentsname studentnames nameofstudent vollstandigername namevorname nachnamevorname vorundnachname " +
		"nomcomplet nomprenom nometprenom prenomnom prenometnom nomdeletudiant nom noms nombrecompleto nombreyapellidos nombreyapellido apellidosynombre " +
		"apellidosynombres apellidoynombre apellidosnombre nombredelalumno nombredelestudiante nombre nombres " +
		"student students learner participant studentin studierende studierender teilnehmer teilnehmerin etudiant etudiante etudiants eleve alumno alumna alumnoa alumnos estudiante estudiantes",
	firstName:      "firstname firstnames first givenname givennames forename forenames studentfirstname fname preferredfirstname preferredname vorname vornamen prenom prenoms",
	lastName:       "lastname last surname familyname studentlastname lname nachname familienname nomdefamille apellidos apellido primerapellido apellido1 apellidopaterno",
	secondLastName: "segundoapellido apellido2 apellidomaterno",
	// Canvas's gradebook and its list of groups name the same two IDs differently, and must agree.
	id: "sisuserid sisid studentid studentidnumber studentnumber studentno studentnr studentnum sid orgdefinedid idnumber universityid campusid " +
		"matriculationnumber registrationnumber rollnumber rollno matrikelnummer matrikelnr matrnr matrikel idnummer " +
		"numeroetudiant numerodetudiant netudiant noetudiant numerodidentification matricule codeetudiant numerodeid numerodeestudiante matricula nia dni " +
		"userid id canvasuserid",
	login: "sisloginid loginid username login netid uni anmeldename benutzername nomdutilisateur identifiant nombredeusuario usuario",
	email: "email emailaddress studentemail studentemailaddress schoolemail universityemail campusemail emailid mail emails emailadresse mailadresse " +
		"adressedecourriel adressecourriel courriel adresseemail adressemail adresseelectronique mel " +
		"direcciondecorreo direcciondecorreoelectronico correoelectronico correo direccionemail",
	team: "team teamname teams teamnumber teamno teamid projectteam equipe equipo groupname group groups groupnumber groupno projectgroup " +
		"gruppe gruppen gruppenname groupe groupes nomdugroupe grupo grupos",
	role:     "role roles rolename courserole userrole enrollmenttype rolle rollen rol",
	formerly: "formerly",
}

// A heading is a known column title. Its rank is its place among those of its field.
type heading struct {
	field field
	rank  int
}

var knownHeadings = sync.OnceValue(func() map[string]heading {
	known := map[string]heading{}
	for f, list := range headings {
		for rank, name := range strings.Fields(list) {
			known[name] = heading{field(f), rank}
		}
	}
	return known
})

// words returns a cell's runs of letters and digits, in lower case and without accents.
func words(cell string) []string {
	bare := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) || r == 'º' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(cell))
	return strings.FieldsFunc(bare, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// headingOf also knows a heading that has a remark in brackets.
func headingOf(cell string) (h heading, known bool) {
	if cell == "" || len(cell) > 80 || strings.Count(cell, "(") != strings.Count(cell, ")") {
		return h, false
	}
	h, known = knownHeadings()[strings.Join(words(cell), "")]
	if before, _, ok := strings.Cut(cell, "("); !known && ok && strings.HasSuffix(cell, ")") {
		return headingOf(before)
	}
	return h, known
}

// A header says where each field is. Its line is 0 if the file has none.
type header struct {
	line, width int
	separator   byte
	cells       []string
	// columns holds those of each field, the most trusted first.
	columns [fields][]int
}

func headerOf(r row, separator byte) header {
	h, ranks := header{line: r.line, width: len(r.cells), separator: separator, cells: r.cells}, map[int]int{}
	if len(r.cells) == 1 && slices.Contains([]string{"Sid", "Nia", "Mel", "Uni"}, r.cells[0]) {
		return h // alone, these headings are people
	}
	for column, cell := range r.cells {
		if known, ok := headingOf(cell); ok && len(ranks) < 100 {
			h.columns[known.field] = append(h.columns[known.field], column)
			ranks[column] = known.rank
		}
	}
	for _, columns := range h.columns {
		slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(ranks[a], ranks[b]) })
	}
	return h
}

func (h header) has(some ...field) bool {
	return slices.ContainsFunc(some, func(f field) bool { return len(h.columns[f]) > 0 })
}

func (h header) hasNames() bool   { return h.has(fullName, firstName, lastName) }
func (h header) identifies() bool { return h.has(id, login, email) }

// score counts the fields, if they are enough to tell who a row is.
func (h header) score() (n int) {
	for f := range fields {
		if h.has(f) && (h.hasNames() || h.identifies()) {
			n++
		}
	}
	return n
}

// findHeader takes the row and the separator that give the most fields, since a title may have one too.
func (p *parser) findHeader(text, separators string) error {
	for _, separator := range []byte(separators) {
		count := 0
		for r := range rows(text, separator) {
			h := headerOf(r, separator)
			if wider := h.width > p.width && (h.line == p.line || p.width == 1); h.score() > p.score() || h.score() == p.score() && wider {
				p.header = h
			}
			count++
			if count == headerRows {
				break
			}
		}
	}
	if p.score() > 0 {
		return nil
	}
	return p.assumeNames(text)
}

// assumeNames takes a file with no header if its lines can be nothing but names.
func (p *parser) assumeNames(text string) error {
	var first row
	for r := range rows(text, '\t') {
		if first.line == 0 {
			first = r
		}
		name := r.cells[0]
		if len(r.cells) > 1 || strings.ContainsAny(name, "0123456789@;|:<>{}") || strings.Count(name, ",") > min(1, strings.Count(name, ", ")) {
			return p.errorf(first, "no row names the columns, and the first is %s; add one above the students, such as Name,ID,Email,Team, of which Name is enough",
				input.Quote(strings.Join(first.cells, " ")))
		}
	}
	if first.line == 0 {
		return input.Place{Source: p.Source}.Errorf("the file is empty; write a header such as Name,ID,Email, and a row for each student")
	}
	p.header = header{width: 1, separator: '\t'}
	p.columns[fullName] = []int{0}
	p.Notes = append(p.Notes, "There is no header, so every line is read as a name, starting with "+input.Quote(first.cells[0])+".")
	return nil
}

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
		p.Notes = append(p.Notes, fmt.Sprintf("The column %s is ignored, since it looks like an assignment's marks.", input.Quote(p.cells[column])))
		for f := range p.columns {
			p.columns[f] = slices.DeleteFunc(p.columns[f], func(other int) bool { return other == column })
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
