package edgelist

import (
	"regexp"
	"strings"
)

// blanks stands for the separator of a file that has any run of spaces or tabs between its columns.
const blanks = ' '

// A scanner splits a text into rows of fields. It passes over comments and empty rows.
type scanner struct {
	text      string // what is left to read
	lines     int    // how many have been read
	separator byte
	// hashtags is the number of fields with which a row that starts "#name" is no comment, or 0.
	hashtags int

	line       int // where the latest row began
	fields     []string
	quoted     bool   // whether its first field is in quotes
	attributes string // the start of networkx's {...} at its end, which is not among the fields
	unclosed   bool   // whether one of its quotes is never closed
}

func (s *scanner) next() bool {
	for s.text != "" {
		s.line = s.lines + 1
		line, rest, _ := strings.Cut(s.text, "\n")
		line = strings.TrimLeft(line, " \t")
		comment := line == "" || line[0] == '#' || line[0] == '%' || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "```")
		if comment && (len(line) < 2 || line[0] != '#' || line[1] <= '#' || 1+strings.Count(line, string(s.separator)) != s.hashtags) {
			s.text, s.lines = rest, s.line
			continue
		}
		separator := s.separator
		if separator == '\t' && !strings.Contains(strings.TrimSpace(line), "\t") && strings.Trim(line, " 0123456789") == "" {
			separator = blanks
		}
		s.split(separator)
		if len(s.fields) > 0 {
			return true
		}
	}
	return false
}

// peek returns the first rows, which are all that there are if they could make a square.
func (s scanner) peek() (rows [][]string) {
	for s.fields = nil; s.next() && len(rows) < max(1000, len(s.fields)+2); s.fields = nil {
		rows = append(rows, s.fields)
	}
	return rows
}

// split takes one row, and leaves out the empty fields at its end.
func (s *scanner) split(separator byte) {
	text, i := s.text, 0
	blank := func(c byte) bool { return c == ' ' || c == '\t' && separator != '\t' }
	ends := func(c byte) bool { return c == '\n' || c == separator || separator == blanks && c == '\t' }
	s.fields, s.quoted, s.attributes, s.unclosed = s.fields[:0], false, "", false
	for i < len(text) && text[i] != '\n' {
		for i < len(text) && blank(text[i]) {
			i++
		}
		if rest := text[i:]; len(s.fields) > 0 && (strings.HasPrefix(rest, "{}") || strings.HasPrefix(rest, "{'")) {
			s.attributes = rest[:2]
			break
		} else if len(s.fields) > 0 && (strings.HasPrefix(rest, "# ") || separator == blanks && len(s.fields) > 1 && strings.HasPrefix(rest, "#")) {
			break
		}
		start := i
		inside, length := s.enclosed(text[i:], separator)
		for i += length; i < len(text) && !ends(text[i]); {
			i++
		}
		field, _, comment := strings.Cut(text[start+length:i], " # ")
		field = strings.TrimSpace(field)
		if length > 0 {
			field = strings.TrimSpace(inside) + field
			s.quoted = s.quoted || len(s.fields) == 0
		}
		s.fields = append(s.fields, field)
		if comment {
			break
		}
		if i < len(text) && text[i] != '\n' {
			i++
		}
	}
	s.lines += 1 + strings.Count(text[:i], "\n")
	_, s.text, _ = strings.Cut(text[i:], "\n")
	for len(s.fields) > 0 && s.fields[len(s.fields)-1] == "" {
		s.fields = s.fields[:len(s.fields)-1]
	}
}

// enclosed returns what a field holds between quotes, or the whole of a tuple
// such as (0, 1), and how much of the text that takes. The length is 0 for a plain field.
func (s *scanner) enclosed(text string, separator byte) (inside string, length int) {
	const longest = 200 // of a tuple, or a name in single quotes
	switch {
	case text == "":
	case text[0] == '"':
		for i := 1; i < len(text); i++ {
			if text[i] != '"' {
				continue
			}
			i++
			if i == len(text) || text[i] != '"' {
				return strings.ReplaceAll(text[1:i-1], `""`, `"`), i
			}
		}
		s.unclosed = true
	case text[0] == '\'' || text[0] == '(':
		line, _, _ := strings.Cut(text[:min(len(text), longest)], "\n")
		closer := byte('\'')
		if text[0] == '(' {
			closer = ')'
		}
		for end := 1; end < len(line); end++ {
			if line[end] != closer || end+1 < len(line) && !strings.Contains(" \t"+string(separator), line[end+1:end+2]) {
				continue
			}
			if closer == ')' {
				return line[:end+1], end + 1
			}
			return line[1:end], end + 1
		}
	}
	return "", 0
}

var (
	excelHint     = regexp.MustCompile(`^"?sep=(.)"?\n`)
	enclosures    = regexp.MustCompile(`"[^"]*"|\([^()]*\)|\{.*\}|\s#\s.*`)
	spacedNumbers = regexp.MustCompile(`^\d+ +\d+(\s|$)`)
)

// newScanner finds the separator: the one that most of the first rows have.
func newScanner(text string) scanner {
	if hint := excelHint.FindStringSubmatch(text[:min(len(text), 10)]); hint != nil {
		return scanner{text: text[len(hint[0]):], lines: 1, separator: hint[1][0]}
	}
	const candidates = "\t;,|"
	var votes [len(candidates)]int
	rows := 0
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line[:min(len(line), 1000)])
		if line == "" || line[0] == '#' || line[0] == '%' {
			continue
		}
		line = enclosures.ReplaceAllString(line, "x")
		for k := range votes {
			if strings.IndexByte(line, candidates[k]) >= 0 && !spacedNumbers.MatchString(line) {
				votes[k]++
			}
		}
		rows++
		if rows == 50 {
			break
		}
	}
	s, most := scanner{text: text, separator: blanks}, (rows-1)/2
	for k, n := range votes {
		if n > most {
			s.separator, most = candidates[k], n
		}
	}
	return s
}
