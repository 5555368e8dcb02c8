package game

import (
	"cmp"
	"fmt"
	"math/big"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
)

// isGambit goes by the first word as well as the name, since a pipe has no
// extension and Notepad adds its own.
func isGambit(filename, text string) bool {
	s := newScanner(filename, text)
	return s.is("NFG") || s.is("EFG") || strings.EqualFold(filepath.Ext(filename), ".nfg")
}

// parseNFG reads Gambit's strategic game format, in either variant.
func parseNFG(filename, text string) (*Game, error) {
	s := newScanner(filename, text)
	title, err := s.header()
	if err != nil {
		return nil, err
	}
	players, err := s.players()
	if err != nil {
		return nil, err
	}
	if err := s.strategies(&players); err != nil {
		return nil, err
	}
	description, _ := s.quoted()
	rows, columns := len(players[Row].Actions), len(players[Column].Actions)
	body := s.payoffBody
	if s.accept("{") {
		body = s.outcomeBody
	}
	cells, err := body(rows, columns)
	if err != nil {
		return nil, err
	}
	if s.kind != endToken {
		return nil, s.expected(fmt.Sprintf("the end of the file after all %d x %d cells", rows, columns))
	}
	g, err := New(Definition{
		Name: cmp.Or(asName(title), input.Stem(filename)), Description: input.Line(description),
		Row: players[Row], Column: players[Column],
		Payoffs: func(o Outcome) (row, column *big.Rat) {
			cell := cells[o.Actions[Column]*rows+o.Actions[Row]]
			return cell[Row], cell[Column]
		},
	})
	if err != nil {
		return nil, input.Place{Source: filename}.Errorf("%v", err)
	}
	return g, nil
}

func (s *scanner) header() (title string, err error) {
	if s.is("EFG") {
		return "", s.errorf("this is a game tree, which agon does not read; export it from Gambit as a strategic game (.nfg)")
	}
	for _, words := range [][]string{{"NFG"}, {"1"}, {"R", "D"}} {
		if input.Find(words, s.token()) < 0 {
			return "", s.expected("the file to begin with NFG 1 R")
		}
		s.advance()
	}
	title, ok := s.quoted()
	if !ok {
		return "", s.expected("the game's title in double quotes")
	}
	return title, nil
}

// labels reads a list in braces, and keeps no more than a game could use.
func (s *scanner) labels(what string) (labels []string, count int, err error) {
	if !s.accept("{") {
		return nil, 0, s.expected("{ and then " + what)
	}
	for ; count == 0 || !s.accept("}"); count++ {
		label, ok := s.quoted()
		if !ok {
			return nil, 0, s.expected(what + " in double quotes, with only spaces between them, and then }")
		}
		if count < maxActions {
			labels = append(labels, asName(label))
		}
	}
	return labels, count, nil
}

func (s *scanner) players() (players [2]Player, err error) {
	start := s.start
	names, count, err := s.labels("the players' names")
	switch {
	case err != nil:
		return players, err
	case count == 1:
		return players, s.errorAt(start, "this game has 1 player; agon plays and solves only games of two players")
	case count > 2:
		return players, s.errorAt(start, "this game has %d players; agon plays and solves only games of two players", count)
	}
	return [2]Player{{Name: names[Row]}, {Name: names[Column]}}, nil
}

func (s *scanner) strategies(players *[2]Player) error {
	if !s.accept("{") {
		return s.expected("the players' numbers of strategies, as in { 2 3 }, or a list of labels for each")
	}
	labelled := s.token() == "{"
	for role := range Role(2) {
		labels, err := s.strategiesOf(role, labelled)
		if err != nil {
			return err
		}
		players[role].Actions = distinctNames(labels)
	}
	if !s.accept("}") {
		return s.expected("} after the strategies of the two players")
	}
	return nil
}

func (s *scanner) strategiesOf(role Role, labelled bool) ([]string, error) {
	if !labelled {
		count, err := s.integer(fmt.Sprintf("player %d's number of strategies", role+1), 1, maxActions)
		return make([]string, count), err
	}
	start := s.start
	labels, count, err := s.labels(fmt.Sprintf("player %d's strategies", role+1))
	if count > maxActions {
		return nil, s.errorAt(start, "%d strategies are past the limit of %d", count, maxActions)
	}
	return labels, err
}

