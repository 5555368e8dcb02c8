package lab

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/internal/web/browsertest"
)

const (
	entryGame = `row: {actions: [enter, stay-out]}
column: {actions: [fight, share], types: {tough: 1/4, weak: 3/4}}
payoffs:
  tough: [[[-1, 2], [1, 1]], [[0, 3], [0, 3]]]
  weak: [[[-1, -1], [1/3, 1]], [[0, 3], [0, 3]]]
`
	ditherer   = "states:\n  only:\n    play: {mix: {stubborn: 1/3, compromise: 2/3}}\n    next: only\n"
	incumbent  = "name: incumbent\nstates:\n  only:\n    play: {tough: fight, weak: share}\n    next: only\n"
	noisyRules = `"settings": {"rounds": 30, "noise": "1/10", "seed": 5`
)

type object = map[string]any

type repeatedAnswer struct {
	Result           object
	Command, Starter string
	Files            []struct{ Name, Text string }
}

// A repeatedClient calls the routes of the Repeated games page.
type repeatedClient struct {
	*testing.T
	origin string
}

// ask posts an object's members, which are a format for some texts.
func (c repeatedClient) ask(route, members string, texts ...any) repeatedAnswer {
	c.Helper()
	return answerTo[repeatedAnswer](c.T, c.origin+"/api/repeated/"+route, "{"+fmt.Sprintf(members, texts...)+"}")
}

// run saves an answer's files, and runs its command.
func (c repeatedClient) run(a repeatedAnswer) (result object) {
	c.Helper()
	for _, f := range a.Files {
		if err := os.WriteFile(f.Name, []byte(f.Text), 0o666); err != nil {
			c.Fatal(err)
		}
	}
	if err := json.Unmarshal(commandOutput(c.T, a.Command+" --format json"), &result); err != nil {
		c.Fatal(err)
	}
	return result
}

func TestTheCommandGivesTheSameResult(t *testing.T) {
	t.Chdir(t.TempDir())
	// The server's own mine.yaml is another agent than the one in the editor.
	if err := os.WriteFile("mine.yaml", []byte("states: {only: {play: stubborn, next: only}}"), 0o666); err != nil {
		t.Fatal(err)
	}
	c := repeatedClient{t, serve(t, "mine.yaml")}
	for _, a := range []repeatedAnswer{
		c.ask("solve", `"game": "bos-moods"`),
		c.ask("solve", `"game": "@my-game", "my-game": %q`, entryGame),
		c.ask("play", `"game": "bos-moods", "row": "exponential-weights:rate=2", "column": "mood-swinger"`),
		c.ask("play", `"game": "bos", "row": "@mine", "column": "@mine", "mine": %q, `+noisyRules+`, "repeat": 3}`, ditherer),
		c.ask("hand", `"game": "bos", "opponent": "random", "moves": [1, 0, 0], `+noisyRules+`, "role": "column"}`),
		c.ask("hand", `"game": "@my-game", "my-game": %q, "opponent": "@mine", "mine": %q, "moves": [0, 0, 1, 0]`, entryGame, incumbent),
		c.ask("beat", `"game": "bos", "opponent": "punitive", "settings": {"objective": "margin", "rounds": 12}`),
		c.ask("beat", `"game": "@my-game", "my-game": %q, "opponent": "@mine", "mine": %q`, entryGame, incumbent),
		c.ask("tournament", `"game": "bos-moods", "agents": ["@mine", "mine", "mood-swinger", "random"], "mine": %q, `+noisyRules+`, "self-play": false}`, ditherer),
	} {
		if got := c.run(a); !reflect.DeepEqual(got, a.Result) {
			t.Errorf("%s gives\n%s\nand the API\n%s", a.Command, got, a.Result)
		}
	}
}

