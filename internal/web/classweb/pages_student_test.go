package classweb

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/runner"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/internal/web/browsertest"
)

func dropOnPage(t *testing.T, tab *browsertest.Tab, path string) {
	t.Helper()
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: []string{path}, DragOperationsMask: 1}
	for _, step := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		if _, err := chromedp.Call(tab.Context, input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: 300, Y: 300, Data: data}); err != nil {
			t.Fatal(err)
		}
	}
}

func TestStudentPage(t *testing.T) {
	testutil.Long(t)
	s := newTestClass(t, pagesClass, 2)
	s.submit(2, "<b>Rival</b>", "a.yaml", tosser)
	tab := browser.Open(t, s.url, "/student#token="+s.tokens[1])
	tab.WaitText("#versions", "Nothing has been submitted")
	tab.WaitText("#rules", "20 files and 64 KiB")
	tab.WaitText("#join-command", "agon join "+s.url+" AGENT --competition bos")
	tab.Shoot("student-empty")
	tab.Click("#submit")
	tab.WaitText("#upload .problem", "files first")
	pickFile(t, tab, "#files", "data.bin", strings.Repeat("x", 70<<10))
	tab.WaitText("#upload .problem", "past the limit of 64 KiB")

	large := strings.Repeat("x", 70<<10)
	folder := folderOf(t, map[string]string{
		"mule.yaml": mule, ".git/objects/pack": large, "sub/.DS_Store": "", "tools/pyvenv.cfg": "", "tools/lib/numpy.py": large, "snake/conda-meta/history": "", "snake/x.py": large,
	})
	const listed = `[...document.querySelectorAll("#chosen li")].map(li => li.textContent).join()`
	dropOnPage(t, tab, folder)
	tab.Wait(listed + `=== "my-agent/mule.yaml"`)
	pickFile(t, tab, "#files", "other.yaml", "")
	tab.Wait(listed + `=== "other.yaml"`)
	tab.Do(chromedp.SetUploadFiles(chromedp.CSS("#folder"), []string{folder}))
	tab.Wait(listed + `=== "my-agent/mule.yaml"`)
	tab.Fill("#agent-name", "بغل <عنيد>")
	tab.Click("#submit")
	tab.WaitText(`#verdict[data-state=accepted][data-version="1"]`, "punitive")
	tab.WaitText("#verdict h2", "بغل <عنيد>")

	pickFile(t, tab, "#files", "broken.yaml", strings.Replace(mule, "next: only", "next: nowhere", 1))
	tab.WaitText("#chosen", "broken.yaml")
	tab.Click("#submit")
	tab.WaitText(`#verdict[data-state=refused][data-version="2"]`, "nowhere")
	tab.WaitText("#verdict", "Version 1 plays")
	tab.Click(`#versions [data-key="1"] [data-act=verdict]`)
	tab.WaitText(`#verdict[data-version="1"]`, "This version plays")
	if zip := savedBy(tab, `#versions [data-key="1"] [data-act=download]`); !strings.HasPrefix(zip, "PK") || !strings.Contains(zip, "mule.yaml") {
		t.Errorf("the download is %q", zip)
	}

	s.outcome(0)
	pollNow(tab)
	tab.WaitText("#games-pager", "1 to 20 of 42")
	tab.Shoot("student")
	tab.Click("#games-next")
	tab.WaitText("#games-pager", "21 to ")
	tab.Click("#games-faults")
	tab.WaitText("#games", "No game in this round has a fault")
	tab.Click("#games-faults")
	tab.Wait(`document.querySelector("#games-page").value === "1"`)
	tab.Fill("#games-page", "99")
	tab.WaitText("#games-pager", "41 to 42 of 42")
	tab.Click("#games [data-act=replay]")
	tab.Wait(`document.querySelector("#replay").open`)
	tab.Press(kb.End)
	tab.WaitText("#replay-now", "Round 100 of 100")
	totals := browsertest.Eval[[]string](tab, `[...document.querySelectorAll("#replay .total")].map(e => e.textContent)`)
	tab.WaitText("#replay-outcome", "It scored "+strings.Join(totals, " to "))
	tab.Click("#replay-back")
	tab.WaitText("#replay-now", "Round 99 of 100")
	shootScreen(t, tab, "replay-match")
	tab.Click("#replay-close")
	tab.Do(chromedp.EmulateViewport(360, 740))
	wantOnPage(t, tab, "document.documentElement.scrollWidth <= innerWidth", true)

	tab.Go("/leaderboard")
	tab.WaitText("#standings .mine", "بغل <عنيد>")
	tab.WaitText("#standings", "<b>Rival</b>")
}

