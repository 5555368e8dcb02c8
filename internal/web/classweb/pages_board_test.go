package classweb

import (
	"fmt"
	"log"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/runner"
	"github.com/agon/agon/internal/input/jsonapi"
	"github.com/agon/agon/internal/sweep/store"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/internal/web/browsertest"
	"github.com/agon/agon/internal/web/guard"
	"github.com/agon/agon/internal/web/static"
)

// madeUpBoard returns a final of 120 agents and two of the house, as the instructor gets it. The first have the given names.
func madeUpBoard(names ...string) *classroom.Leaderboard {
	const seed = "271828182845904523536028747135266249775"
	board := &classroom.Leaderboard{
		Competition: "bos", Title: "Battle of the Sexes", Measure: "payoff a round",
		Round: classroom.Round{Number: 2, Kind: "final", State: "done", Games: 295240, Done: 295240, SeedHash: store.Hash([]byte(seed)), Seed: new(seed)},
	}
	moods := strings.Fields("Patient Stubborn Polite Wary Sly Gentle Restless Grim Lucky Humble Brisk")
	beasts := strings.Fields("Heron Badger Otter Magpie Mule Lynx Tortoise Wren Marmot Octopus Ibex Gecko")
	var lines []classroom.Standing
	for i := range 120 {
		score, reach := 5.3-0.27*math.Sqrt(float64(i))+0.02*math.Sin(float64(i))/float64(1+i/4), 0.025+0.006*float64(i*7%5)
		line := classroom.Standing{Agent: moods[i%len(moods)] + " " + beasts[i%len(beasts)], Owner: fmt.Sprint("Owner ", i)}
		if i < len(names) {
			line.Agent = names[i]
		}
		line.Standing = runner.Standing{Rank: i + 1, Score: &score, CI95: &[2]float64{score - reach, score + reach}, Games: 4840}
		lines = append(lines, line)
	}
	for i := range lines {
		lines[i].Ranks = [2]int{1, len(lines)}
		for _, other := range lines {
			if other.CI95[0] > lines[i].CI95[1] {
				lines[i].Ranks[0]++
			} else if other.CI95[1] < lines[i].CI95[0] {
				lines[i].Ranks[1]--
			}
		}
	}
	lines[11].Faults, lines[20].Missed = 3, 2
	for _, house := range []struct {
		name  string
		below int
	}{{"punitive", 22}, {"fictitious-play", 7}} {
		score := (*lines[house.below-1].Score + *lines[house.below].Score) / 2
		standing := runner.Standing{House: true, Score: &score, CI95: &[2]float64{score - 0.03, score + 0.03}, Games: 4840}
		lines = slices.Insert(lines, house.below, classroom.Standing{Agent: house.name, Standing: standing})
	}
	board.Standings = lines
	return board
}

// openBoard shows the instructor whatever board holds. With nil the server is down, as a proxy tells it.
func openBoard(t *testing.T, board *atomic.Pointer[classroom.Leaderboard], path string) *browsertest.Tab {
	t.Helper()
	answer := func(view func(*classroom.Leaderboard) any) http.Handler {
		return guard.API(func(*http.Request) (any, error) {
			if b := board.Load(); b != nil {
				return view(b), nil
			}
			return nil, jsonapi.Refuse(http.StatusBadGateway, "it is down")
		})
	}
	mux := http.NewServeMux()
	mux.Handle("/static/", static.Files())
	mux.Handle("/leaderboard", static.Site{Name: "Games and Agents"}.Page(static.Link{Name: "leaderboard", Title: "Leaderboard"}))
	mux.Handle("/api/competitions/bos/leaderboard", answer(func(b *classroom.Leaderboard) any { return b }))
	mux.Handle("/api/class", answer(func(b *classroom.Leaderboard) any {
		c := classroom.Competition{Name: b.Competition, Title: b.Title, Deadline: new(time.Date(2020, 3, 5, 23, 59, 0, 0, time.UTC)), Rounds: []classroom.Round{b.Round}}
		return classroom.Overview{Role: classroom.RoleInstructor, Competitions: []classroom.Competition{c}}
	}))
	server := httptest.NewServer(guard.Guard{Log: log.New(t.Output(), "", 0)}.Wrap(mux))
	t.Cleanup(server.Close)
	tab := browser.Open(t, server.URL, path)
	tab.WaitText("#standings", "punitive")
	return tab
}

// pollNow has a page ask the server again, as it does when it comes back into view.
func pollNow(tab *browsertest.Tab) {
	browsertest.Eval[bool](tab, `document.dispatchEvent(new Event("visibilitychange"))`)
}

// wantOnPage checks what an expression gives.
func wantOnPage[T comparable](t *testing.T, tab *browsertest.Tab, expression string, want T) {
	t.Helper()
	if got := browsertest.Eval[T](tab, expression); got != want {
		t.Errorf("%s is %v, and not %v", expression, got, want)
	}
}

