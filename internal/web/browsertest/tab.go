package browsertest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// patience is only ever spent by a test that fails.
const patience = 2 * time.Minute

// A Tab is one test's page. Its methods end the test if they fail. Selectors are CSS.
type Tab struct {
	// Context is for chromedp's own functions.
	Context context.Context
	// Origin is the server's address, with no final slash.
	Origin string

	t        testing.TB
	mu       sync.Mutex
	errors   []string
	expected []string
}

// Open opens a page of the server at origin, in a tab that closes with the test.
func (b *Browser) Open(t testing.TB, origin, path string) *Tab {
	t.Helper()
	ctx, cancel := chromedp.NewContext(b.start(t), chromedp.WithNewWindow(true))
	tab := &Tab{Context: ctx, Origin: origin, t: t}
	messages, drained := chromedp.Console(ctx), make(chan struct{})
	const last = "the test is over"
	go func() {
		defer close(drained)
		for m, err := range messages {
			if err != nil || m.Text == last {
				return
			}
			if m.Type == "error" || m.Type == "assert" || m.IsException() {
				tab.mu.Lock()
				tab.errors = append(tab.errors, fmt.Sprintf("%s (%s:%d)", m.Text, m.URL, m.Line+1))
				tab.mu.Unlock()
			}
		}
	}()
	t.Cleanup(func() {
		brief, stop := context.WithTimeout(ctx, patience)
		defer stop()
		if chromedp.Do(brief, chromedp.Evaluate[chromedp.Void](fmt.Sprintf("console.log(%q)", last))) == nil {
			select {
			case <-drained:
			case <-brief.Done(): // A page that was leaving may never deliver the message.
			}
		}
		cancel()
		for _, message := range tab.unexpected() {
			t.Errorf("console: %s", message)
		}
	})
	tab.Do(chromedp.EmulateViewport(1440, 900))
	tab.Go(path)
	return tab
}

// ExpectStatus forgives requests that are refused with this status, as bad input is with 400.
func (tab *Tab) ExpectStatus(status int) {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	tab.expected = append(tab.expected, fmt.Sprintf("responded with a status of %d", status))
}

func (tab *Tab) unexpected() []string {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(tab.errors), func(message string) bool {
		return slices.ContainsFunc(tab.expected, func(part string) bool { return strings.Contains(message, part) })
	})
}

