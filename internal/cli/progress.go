package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"github.com/agon/agon/internal/input"
)

// A progress is an [experiment.Monitor] on standard error: a bar on a terminal,
// and elsewhere a line now and then, less often as the run goes on.
type progress struct {
	w io.Writer
	// command returns the line that repeats the run, once its defaults are settled. It is nil if there is none.
	command func() string
	// commandLast keeps that line until [progress.awaitLeaderboard], since standard error may go to a file that an agent can read.
	commandLast bool
	done        atomic.Int64

	mu      sync.Mutex
	total   int64
	unit    string
	began   time.Time
	timer   *time.Timer // nil unless running
	showing int         // the width of the bar on the screen
}

func (p *progress) columns() int {
	if f, ok := p.w.(*os.File); ok && os.Getenv("TERM") != "dumb" {
		if columns, _, err := term.GetSize(int(f.Fd())); err == nil {
			return columns
		}
	}
	return 0
}

func (p *progress) Note(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.draw("")
	fmt.Fprintln(p.w, input.Lines(text))
}

func (p *progress) Begin(total int64, unit string) {
	p.stop()
	if p.began.IsZero() && p.command != nil && !p.commandLast {
		p.Note("To repeat: " + p.command())
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done.Store(0)
	p.total, p.unit, p.began = total, unit, time.Now()
	wait := 2 * time.Second
	if p.columns() > 0 {
		wait = 300 * time.Millisecond
	}
	p.timer = time.AfterFunc(wait, p.tick)
}

// awaitLeaderboard prints the line that repeats a run, if that began and the line was kept back.
func (p *progress) finish() {
	if p.commandLast && !p.began.IsZero() {
		p.Note("To repeat: " + p.command())
	}
}

func (p *progress) Advance(units int64) { p.done.Add(units) }

func (p *progress) End(amount float64, unit string) {
	p.stop()
	// The speed of a smaller run is mostly that of starting it.
	if seconds := time.Since(p.began).Seconds(); seconds >= 0.05 && amount >= 10_000 {
		p.Note(fmt.Sprintf("%s %s in %.2f s: %s a second", magnitude(amount), unit, seconds, magnitude(amount/seconds)))
	}
}

func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
	}
	p.draw("")
}

func (p *progress) tick() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	elapsed := time.Since(p.began)
	status, share := status(p.done.Load(), p.total, p.unit, elapsed)
	columns := p.columns()
	if columns == 0 {
		fmt.Fprintln(p.w, status)
		p.timer.Reset(min(max(2*time.Second, elapsed/2), 5*time.Minute))
		return
	}
	if width := min(30, columns-len(status)-4); p.total > 0 && width >= 5 {
		filled := int(share * float64(width))
		status = "[" + strings.Repeat("#", filled) + strings.Repeat("-", width-filled) + "] " + status
	}
	p.draw(status[:min(len(status), columns-1)])
	p.timer.Reset(100 * time.Millisecond)
}

// draw replaces the bar, with spaces and not escape codes, which old Windows consoles lack.
func (p *progress) draw(line string) {
	if p.showing > 0 || line != "" {
		fmt.Fprintf(p.w, "\r%-*s\r", p.showing, line)
	}
	p.showing = len(line)
}

func status(done, total int64, unit string, elapsed time.Duration) (text string, share float64) {
	if unit == "" {
		return fmt.Sprint("working for ", elapsed.Round(time.Second)), 0
	}
	if total == 0 {
		return fmt.Sprintf("%d %s in %v", done, unit, elapsed.Round(time.Second)), 0
	}
	share = min(1, float64(done)/float64(total))
	text = fmt.Sprintf("%3d%%  %d of %d %s in %v", int(100*share), done, total, unit, elapsed.Round(time.Second))
	if left := elapsed.Seconds() * (1 - share) / share; left < 1e9 {
		text += fmt.Sprintf(", about %v to go", time.Duration(left+1)*time.Second)
	}
	return text, share
}

// magnitude writes a count to three figures, as in "45.6 billion".
func magnitude(n float64) string {
	for _, word := range []string{"", " thousand", " million", " billion"} {
		if n < 999.5 {
			return fmt.Sprintf("%.3g%s", n, word)
		}
		n /= 1000
	}
	return fmt.Sprintf("%.3g trillion", n)
}
