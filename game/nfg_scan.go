package game

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agon/agon/internal/input"
)

// A tokenKind says what a token of a .nfg file is.
type tokenKind int

const (
	endToken tokenKind = iota
	wordToken
	stringToken
	markToken     // a brace or a comma
	unclosedToken // a string that runs to the end of the file
)

// A scanner holds the current token of a .nfg file.
type scanner struct {
	source, text string
	kind         tokenKind
	start, end   int
}

func newScanner(source, text string) *scanner {
	s := &scanner{source: source, text: text}
	s.advance()
	return s
}

func (s *scanner) advance() {
	rest := strings.TrimLeftFunc(s.text[s.end:], unicode.IsSpace)
	if rest == "" {
		s.kind, s.start = endToken, s.end // errors point just past the last token
		return
	}
	length := 1
	switch rest[0] {
	case '{', '}', ',':
		s.kind = markToken
	case '"':
		s.kind = unclosedToken
		for ; length < len(rest) && s.kind == unclosedToken; length++ {
			if rest[length] == '"' && rest[length-1] != '\\' {
				s.kind = stringToken
			}
		}
	default:
		s.kind = wordToken
		if length = strings.IndexFunc(rest, endsWord); length < 0 {
			length = len(rest)
		}
	}
	s.start = len(s.text) - len(rest)
	s.end = s.start + length
}

func endsWord(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`{},"`, r) }

func (s *scanner) token() string { return s.text[s.start:s.end] }

func (s *scanner) is(word string) bool { return strings.EqualFold(s.token(), word) }

// accept moves past the token if it is this brace or comma.
func (s *scanner) accept(mark string) bool {
	if s.token() != mark {
		return false
	}
	s.advance()
	return true
}

// quoted moves past the token if it is a string, and returns what that says.
func (s *scanner) quoted() (text string, ok bool) {
	if s.kind != stringToken {
		return "", false
	}
	text = s.token()
	s.advance()
	return strings.ReplaceAll(text[1:len(text)-1], `\"`, `"`), true
}

func (s *scanner) errorAt(offset int, format string, args ...any) error {
	before := s.text[:offset]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return input.Place{Source: s.source, Line: 1 + strings.Count(before, "\n"), Column: 1 + utf8.RuneCountInString(line)}.Errorf(format, args...)
}

func (s *scanner) errorf(format string, args ...any) error {
	return s.errorAt(s.start, format, args...)
}

// expected complains that the token is not what belongs here.
func (s *scanner) expected(what string) error {
	switch token := s.token(); {
	case s.kind == endToken:
		return s.errorf("the file ends early; expected %s", what)
	case s.kind == unclosedToken:
		return s.errorf("this quotation mark is never closed; one is missing here or earlier")
	case s.kind == wordToken && strings.ContainsAny(token, "“”„"):
		return s.errorf(`expected %s, but found a curly quotation mark; use the straight one, "`, what)
	case strings.HasPrefix(token, "#") || strings.HasPrefix(token, "//"):
		return s.errorf("expected %s; a .nfg file cannot hold comments, so remove this one", what)
	default:
		return s.errorf("expected %s, but found %s", what, input.Quote(token))
	}
}
