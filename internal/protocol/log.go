package protocol

import (
	"bytes"
	"os"
	"strings"
	"time"

	"github.com/agon/agon/internal/input"
)

const (
	// shown is how much of standard error a fault keeps.
	shown = 4 << 10
	// kept is more, since Go's runtime says why it died and then lists every goroutine.
	kept = 64 << 10
)

// A log drains a process's standard error, so that it never blocks, and keeps the end.
type log struct {
	pipe *os.File
	done chan struct{}
	text []byte
}

func drain(pipe *os.File, name string, echo func(string)) *log {
	l := &log{pipe: pipe, done: make(chan struct{})}
	go func() {
		defer close(l.done)
		var line []byte
		for buffer, err := make([]byte, 16<<10), error(nil); err == nil; {
			var n int
			n, err = pipe.Read(buffer)
			if l.text = append(l.text, buffer[:n]...); len(l.text) > 2*kept {
				l.text = l.text[:copy(l.text, l.text[len(l.text)-kept:])]
			}
			if echo != nil {
				line = echoLines(append(line, buffer[:n]...), err != nil, "["+name+"] ", echo)
			}
		}
	}()
	return l
}

// echoLines passes on the whole lines of some text, and returns the rest.
func echoLines(text []byte, all bool, prefix string, echo func(string)) []byte {
	end := bytes.LastIndexByte(text, '\n') + 1
	if all || len(text) > kept {
		end = len(text)
	}
	if end > 0 {
		echo(prefix + strings.ReplaceAll(strings.TrimSuffix(string(text[:end]), "\n"), "\n", "\n"+prefix))
	}
	return text[:copy(text, text[end:])]
}

// wait returns when the log is complete. The process must have ended.
func (l *log) wait() {
	l.pipe.SetDeadline(time.Now().Add(grace))
	<-l.done
}

// evidence returns the part of the log that may say how the process died.
func (l *log) evidence() string {
	if _, dump, isGo := strings.Cut(string(l.text), "fatal error: "); isGo {
		return dump
	}
	return l.tail()
}

// tail returns the last whole lines, fit for a terminal.
func (l *log) tail() string {
	text := l.text
	if len(text) > shown {
		text = text[len(text)-shown:]
		if _, rest, _ := bytes.Cut(text, []byte("\n")); len(rest) > shown/2 {
			text = rest
		}
	}
	return input.Lines(strings.ToValidUTF8(string(text), "?"))
}
