package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vbauerster/cupwriter"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/agon/agon/internal/input"
)

// A progress is an [experiment.Monitor] on standard error: a bar on a terminal,
// and elsewhere a line now and then, less often as the run goes on.
type progress struct {
	w io.Writer
	// command returns the line that repeats the run, once its defaults are settled. It is nil if there is none.
	command func() string
	// commandLast keeps that line until [progress.finish], since standard error may go to a file that an agent can read.
	commandLast bool
	done        atomic.Int64

	mu    sync.Mutex
	total int64
	unit  string
	began time.Time
	timer *time.Timer // nil unless running
	// screen and bar are nil unless a bar is showing.
	screen *mpb.Progress
	bar    *mpb.Bar
}

const redrawInterval = 100 * time.Millisecond

// onTerminal reports whether the output has a width, and a cursor that can move.
func (p *progress) onTerminal() bool {
	f, ok := p.w.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" {
		return false
	}
	columns, rows, err := term.GetSize(int(f.Fd()))
	return err == nil && columns > 0 && rows > 0
}

func (p *progress) Note(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	w := p.w
	if p.screen != nil {
		w = p.screen // which puts the note above the bar
	}
	fmt.Fprintln(w, input.Lines(text))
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
	if p.onTerminal() {
		wait = 300 * time.Millisecond
	}
	p.timer = time.AfterFunc(wait, p.tick)
}

// finish prints the line that repeats a run, if that began and the line was kept back.
func (p *progress) finish() {
	if p.commandLast && !p.began.IsZero() {
		p.Note("To repeat: " + p.command())
	}
}

// Advance only counts, since hot loops on many threads call it. The timer passes the count on to the bar.
func (p *progress) Advance(units int64) { p.done.Add(units) }

func (p *progress) End(amount float64, unit string) {
	p.stop()
	// The speed of a smaller run is mostly that of starting it.
	if seconds := time.Since(p.began).Seconds(); seconds >= 0.05 && amount >= 10_000 {
		p.Note(fmt.Sprintf("%s %s in %.2f s: %s a second", magnitude(amount), unit, seconds, magnitude(amount/seconds)))
	}
}

// stop erases the bar. Call it before writing to the terminal by any means but [progress.Note].
func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
	}
	if p.screen != nil {
		p.bar.Abort(true)
		p.screen.Wait()
		p.screen, p.bar = nil, nil
	}
}

func (p *progress) tick() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	if !p.onTerminal() {
		fmt.Fprintln(p.w, p.status())
		p.timer.Reset(min(max(2*time.Second, time.Since(p.began)/2), 5*time.Minute))
		return
	}
	if p.screen == nil {
		p.showBar()
	}
	p.bar.SetCurrent(p.done.Load())
	p.timer.Reset(redrawInterval)
}

func (p *progress) showBar() {
	var style mpb.BarFillerBuilder = mpb.NopStyle()
	if p.total > 0 {
		style = mpb.BarStyle().Filler("#").Tip("#")
	}
	// mpb calls this without the lock. That is safe, since Begin stops the bar before it changes any field.
	status := decor.Any(func(decor.Statistics) string { return " " + p.status() })
	p.screen = mpb.New(mpb.WithConsoleWriter(console{cupwriter.New(p.w, false), p.w}), mpb.WithRefreshRate(redrawInterval))
	p.bar = p.screen.New(0, style, mpb.BarWidth(32), mpb.BarFillerTrim(), mpb.AppendDecorators(status))
	// A bar that is made with its total would finish by itself on reaching it, and stay on the screen.
	p.bar.SetTotal(p.total, false)
}

// A console is mpb's own terminal writer, except that it redraws from the first column.
// The echo of a key, such as ^C, would otherwise leave a piece of the bar before the next note.
type console struct {
	*cupwriter.Writer
	terminal io.Writer
}

func (c console) Flush(lines int) error {
	fmt.Fprint(c.terminal, "\r")
	return c.Writer.Flush(lines)
}

// status says how much is done, and how long the rest may take.
func (p *progress) status() string {
	done, elapsed := p.done.Load(), time.Since(p.began)
	if p.unit == "" {
		return fmt.Sprint("working for ", elapsed.Round(time.Second))
	}
	if p.total == 0 {
		return fmt.Sprintf("%d %s in %v", done, p.unit, elapsed.Round(time.Second))
	}
	share := min(1, float64(done)/float64(p.total))
	text := fmt.Sprintf("%3d%%  %d of %d %s in %v", int(100*share), done, p.total, p.unit, elapsed.Round(time.Second))
	if left := elapsed.Seconds() * (1 - share) / share; left < 1e9 {
		text += fmt.Sprintf(", about %v to go", time.Duration(left+1)*time.Second)
	}
	return text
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
