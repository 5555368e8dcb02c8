package protocol

import (
	"bytes"
	"io"
	"strings"

	"github.com/agon/agon/internal/input"
)

const (
	// shownLog is how much of standard error a fault keeps.
	shownLog = 4 << 10
	// keptLog is how much a log keeps. It is more, since Go's runtime says why it died and then lists every goroutine.
	keptLog = 64 << 10
)

// A log is the end of what a process wrote to its standard error.
type log []byte

// drain reads a process's standard error to its end, so that the process never blocks on it. echo may be nil.
func drain(stderr io.Reader, name string, echo func(string)) log {
	var text, line []byte
	buffer := make([]byte, 16<<10)
	for {
		n, err := stderr.Read(buffer)
		text = append(text, buffer[:n]...)
		if len(text) > 2*keptLog {
			text = text[:copy(text, text[len(text)-keptLog:])]
		}
		if echo != nil {
			line = echoLines(append(line, buffer[:n]...), err != nil, "["+name+"] ", echo)
		}
		if err != nil {
			return text
		}
	}
}

// echoLines passes on the whole lines of some text, and returns the rest.
func echoLines(text []byte, all bool, prefix string, echo func(string)) []byte {
	end := bytes.LastIndexByte(text, '\n') + 1
	if all || len(text) > keptLog {
		end = len(text)
	}
	if end > 0 {
		echo(prefix + strings.ReplaceAll(strings.TrimSuffix(string(text[:end]), "\n"), "\n", "\n"+prefix))
	}
	return text[:copy(text, text[end:])]
}

// evidence returns the part of the log that may say how the process died.
func (l log) evidence() string {
	if _, dump, isGo := strings.Cut(string(l), "fatal error: "); isGo {
		return dump
	}
	return l.tail()
}

// tail returns the last whole lines, fit for a terminal.
func (l log) tail() string {
	text := []byte(l)
	if len(text) > shownLog {
		text = text[len(text)-shownLog:]
		if _, rest, _ := bytes.Cut(text, []byte("\n")); len(rest) > shownLog/2 {
			text = rest
		}
	}
	return input.Lines(strings.ToValidUTF8(string(text), "?"))
}
