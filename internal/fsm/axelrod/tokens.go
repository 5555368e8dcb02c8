package axelrod

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agon/agon/internal/input"
)

const (
	maxDepth  = 32
	maxTokens = 2_000_000
)

// A token is a word, a quoted text, a mark, or a pair of brackets with all between them.
type token struct {
	// text is a mark or word, what was between quotes, or an opening bracket.
	text     string
	line     int
	kind     kind
	children []token
}

// A kind says which of those four a token is.
type kind uint8

const (
	mark kind = iota
	word
	quoted
	brackets
)

func (t token) is(text string) bool { return t.kind == mark && t.text == text }

// name returns a word without what qualifies it, as C for axl.Action.C.
func (t token) name() string {
	if t.kind != word && t.kind != quoted {
		return ""
	}
	return t.text[strings.LastIndexByte(t.text, '.')+1:]
}

// tokenize reads as much of Python's syntax as it takes to find the tuples.
func tokenize(source, text string) ([]token, error) {
	const openers, closers = "([{", ")]}"
	open := []token{{}}
	line, count := 1, 0
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		t, at := token{text: text[:size], line: line}, input.Place{Source: source, Line: line}
		count++
		if count > maxTokens {
			return nil, at.Errorf("the file is past the limit of %d words and marks", maxTokens)
		}
		switch inner := open[len(open)-1]; {
		case r == '\\' && len(text) > 1 && text[1] != '\n': // or each escaped quote would be searched for its partner
			_, escaped := utf8.DecodeRuneInString(text[1:])
			size += escaped
		case unicode.IsSpace(r) || r == '\\':
			line += strings.Count(t.text, "\n")
			text, count = text[size:], count-1
			continue
		case r == '#':
			comment, _, _ := strings.Cut(text, "\n")
			text = text[len(comment):]
			continue
		case strings.HasPrefix(text, ">>>"), strings.HasPrefix(text, "..."): // the interpreter's prompts
			text = text[3:]
			continue
		case strings.ContainsRune(openers, r):
			t.kind = brackets
			if len(open) > maxDepth {
				return nil, at.Errorf("the nesting is past the limit of %d levels", maxDepth)
			}
			open = append(open, t)
			text = text[size:]
			continue
		case strings.ContainsRune(closers, r):
			if len(open) == 1 {
				return nil, at.Errorf("this %c closes nothing; remove it, or add its opening bracket", r)
			}
			if want := closers[strings.Index(openers, inner.text)]; rune(want) != r {
				return nil, at.Errorf("found %c where the %s on line %d needs a %c", r, inner.text, inner.line, want)
			}
			t, open = inner, open[:len(open)-1]
		case strings.HasPrefix(text, `"""`), strings.HasPrefix(text, `'''`):
			body, _, closed := strings.Cut(text[3:], text[:3])
			if !closed {
				return nil, at.Errorf("this %s is never closed; add another where its text ends", text[:3])
			}
			t.kind, t.text, size, line = quoted, body, len(body)+6, line+strings.Count(body, "\n")
		case isQuote(r):
			if body, length := quotedText(text); length > 0 {
				t.kind, t.text, size = quoted, body, length
			}
		case isWordRune(r):
			size = len(text) - len(strings.TrimLeftFunc(text, isWordRune))
			t.kind, t.text = word, text[:size]
		}
		parent := &open[len(open)-1]
		parent.children = append(parent.children, t)
		text = text[size:]
	}
	if inner := open[len(open)-1]; len(open) > 1 {
		return nil, input.Place{Source: source, Line: inner.line}.Errorf("this %s is never closed; close each bracket", inner.text)
	}
	return open[0].children, nil
}

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_.-", r)
}

// isQuote includes the curly quotes of word processors.
func isQuote(r rune) bool { return strings.ContainsRune(`"'“”‘’`, r) }

// quotedText returns what is between a quotation mark and its partner on the
// same line, and the length of it all, which is 0 for a lone apostrophe.
func quotedText(text string) (body string, length int) {
	opener, from := utf8.DecodeRuneInString(text)
	double, escaped := strings.ContainsRune(`"“”`, opener), false
	for i, r := range text[from:] {
		if r == '\n' {
			break
		}
		if !escaped && isQuote(r) && strings.ContainsRune(`"“”`, r) == double {
			return text[from : from+i], from + i + utf8.RuneLen(r)
		}
		escaped = !escaped && r == '\\'
	}
	return "", 0
}

// items splits tokens at commas. A comma at the end starts no item.
func items(tokens []token) (all [][]token) {
	from := 0
	for i, t := range tokens {
		if t.is(",") {
			all = append(all, tokens[from:i])
			from = i + 1
		}
	}
	if from < len(tokens) {
		all = append(all, tokens[from:])
	}
	return all
}

// spell quotes tokens for a message.
func spell(tokens ...token) string {
	if len(tokens) == 0 {
		return "nothing"
	}
	words := make([]string, len(tokens))
	for i, t := range tokens {
		words[i] = t.text
	}
	return input.Quote(strings.Join(words, " "))
}