func (s *scanner) integer(what string, least, most int) (int, error) {
	if s.kind != wordToken {
		return 0, s.expected(what)
	}
	n, err := num.ParseInt(s.token(), least, most)
	if err != nil {
		return 0, s.errorf("%s: %v", what, err)
	}
	s.advance()
	return n, nil
}

func (s *scanner) payoff() (*big.Rat, error) {
	if s.token() == "," {
		return nil, s.errorf("a comma does not belong here; put spaces between payoffs, and write decimals with a point")
	}
	if s.kind != wordToken || strings.ContainsAny(s.token(), "#“”„") {
		return nil, s.expected("a payoff")
	}
	p, err := num.Parse(s.token())
	if err != nil {
		return nil, s.errorf("%v", err)
	}
	s.advance()
	return p, nil
}

// payoffBody returns the cells column by column, as outcomeBody does.
func (s *scanner) payoffBody(rows, columns int) (cells [][2]*big.Rat, err error) {
	for i := range rows * columns {
		var cell [2]*big.Rat
		for role := range cell {
			if s.kind == endToken {
				return nil, s.expected(fmt.Sprintf("%d payoffs, two for each of %d x %d cells, but found %d", 2*rows*columns, rows, columns, 2*i+role))
			}
			if cell[role], err = s.payoff(); err != nil {
				return nil, err
			}
		}
		cells = append(cells, cell)
	}
	return cells, nil
}

func (s *scanner) outcomeBody(rows, columns int) (cells [][2]*big.Rat, err error) {
	listed := [][2]*big.Rat{{new(big.Rat), new(big.Rat)}} // number 0 pays nothing
	for !s.accept("}") {
		if len(listed) > maxOutcomes {
			return nil, s.errorf("the outcomes are past the limit of %d", maxOutcomes)
		}
		outcome, err := s.outcome()
		if err != nil {
			return nil, err
		}
		listed = append(listed, outcome)
	}
	for i := range rows * columns {
		if s.kind == endToken {
			return nil, s.expected(fmt.Sprintf("an outcome's number for each of %d x %d cells, but found %d", rows, columns, i))
		}
		n, err := s.integer("an outcome's number", 0, len(listed)-1)
		if err != nil {
			return nil, err
		}
		cells = append(cells, listed[n])
	}
	return cells, nil
}

func (s *scanner) outcome() (cell [2]*big.Rat, err error) {
	if !s.accept("{") {
		return cell, s.expected(`an outcome such as { "" 7, 3 }, or } after the last`)
	}
	if _, ok := s.quoted(); !ok {
		return cell, s.expected(`the outcome's label in double quotes, or ""`)
	}
	for role := range cell {
		if cell[role], err = s.payoff(); err != nil {
			return cell, err
		}
		s.accept(",")
	}
	if !s.accept("}") {
		return cell, s.expected("} after the two players' payoffs (write decimals with a point)")
	}
	return cell, nil
}

// asName makes any text fit to be a name, unless it is blank.
func asName(text string) string {
	if input.CheckName(text) != nil {
		text = shortened(input.Line(text), input.MaxName)
	}
	return strings.TrimSpace(text)
}

func shortened(text string, characters int) string { return fmt.Sprintf("%.*s", characters, text) }

// distinctNames names empty labels by their positions, and adds _1, _2 and so
// on to those that are repeated.
func distinctNames(labels []string) []string {
	names, uses := make([]string, len(labels)), map[string]int{}
	for i, label := range labels {
		names[i] = cmp.Or(label, strconv.Itoa(i+1))
		uses[input.Fold(names[i])]++
	}
	last := map[string]int{}
	for i, name := range names {
		key := input.Fold(name)
		if uses[key] == 1 {
			continue
		}
		for uses[input.Fold(names[i])] > 0 {
			last[key]++
			suffix := "_" + strconv.Itoa(last[key])
			names[i] = shortened(name, input.MaxName-len(suffix)) + suffix
		}
		uses[input.Fold(names[i])] = 1
	}
	return names
}
