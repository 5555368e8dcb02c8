package lab

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/coder/websocket"

	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/internal/web/browsertest"
)

// A latticeTab is the Lattice page, with square cells and nothing zoomed.
type latticeTab struct {
	*browsertest.Tab
	t             *testing.T
	width, height int
}

// listen keeps the page's socket and the files that it saves.
func (tab latticeTab) listen() {
	browsertest.Eval[chromedp.Void](tab.Tab, `{
		const send = WebSocket.prototype.send;
		WebSocket.prototype.send = function (data) { window.socket = this; send.call(this, data) };
		URL.createObjectURL = (blob) => { window.saved = blob; return "#" };
		HTMLAnchorElement.prototype.click = () => {};
	}`)
}

func (tab latticeTab) save(button string) string {
	browsertest.Eval[chromedp.Void](tab.Tab, "window.saved = undefined")
	tab.Click(button)
	tab.Wait("window.saved")
	return browsertest.Eval[string](tab.Tab, "saved.text()")
}

// layout defines the canvas, its box, and the place in it of a point of the lattice.
func (tab latticeTab) layout() string {
	return fmt.Sprintf(`const canvas = document.querySelector("#cells"), box = canvas.getBoundingClientRect(), [w, h] = [%d, %d];
		const scale = Math.min(box.width / w, box.height / h), at = (x, y) => [box.width/2 + (x - w/2) * scale, box.height/2 + (y - h/2) * scale];`, tab.width, tab.height)
}

func (tab latticeTab) place(x, y int) (px, py float64) {
	tab.Settle()
	p := browsertest.Eval[[2]float64](tab.Tab, fmt.Sprintf("{%s const [u, v] = at(%d.5, %d.5); [box.x + u, box.y + v]}", tab.layout(), x, y))
	return p[0], p[1]
}

// cells reads the canvas as a pattern file, by the red that both colours of defectors have.
func (tab latticeTab) cells() string {
	tab.Settle()
	return browsertest.Eval[string](tab.Tab, "{"+tab.layout()+`
		const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
		const red = ([u, v]) => data[4 * (Math.floor(v) * canvas.width + Math.floor(u))];
		Array.from({ length: h }, (_, y) => Array.from({ length: w }, (_, x) => red(at(x + 0.2, y + 0.2)) > 128 ? "D" : "C").join("") + "\n").join("")}`)
}

// check waits for a command with these words, runs it, and compares its lattice with the canvas.
func (tab latticeTab) check(words string) string {
	tab.t.Helper()
	tab.WaitText("#command", words)
	command := tab.Text("#command code")
	if before, after, found := strings.Cut(command, "start.rle"); found {
		command = before + tempFile(tab.t, "start.rle", tab.save("#save-start")) + after
	}
	end := filepath.Join(tab.t.TempDir(), "end.txt")
	commandOutput(tab.t, command+" --out "+end)
	want := testutil.Must(os.ReadFile(end))
	if got := tab.cells(); got != string(want) {
		tab.t.Fatalf("the page shows\n%sbut %s gives\n%s", got, command, want)
	}
	return string(want)
}