func TestEveryGameHasAStarter(t *testing.T) {
	t.Chdir(t.TempDir())
	c := repeatedClient{t, serve(t)}
	lopsided := `"game": "@my-game", "my-game": "{row: {actions: [a, 'b: c', d]}, column: {actions: [1, 2]}, payoffs: [[[0, 0], [1, 1]], [[2, 0], [0, 1]], [[0, 0], [0, 0]]]}"`
	for _, game := range []string{`"game": "bos-moods"`, `"game": "rock-paper-scissors"`, lopsided} {
		drawn := c.run(c.ask("machine", game+`, "agent": "@mine", "mine": %q`, c.ask("game", "%s", game).Starter))
		if drawn["name"] != "mine" {
			t.Errorf("%s: the command drew %s", game, drawn)
		}
	}
}

// The name of the second state must stay text, in the diagram too.
const markedUpMachine = `start: calm
states:
  calm:
    play: stubborn
    next: {compromise: calm, stubborn: "<img src=x>"}
  "<img src=x>":
    play: compromise
    next: calm
`

// pressShortcut presses a key and, unlike [browsertest.Tab.Press], types no character for it.
func pressShortcut(tab *browsertest.Tab, key string, modifiers kb.Modifier) {
	if runtime.GOOS == "darwin" && modifiers == kb.ModifierCtrl {
		modifiers = kb.ModifierMeta
	}
	testutil.Must(chromedp.Call(tab.Context, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "rawKeyDown", Key: key, Modifiers: int64(modifiers)}))
}

// replaceText selects all of an editor's text, and types over it in one edit.
func replaceText(tab *browsertest.Tab, editor, text string) {
	tab.Click(editor + " .editor")
	pressShortcut(tab, "a", kb.ModifierCtrl)
	testutil.Must(chromedp.Call(tab.Context, input.InsertText, input.InsertTextParams{Text: text}))
}

// inEditor is an expression for the shadow root that holds CodeMirror.
func inEditor(editor string) string {
	return fmt.Sprintf(`document.querySelector("%s .editor").shadowRoot`, editor)
}

// waitForLine waits until the line with some element in it has this text.
func waitForLine(tab *browsertest.Tab, editor, element, text string) {
	tab.Wait(fmt.Sprintf(`%s.querySelector(".cm-line:has(%s)").textContent.trim() === %q`, inEditor(editor), element, text))
}

func TestTheEditorWorksByKeyboard(t *testing.T) {
	tab := open(t, "/repeated?seed=7&view=machine&mine="+url.QueryEscape("states:\n  one:"))
	tab.ExpectStatus(400)
	waitForAddress := func(text string) {
		t.Helper()
		tab.Wait(fmt.Sprintf(`location.search.includes("seed=7") && new URLSearchParams(location.search).get("mine") === %q`, text))
	}
	tab.WaitText("#machine-editor .messages", "Line 2")
	tab.Click("#machine-editor .messages button")
	tab.Wait(inEditor("#machine-editor") + `.getSelection().toString() === "  one:"`)

	tab.Press(kb.ArrowRight)
	pressShortcut(tab, "Enter", 0)
	tab.Press("n") // which outside the editor would draw a new seed
	waitForAddress("states:\n  one:\n    n")
	replaceText(tab, "#machine-editor", "x")
	waitForAddress("x")
	pressShortcut(tab, "z", kb.ModifierCtrl)
	waitForAddress("states:\n  one:\n    n")

	tab.Press(kb.Tab)
	tab.Wait(`!document.activeElement.matches(".editor")`)
}