// attempt runs an action, and leaves a failure to its caller.
func attempt[T any](tab *Tab, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(tab.Context, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func run[T any](tab *Tab, what string, action chromedp.Action[T]) T {
	tab.t.Helper()
	value, err := attempt(tab, action)
	if err != nil {
		tab.t.Fatalf("%s: %v", what, err)
	}
	return value
}

// Do runs any of chromedp's actions.
func (tab *Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	run(tab, "in the browser", chromedp.Steps(steps...))
}

// Eval returns the value of an expression, or of the promise that it gives.
func Eval[T any](tab *Tab, expression string) T {
	tab.t.Helper()
	return run(tab, expression, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Go goes to another page of the server.
func (tab *Tab) Go(path string) {
	tab.t.Helper()
	run(tab, "opening "+path, chromedp.Navigate(tab.Origin+path))
}

// Back goes back in the history. Wait for what the page should then show.
func (tab *Tab) Back() {
	// The page may be gone before it answers, so an error means nothing.
	tab.try("history.back()")
}

// try reports whether an expression is true. One that throws, or whose page goes away, is not.
func (tab *Tab) try(expression string) bool {
	ok, _ := attempt(tab, chromedp.Evaluate[bool]("Boolean("+expression+")"))
	return ok
}

// Wait waits until an expression is true, also across a change of page. One that throws is not true yet.
func (tab *Tab) Wait(expression string) {
	tab.t.Helper()
	deadline := time.Now().Add(patience)
	for time.Now().Before(deadline) && len(tab.unexpected()) == 0 {
		if tab.try(expression) {
			return
		}
		time.Sleep(15 * time.Millisecond)
	}
	text, err := attempt(tab, chromedp.Evaluate[string](`(document.querySelector("main") ?? document.body)?.innerText ?? location.href`))
	if err != nil {
		text = err.Error()
	}
	tab.t.Fatalf("never true: %s\nThe page says:\n%.2000s", expression, text)
}

func quote(text string) []byte {
	quoted, _ := json.Marshal(text)
	return quoted
}

func query(selector string) string { return fmt.Sprintf("document.querySelector(%s)", quote(selector)) }

// WaitText waits until an element holds some text.
func (tab *Tab) WaitText(selector, part string) {
	tab.t.Helper()
	tab.Wait(fmt.Sprintf("%s.textContent.includes(%s)", query(selector), quote(part)))
}

// Text returns an element's text, as it is shown.
func (tab *Tab) Text(selector string) string {
	tab.t.Helper()
	return Eval[string](tab, query(selector)+".innerText")
}

// Settle waits for a whole frame, by when a canvas has been fitted to any change of layout.
func (tab *Tab) Settle() {
	tab.t.Helper()
	Eval[chromedp.Void](tab, "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done())))")
}

// aim returns the middle of an element, and keeps the next click from any other.
const aim = `(selector => {
	const e = document.querySelector(selector);
	window.aiming?.abort();
	window.aiming = new AbortController();
	for (const type of ["pointerdown", "mousedown", "pointerup", "click"]) addEventListener(type, event => {
		if (!event.target.closest(selector)) { event.preventDefault(); event.stopPropagation() }
		else if (type === "click") aiming.abort();
	}, {capture: true, signal: aiming.signal});
	e.scrollIntoView({block: "nearest"});
	const r = e.getBoundingClientRect();
	return [r.x + r.width/2, r.y + r.height/2];
})`

// Click clicks an element with the mouse, once it is visible, and again if it moved from under the pointer.
func (tab *Tab) Click(selector string) {
	tab.t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		// One expression finds the element and aims, or the page could replace it in between.
		tab.Wait(fmt.Sprintf("%s.checkVisibility() && (window.aimedAt = %s(%s))", query(selector), aim, quote(selector)))
		at := Eval[[2]float64](tab, "aimedAt")
		tab.Do(chromedp.MouseClickXY(at[0], at[1]))
		missed := tab.try("window.aiming?.signal.aborted === false")
		if !missed {
			return
		}
	}
	tab.t.Fatalf("%s is covered or disabled", selector)
}

// Fill gives a control a value, as if it had been typed or chosen.
func (tab *Tab) Fill(selector, value string) {
	tab.t.Helper()
	tab.Wait(fmt.Sprintf(`(e => { e.value = %s;
		for (const type of ["input", "change"]) e.dispatchEvent(new Event(type, {bubbles: true}));
		return true })(%s)`, quote(value), query(selector)))
}

// Press presses keys, of which package kb names the special ones.
func (tab *Tab) Press(keys string) {
	tab.t.Helper()
	tab.Do(chromedp.KeyEvent(keys))
}

// Shoot saves the page in both themes and at three sizes, if AGON_SCREENSHOTS names a folder.
func (tab *Tab) Shoot(name string) {
	tab.t.Helper()
	folder := os.Getenv("AGON_SCREENSHOTS")
	if folder == "" {
		return
	}
	for _, view := range []struct {
		name, theme   string
		width, height int64
	}{
		{"phone", "light", 390, 844}, {"phone", "dark", 390, 844},
		{"projector", "light", 1920, 1080}, {"projector", "dark", 1920, 1080},
		{"laptop", "dark", 1440, 900}, {"laptop", "light", 1440, 900},
	} {
		media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: view.theme}}}
		_, err := chromedp.Call(tab.Context, emulation.SetEmulatedMedia, media)
		tab.Do(chromedp.EmulateViewport(view.width, view.height), chromedp.Sleep(400*time.Millisecond))
		tab.Settle()
		picture := run(tab, "screenshot", chromedp.FullScreenshot(100))
		path := filepath.Join(folder, name+"-"+view.name+"-"+view.theme+".png")
		if err := cmp.Or(err, os.MkdirAll(folder, 0o777), os.WriteFile(path, picture, 0o666)); err != nil {
			tab.t.Fatal(err)
		}
	}
}