func TestLatticePage(t *testing.T) {
	tab := latticeTab{open(t, "/lattice?size=24x20&seed=5&step=3&delay=5"), t, 24, 20}
	tab.listen()
	tab.check("--steps 3 ")

	// A setting changes under a run, which also outlives its connection.
	tab.Press(" ")
	tab.Fill("[data-for=b]", "1.65")
	tab.WaitText("#command", "--b 1.65")
	browsertest.Eval[chromedp.Void](tab.Tab, `socket.close(); window.closed_ = socket; window.before = Number(document.querySelector("#go-to").value)`)
	tab.Wait(`socket !== closed_ && document.querySelector("#go-to").value > before`)
	tab.Fill("#go-to", "6")
	tab.WaitText("#command", "--steps 6 ")
	tab.Press(".")
	tab.check("--steps 7 ")

	tab.Fill("[name=size]", "2000")
	tab.WaitText(".field:has([name=size]) .error", "1024")

	// A stroke of a finger, and then a stamp, become the start.
	tab.Press("d")
	tab.Fill("#brush", "cooperators")
	tab.Click("#flood")
	tab.WaitText("#share", "100.0%")
	tab.Fill("#brush", "defectors")
	for i, kind := range []input.DispatchTouchEventType{"touchStart", "touchMove", "touchEnd"} {
		x, y := tab.place(2+4*i, 1)
		points := []*input.TouchPoint{{X: x, Y: y}}
		testutil.Must(chromedp.Call(tab.Context, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: points[:1-i/2]}))
	}
	tab.WaitText("#share", "99.0%")
	tab.Click("#tools label:has([value=stamp])")
	tab.Fill("#stamp", "tumbler")
	tab.Do(chromedp.MouseClickXY(tab.place(12, 12)))
	tab.WaitText("#share", "98.1%")
	if drawn := tab.check("--init start.rle"); !strings.Contains(drawn, "\nCCDDDDDCC") {
		t.Errorf("the stroke is not in\n%s", drawn)
	}
	tab.Click("#forward")
	stepped := tab.check("--steps 1 ")
	if saved := tab.save(`[data-save=".txt"]`); saved != stepped {
		t.Errorf("saved\n%sin place of\n%s", saved, stepped)
	}
	if !strings.HasPrefix(tab.save(`[data-save=".gif"]`), "GIF89a") {
		t.Error("the animation is not a GIF")
	}

	tab.Wait(`location.search.includes("step=1&")`)
	tab.Go("/lattice" + browsertest.Eval[string](tab.Tab, "location.search"))
	tab.WaitText("#command", "--steps 1 ")
	if tab.cells() != stepped {
		t.Errorf("the bookmark shows\n%sin place of\n%s", tab.cells(), stepped)
	}

	file := tempFile(t, "tumbler.rle", "\ufeffx = 9, y = 8\r\n3$3b2o$4b2o!\r\n")
	tab.Fill("[name=b]", "3/2")
	tab.Do(chromedp.SetUploadFiles("#file", []string{file}))
	tab.WaitText("#command", "--size 9x8 --b 1.5")
	tab.width, tab.height = 9, 8
	tab.Do(chromedp.MouseClickXY(tab.place(3, 2)))
	tab.WaitText("#why", "So in step 1 it stays a cooperator")
	tab.WaitText("#why", "mirror image, 5,5")
	tab.Shoot("lattice")

	tab.Click("#presets :nth-child(6)")
	tab.WaitText("#legend", "scissors")
}

func TestLatticeWaitsForASocketAndKeepsItsPayoffs(t *testing.T) {
	origin := serve(t)
	var others []*websocket.Conn
	for range 16 {
		conn, _, err := websocket.Dial(t.Context(), origin+"/api/lattice/live", nil)
		if err != nil {
			t.Fatal(err)
		}
		defer conn.CloseNow()
		conn.Write(t.Context(), websocket.MessageText, []byte("{}"))
		conn.Read(t.Context()) // an answer shows that it has its slot
		others = append(others, conn)
	}
	tab := browser.Open(t, origin, "/lattice?size=30&seed=5")
	tab.WaitText("#status", "limit of 16 live views")
	others[0].CloseNow()
	tab.WaitText("#command", "--size 30")

	// At this size one zoom brings payoffs. The view leaves, and is back before the answer that has none.
	browsertest.Eval[chromedp.Void](tab, `{
		window.zoom = (way) => document.querySelector("#zoom-" + way).click();
		CanvasRenderingContext2D.prototype.fillText = () => { window.labelled = true };
		zoom("in");
	}`)
	tab.Wait("window.labelled")
	browsertest.Eval[chromedp.Void](tab, `{
		const send = WebSocket.prototype.send;
		WebSocket.prototype.send = function (data) {
			send.call(this, data);
			if (window.returned) window.askedAgain ||= data.includes("payoffs");
			else if (!data.includes("payoffs")) { window.returned = true; zoom("in") }
		};
		zoom("out");
	}`)
	tab.Wait("window.askedAgain")
}

func TestLatticeFormSaysWhatRuns(t *testing.T) {
	tab := open(t, "/lattice?size=8&game=stag-hunt&rule=birth-death")
	tab.WaitText("#command", "--update async")
	tab.WaitText("#legend", "turned to hare")
	tab.Fill("[name=update]", "sync")
	tab.WaitText("#settings .error", "async")
	tab.Wait(`document.querySelector("#delay-slider").labels.length === 1`)
}

func TestLatticeSelfPlayFollowsTheGame(t *testing.T) {
	tab := open(t, "/lattice?size=8&step=0")
	tab.WaitText("#command", "--self ")
	tab.Fill("[name=game]", "donation")
	tab.WaitText("#command", "--self=false")
	tab.Shoot("lattice-donation")
	tab.Fill("[name=game]", "")
	tab.WaitText("#command", "--self ")
	tab.Go("/lattice?size=8&agents=grudger,defector")
	tab.WaitText("#command", "--self=false")
	// A saved address names every setting, and keeps its meaning.
	tab.Go("/lattice?size=8&game=donation&self=true")
	tab.WaitText("#command", "--self ")
	for _, preset := range []string{"5", "6"} {
		tab.Go("/lattice?size=8")
		tab.WaitText("#command", "--self ")
		tab.Press(preset)
		tab.WaitText("#command", "--self=false")
	}
}
