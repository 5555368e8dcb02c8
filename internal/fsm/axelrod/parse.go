package axelrod

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agon/agon/internal/input"
)

const rowForm = "(state, opponent's last move, next state, my move), as in (1, C, 2, D)"

// A parser picks a machine's three arguments out of the code around them.
type parser struct {
	source  string
	machine *Machine
	// rows lists the transitions in the file's order.
	rows []row
	// These hold each value that the file gives for an argument.
	initialStates, initialActions [][]token
}

// A row is one transition, with its line in the file.
type row struct {
	from, to step
	line     int
}

func (p *parser) at(line int) input.Place { return input.Place{Source: p.source, Line: line} }

func (p *parser) note(line int, format string, args ...any) {
	const maxNotes = 10
	if len(p.machine.Notes) < maxNotes {
		p.machine.Notes = append(p.machine.Notes, fmt.Sprintf("%v: warning: %s", p.at(line), fmt.Sprintf(format, args...)))
	}
}

// ParseState reads the number of a state.
func ParseState(text string) (int, error) {
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32)
	if err != nil {
		return 0, input.Errorf("expected a state, which is a whole number of up to 9 digits, but found %s", input.Quote(text))
	}
	return int(n), nil
}

// ParseMove reads C or D, in any of the ways that Python or agon writes them.
func ParseMove(text string) (Move, error) {
	switch strings.ToLower(strings.TrimSpace(text[strings.LastIndexByte(text, '.')+1:])) {
	case "c", "cooperate":
		return C, nil
	case "d", "defect":
		return D, nil
	}
	return 0, input.Errorf("expected the move C or D, but found %s", input.Quote(text))
}

// value reads an item that should be a single word.
func value[T any](at input.Place, item []token, parse func(string) (T, error)) (v T, err error) {
	if len(item) != 1 {
		return v, at.Errorf("expected one value, but found %s; put one comma between values", spell(item...))
	}
	at.Line = item[0].line
	if v, err = parse(item[0].text); err != nil {
		return v, at.Errorf("%v", err)
	}
	return v, nil
}

// looksLikeRow is generous, so that a slip in a transition is reported and not skipped.
func looksLikeRow(t token) bool {
	numbers, moves := 0, 0
	for _, c := range t.children {
		if c.kind == brackets || c.is("=") || c.is(":") {
			return false
		}
		if _, err := strconv.Atoi(c.text); err == nil {
			numbers++
		} else if strings.EqualFold(c.name(), "c") || strings.EqualFold(c.name(), "d") {
			moves++
		}
	}
	return numbers > 0 && moves > 0 || numbers+moves > 0 && len(items(t.children)) == 4
}

// callee returns the name of the function whose arguments are tokens[i], or "".
func callee(tokens []token, i int) string {
	if i == 0 || tokens[i].kind != brackets || tokens[i-1].kind != word || tokens[i-1].line != tokens[i].line {
		return ""
	}
	return tokens[i-1].name()
}

// walk reads the tokens between one pair of brackets, or outside all of them.
func (p *parser) walk(tokens []token, outermost bool) error {
	isRow, hasRows := make([]bool, len(tokens)), false
	for i, t := range tokens {
		isRow[i] = callee(tokens, i) == "" && looksLikeRow(t)
		if isRow[i] && !hasRows && len(p.rows) > 0 {
			return p.second(t)
		}
		hasRows = hasRows || isRow[i]
	}
	mine := 0
	for i, t := range tokens {
		var err error
		switch inList := hasRows && !outermost; {
		case isRow[i] && mine < len(p.rows):
			err = p.second(t)
		case isRow[i], inList && t.kind == brackets:
			mine, err = mine+1, p.row(t)
		case inList && !t.is(","):
			err = p.at(t.line).Errorf("found %s among the transitions; each is %s", spell(t), rowForm)
		case t.kind == brackets:
			if name := callee(tokens, i); (name == "FSMPlayer" || name == "SimpleFSM" || name == "__init__") && (i < 2 || tokens[i-2].text != "def") {
				p.positional(items(t.children))
			}
			before := len(p.rows)
			if err = p.walk(t.children, false); err == nil && mine > 0 && len(p.rows) > before {
				err = p.second(t)
			}
		default:
			p.assignment(tokens[i:])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *parser) second(t token) error {
	return p.at(t.line).Errorf("a second list of transitions starts here, after the one on line %d; keep one machine in a file, with one pair of brackets around all its transitions", p.rows[0].line)
}

func (p *parser) row(t token) (err error) {
	at, values := p.at(t.line), items(t.children)
	if len(values) != 4 {
		return at.Errorf("a transition has 4 values with commas between them, and this has %d; write %s", len(values), rowForm)
	}
	r := row{line: t.line}
	for i, s := range []*step{&r.from, &r.to} {
		if s.state, err = value(at, values[2*i], ParseState); err != nil {
			return err
		}
		if s.move, err = value(at, values[2*i+1], ParseMove); err != nil {
			return err
		}
	}
	p.rows = append(p.rows, r)
	return nil
}

// positional reads FSMPlayer(transitions, 1, C).
func (p *parser) positional(arguments [][]token) {
	if len(arguments) > 0 && len(arguments[0]) == 1 && arguments[0][0].text == "self" {
		arguments = arguments[1:]
	}
	for i, into := range []*[][]token{&p.initialStates, &p.initialActions} {
		if i+1 < len(arguments) && len(arguments[i+1]) > 0 && !slices.ContainsFunc(arguments[i+1], func(t token) bool { return t.is("=") || t.is("*") }) {
			*into = append(*into, arguments[i+1])
		}
	}
}

// assignment reads the start of tokens if it is name=value, "name": value or name: type = value.
func (p *parser) assignment(tokens []token) {
	if len(tokens) < 3 || !tokens[1].is("=") && !tokens[1].is(":") {
		return
	}
	from := 2
	if len(tokens) > 4 && tokens[1].is(":") && tokens[3].is("=") {
		from = 4
	}
	// The value goes on through any arithmetic, which is then refused and not misread.
	to := from + 1
	if to+1 < len(tokens) && tokens[to].kind == mark && strings.Contains("+*/%", tokens[to].text) {
		to += 2
	}
	switch argumentName(tokens[0]) {
	case "initial_state":
		p.initialStates = append(p.initialStates, tokens[from:to])
	case "initial_action":
		p.initialActions = append(p.initialActions, tokens[from:to])
	case "name":
		if tokens[from].kind == quoted && p.machine.Name == "" {
			p.machine.Name = input.Line(tokens[from].text)
		}
	}
}

func argumentName(t token) string { return strings.ReplaceAll(strings.ToLower(t.name()), "-", "_") }

// argument returns the one value that the file gives for a name, and its line, or else line 0.
func argument[T comparable](p *parser, name string, given [][]token, parse func(string) (T, error)) (v T, line int, err error) {
	for _, item := range given {
		if argumentName(item[0]) == name { // a variable of the same name passes its value on
			continue
		}
		next, err := value(p.at(item[0].line), item, parse)
		if err != nil {
			return v, 0, fmt.Errorf("%w; mend %s, or override it with --%s", err, name, strings.ReplaceAll(name, "_", "-"))
		}
		if line > 0 && next != v {
			return v, 0, p.at(item[0].line).Errorf("%s is already %v on line %d; keep one", name, v, line)
		}
		v, line = next, item[0].line
	}
	return v, line, nil
}