func TestRepeatedGames(t *testing.T) {
	tab := open(t, "/repeated?seed=7&round=1")
	tab.ExpectStatus(400)
	ready := func(command string) {
		t.Helper()
		tab.Wait(fmt.Sprintf(`!document.querySelector(".view:not([hidden])[aria-busy]") && document.querySelector("#command").textContent.includes(%q)`, command))
	}
	view := func(name, command string) {
		t.Helper()
		tab.Click("#views [value=" + name + "]")
		ready(command)
	}

	ready("agon repeated play bos reluctant punitive --rounds 40 --noise 0 --seed 7")
	tab.Press(kb.ArrowRight)
	tab.WaitText("#seats .seat:last-child [data-state].lit", "first-concession")
	tab.WaitText("#seats .score", "7")
	tab.Shoot("repeated-match")

	view("machine", "agon machine draw reluctant --game bos")
	tab.Shoot("repeated-machine")
	replaceText(tab, "#machine-editor", strings.Replace(markedUpMachine, "play: stubborn", "play: stubbon", 1))
	waitForLine(tab, "#machine-editor", ".cm-lintRange-error", "play: stubbon")
	tab.WaitText("#machine-editor .messages", `did you mean "stubborn"`)
	tab.Shoot("repeated-machine-error")
	replaceText(tab, "#machine-editor", markedUpMachine)
	ready("agon machine draw mine.yaml")
	tab.WaitText(`#machine-drawings [data-state="1"] text`, "<img src=x>")

	view("tournament", "agon repeated tournament bos mine.yaml accommodating")
	tab.WaitText("#standings .own", "mine")
	tab.Shoot("repeated-tournament")
	tab.Click(`#heat [aria-label^="mine against random"]`)
	ready("agon repeated play bos mine.yaml random")
	tab.Press(kb.End)
	tab.WaitText("#clock", "Round 40 of 40")
	tab.Shoot("repeated-cell")
	seen := tab.Text("#seats")
	tab.Go(browsertest.Eval[string](tab, "location.pathname + location.search"))
	tab.WaitText("#clock", "Round 40 of 40")
	if again := tab.Text("#seats"); again != seen {
		t.Errorf("the address shows\n%s\nin place of\n%s", again, seen)
	}

	tab.Fill("[name=rounds]", "many")
	tab.WaitText(".field:has([name=rounds]) .error", "many")
	tab.Fill("[name=rounds]", "100")
	view("reply", "agon repeated beat bos punitive --rounds 100")
	tab.WaitText("#reply-seats .score", "302")
	tab.Shoot("repeated-reply")
	tab.Do(chromedp.EmulateViewport(360, 740))
	tab.Wait(`[...document.querySelectorAll("#views button")].every(e => e.getBoundingClientRect().right <= 360)`)
	tab.Wait(`[...document.querySelectorAll("#command span")].some(e => e.textContent === "--rounds 100" && e.getClientRects().length === 1)`)
	tab.Do(chromedp.EmulateViewport(1440, 900))
	tab.Click("#watch-reply")
	ready("agon repeated play bos reply.yaml punitive")
	tab.Press(kb.End)
	tab.WaitText("#seats .score", "302")

	view("game", "agon game solve bos")
	tab.WaitText("#equilibria", "stubborn 7/10")
	tab.Shoot("repeated-game")
	tab.Fill("#payoff-1-2", "lots")
	tab.Wait(`document.querySelector("#grid [aria-invalid]").id === "payoff-1-2"`)
	tab.Fill("#payoff-1-2", "1/2")
	ready("agon game solve my-game.yaml")
	tab.WaitText("#equilibria", "stubborn 1/7")

	tab.Fill("[name=game]", "bos-moods")
	ready("agon game solve bos-moods")
	tab.Shoot("repeated-moods")
	replaceText(tab, "#game-editor", "actions: [a, b]\npayoffs: none\n")
	waitForLine(tab, "#game-editor", ".cm-lintRange-error", "payoffs: none")
	tab.Fill("[name=game]", "bos-moods")
	ready("agon game solve bos-moods")
	tab.Click("#views [value=hand]")
	tab.Click("label:has([name=role][value=column])")
	tab.WaitText("#prompt", "This round you are")
	tab.Shoot("repeated-hand-start")
	tab.Press("1211")
	ready("you.yaml --rounds 4")
	tab.WaitText("#turn", "Round 5 of 100")
	tab.Shoot("repeated-hand")
	if address, _ := url.Parse(browsertest.Eval[string](tab, "location.href")); address.Query().Get("moves") != "0100" {
		t.Errorf("the address %v lacks the moves 0100", address)
	}
}