// A replay of gather has only starts and moves, from which the page must come to what the engine did.
func TestGatherReplayOnThePage(t *testing.T) {
	testutil.Long(t)
	var board atomic.Pointer[classroom.Leaderboard]
	board.Store(madeUpBoard())
	tab := openBoard(t, &board, "/leaderboard")
	browsertest.Eval[bool](tab, `import("/static/class/replay.js").then(({Replays}) => Boolean(window.replays = new Replays()))`)
	for _, b := range []gather.Board{{N: 9, L: 2, W: 7}, {N: 3, L: 25, W: 1}, {N: 5, L: 15, W: 9}} {
		var starts [][2]int
		var turns [][][2]int
		var want []string
		observe := func(f *gather.Frame) error {
			var moves [][2]int
			for seat, p := range f.Positions {
				want = append(want, strings.Trim(fmt.Sprint(slices.Collect(f.Units[seat].All())), "[]"))
				if f.Turn == 0 {
					starts = append(starts, [2]int{p.X, p.Y})
					continue
				}
				dx, dy := f.Moves[seat].Delta()
				moves = append(moves, [2]int{dx, dy})
			}
			if f.Turn > 0 {
				turns = append(turns, moves)
			}
			return nil
		}
		dice := rand.New(rand.NewPCG(1, 2))
		walker := gather.PlayerFunc(func(*gather.View) gather.Move { return gather.Move(dice.IntN(int(gather.NumMoves))) })
		game, _ := gather.NewGame(b)
		if _, err := game.Play(t.Context(), []func() gather.Player{func() gather.Player { return walker }}, gather.Setup{MaxTurns: 80, Observer: observe}); err != nil {
			t.Fatal(err)
		}
		crash := &fault.Error{Kind: fault.Crashed, Turn: 81, Detail: "it raised KeyError", Log: "Traceback (most recent call last):\n  File \"walker.py\", in <module>\nKeyError: 3"}
		record := map[string]any{"l": b.L, "w": b.W, "players": slices.Repeat([]string{"Walker"}, b.N), "start": starts, "moves": turns, "turns": 0, "finished": false}
		replay, _ := json.Marshal(runner.Replay{Game: runner.Game{Seat: fmt.Sprintf("%d on %d x %d", b.N, b.L, b.W), Score: "1000", Fault: crash}, Moves: report.Field{Key: "gather", Value: record}})
		got := browsertest.Eval[[]string](tab, fmt.Sprintf(`(() => {
			document.querySelector("#replay").close();
			replays.open("Walker", %s);
			const scrub = document.querySelector("#replay-scrub");
			return Array.from({length: Number(scrub.max) + 1}, (_, turn) => {
				scrub.value = turn;
				scrub.dispatchEvent(new Event("input"));
				return [...document.querySelectorAll("#replay .held")].map(held => [...held.children].map(unit => unit.textContent).join(" "));
			}).flat();
		})()`, replay))
		if !slices.Equal(got, want) {
			t.Errorf("on %v the players hold\n%q, and in the engine\n%q", b, got, want)
		}
	}
	tab.WaitText("#replay-fault", "Crashed at move 81: it raised KeyError")
	tab.WaitText("#replay-fault .log", "in <module>")
	tab.Shoot("replay-gather")

	// A family with no viewer is not shown in another's.
	browsertest.Eval[any](tab, `document.querySelector("#replay").close(), replays.open("Bidder", {seat: "seat 2", score: 7, theirs: null, bids: [1, 2]}), true`)
	tab.WaitText("#replay-outcome", "It scored 7, as seat 2. There are no moves to show.")
	wantOnPage(t, tab, `document.querySelector("#replay .scene").childElementCount`, 0)
}