// shootScreen saves what a projector would show, if AGON_SCREENSHOTS names a folder.
func shootScreen(t *testing.T, tab *browsertest.Tab, name string) {
	t.Helper()
	if folder := os.Getenv("AGON_SCREENSHOTS"); folder != "" {
		picture := testutil.Must(chromedp.Run(tab.Context, chromedp.CaptureScreenshot()))
		if err := os.WriteFile(filepath.Join(folder, name+".png"), picture, 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func awkwardNames() []string {
	return []string{"<script>alert(1)</script>", strings.Repeat("Very long name ", 5), "المفاوض الصبور 2", strings.Repeat("W", 64), "שועל (זהיר)", "Упрямый осёл"}
}

func TestLeaderboardPageStaysInPlace(t *testing.T) {
	testutil.Long(t)
	var board atomic.Pointer[classroom.Leaderboard]
	board.Store(madeUpBoard(awkwardNames()...))
	tab := openBoard(t, &board, "/leaderboard?competition=gone&round=9")
	tab.ExpectStatus(http.StatusBadGateway)
	wantOnPage(t, tab, "location.search", "?competition=bos")
	tab.WaitText("#standings tbody tr", "<script>alert(1)</script>")
	tab.WaitText("#seed", *board.Load().Round.Seed)
	wantOnPage(t, tab, `document.querySelector("#standings .house .rank").textContent`, "")
	wantOnPage(t, tab, `document.querySelector("#standings tbody tr:nth-child(40) .ranks").textContent`,
		fmt.Sprintf("%d–%d", board.Load().Standings[39].Ranks[0], board.Load().Standings[39].Ranks[1]))
	wantOnPage(t, tab, `document.body.textContent.includes("Owner")`, false)
	tab.Click("#names")
	tab.WaitText("#standings", "Owner 119")
	tab.Shoot("leaderboard")

	browsertest.Eval[bool](tab, `scrollTo(0, 1500), window.line = document.querySelector("#standings tbody tr"), true`)
	board.Store(nil)
	pollNow(tab)
	tab.Wait(`!document.querySelector("#offline").hidden`)
	tab.WaitText("#standings", "punitive")
	next := madeUpBoard("Newcomer")
	next.Provisional, next.Round.State, next.Round.Done, next.Round.Seed = true, "playing", 1000, nil
	board.Store(next)
	tab.WaitText("#standings", "Newcomer")
	tab.WaitText("#state", "provisional1,000 of 295,240 games")
	pollNow(tab)
	tab.Wait(`document.querySelector("#offline").hidden`)
	wantOnPage(t, tab, `line.isConnected && Math.abs(scrollY - 1500) < 50`, true)

	tab.Do(chromedp.EmulateViewport(360, 740))
	wantOnPage(t, tab, "document.documentElement.scrollWidth <= innerWidth", true)
}

func TestProjectorShowsEveryAgentOnce(t *testing.T) {
	var board atomic.Pointer[classroom.Leaderboard]
	board.Store(madeUpBoard(awkwardNames()...))
	tab := openBoard(t, &board, "/leaderboard?projector=true")
	tab.Press("h")
	var want []string
	for _, s := range board.Load().Standings {
		want = append(want, s.Agent)
	}
	for _, size := range [][2]int64{{1024, 768}, {1920, 1080}} {
		tab.Do(chromedp.EmulateViewport(size[0], size[1]))
		tab.Settle()
		shootScreen(t, tab, fmt.Sprint("projector-", size[0]))
		// A line counts if it is whole on the screen, and its type is a fortieth of the height.
		got := browsertest.Eval[[]string](tab, `(() => {
			const names = [], box = document.querySelector("#standings").getBoundingClientRect();
			const isFirst = () => document.querySelector("#pages").textContent.startsWith("Page 1 ");
			while (!isFirst()) document.querySelector("#page-on").click();
			do {
				for (const line of document.querySelectorAll("#standings tbody tr")) {
					const {right, bottom} = line.getBoundingClientRect(), size = parseFloat(getComputedStyle(line).fontSize);
					if (right <= innerWidth && bottom <= box.bottom + 1 && size >= innerHeight / 40) names.push(line.querySelector("bdi").textContent);
				}
				document.querySelector("#page-on").click();
			} while (!isFirst());
			return names;
		})()`)
		if !slices.Equal(got, want) {
			t.Errorf("at %v it shows %d of %d agents: %q", size, len(got), len(want), got)
		}
	}
	wantOnPage(t, tab, `document.documentElement.outerHTML.includes("Owner")`, false)

	named := madeUpBoard(awkwardNames()...)
	named.StudentNames = true
	board.Store(named)
	pollNow(tab)
	tab.WaitText("#standings", "Owner 0")
	shootScreen(t, tab, "projector-names")

	few := madeUpBoard()
	few.Standings = few.Standings[:8]
	board.Store(few)
	pollNow(tab)
	tab.Wait(`document.querySelectorAll("#standings tbody tr").length === 8`)
	shootScreen(t, tab, "projector-few")

	board.Store(madeUpBoard())
	pollNow(tab)
	tab.Press(kb.Escape)
	tab.Wait(`document.querySelectorAll("#standings tbody tr").length === 122 && location.search === "?competition=bos"`)
}
