package lab

import (
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/family/gather/replay"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/internal/web/browsertest"
)

type gatherGame struct {
	Turns           int
	Finished        bool
	Start           [][2]int
	Players         []string
	Replay, Command string
	Fault           *struct{ Kind string }
}

func TestGatherPlaysWhatItsCommandPlays(t *testing.T) {
	api := serve(t) + "/api/gather/"
	game := answerTo[gatherGame](t, api+"play", `{"players": ["Hunter", "random"], "settings": {"n": 4, "l": "9", "w": 7}}`)
	var own gatherGame
	if err := json.Unmarshal(commandOutput(t, game.Command+" --format json"), &own); err != nil {
		t.Fatal(err)
	}
	own.Replay, own.Command = game.Replay, game.Command
	if !reflect.DeepEqual(own, game) {
		t.Errorf("the lab played %+v, and its command %+v", game, own)
	}
	again := answerTo[gatherGame](t, api+"replay?name=a+b.replay", "\ufeff"+strings.ReplaceAll(game.Replay, "\n", "\r\n"))
	if again.Replay != game.Replay || !strings.Contains(again.Command, "a b.replay") {
		t.Errorf("the replay came back as %+v", again)
	}
	for route, kind := range map[string]string{"trails.png": "image/png", "game.gif": "image/gif"} {
		if _, data := exchange(t, api+route, game.Replay); http.DetectContentType(data) != kind {
			t.Errorf("%s is %.100q", route, data)
		}
	}
}

func TestGatherRefusals(t *testing.T) {
	api := serve(t) + "/api/gather/"
	with := func(settings string) string { return `{"players": ["waiter"], "settings": {` + settings + `}}` }
	for _, c := range []struct {
		body        string
		status      int
		field, part string
	}{
		{`{"players": []}`, 400, "players", "empty"},
		{`{"players": "hunter"}`, 400, "players", "JSON string"},
		{`{"players": ["huntr"]}`, 400, "players", "hunter"},
		{`{"players": ["exec:true"]}`, 400, "players", "unknown player"},
		{`{"players": ["."]}`, 400, "players", "unknown player"},
		{`{"team": []}`, 400, "", "team"},
		{with(`"l": "wide"`), 400, "l", "from 1 to 500,"},
		{with(`"n": "few"`), 400, "n", "from 1 to 200,"},
		{with(`"n": 5000`), 413, "n", "limit of 200;"},
		{with(`"sandbox": false`), 400, "sandbox", "unknown setting"},
		{with(`"n": 2, "start": "0,0;40,1"`), 400, "start", "40"},
		{with(`"n": 201`), 413, "n", "200"},
		{with(`"w": 501`), 413, "w", "500"},
		{with(`"start": "` + strings.Repeat("0,0;", 201) + `"`), 413, "n", "200"},
		{with(`"n": 200, "l": 100, "max-turns": 2000000000`), 413, "max-turns", "at most 10000"},
		{with(`"seed": "` + strings.Repeat("1", 3<<20) + `"`), 413, "", "2 MiB"},
	} {
		wantRefusal(t, api+"play", c.body, c.status, c.field, c.part)
	}
	saved := answerTo[gatherGame](t, api+"play", with(`"max-turns": 3, "seed": 1`)).Replay
	wantRefusal(t, api+"replay", strings.Replace(saved, `"finished":false`, `"finished":true`, 1), 400, "replay", "")
	wantRefusal(t, api+"replay", "hello", 400, "replay", "replay")
	wantRefusal(t, api+"play", "", 404, "", "GET")
}

func TestGatherPlaysAProgramOfTheCommandLine(t *testing.T) {
	testutil.NeedProgram(t, "false")
	game := answerTo[gatherGame](t, serve(t, "exec:false")+"/api/gather/play", `{"players": ["waiter", "false"], "settings": {"n": 2, "seed": 1}}`)
	if game.Fault == nil || game.Fault.Kind != "did-not-start" || !strings.Contains(game.Command, "waiter exec:false") {
		t.Errorf("got %+v", game)
	}
}

func TestGatherPage(t *testing.T) {
	tab := open(t, "/gather?players=hunter&seed=12&turn=0")
	tab.WaitText("#command", "agon gather play hunter --n 5 --l 20 --w 20")
	game := answerTo[gatherGame](t, tab.Origin+"/api/gather/play", `{"players": ["hunter"], "settings": {"seed": 12}}`)
	ending := fmt.Sprintf("Finished in %d turns", game.Turns)

	picture := func() string {
		tab.Settle()
		return browsertest.Eval[string](tab, "document.querySelector('#board').toDataURL()")
	}
	start := picture()
	tab.Press(kb.ArrowRight + kb.ArrowRight + kb.ArrowLeft)
	tab.Wait("new URLSearchParams(location.search).get('turn') === '1'")
	tab.Fill("[name=speed]", "200")
	tab.Click("#play")
	tab.WaitText("#ending", ending)
	tab.WaitText("#most", "5 of 5")
	end := picture()
	tab.Click("#meetings li:nth-last-child(2) button")
	tab.Wait("!document.querySelector('#ending').textContent")
	tab.Shoot("gather")
	tab.Fill("#scrub", "0")
	if back := picture(); back != start || end == start {
		t.Errorf("the board is the same again at turn 0: %v; it was different at the end: %v", back == start, end != start)
	}
	// The address follows the turn after a pause, and must not change while the browser goes back.
	tab.Wait("new URLSearchParams(location.search).get('turn') === '0'")
	tab.Click("#units [value='2']")
	tab.Wait("location.search.includes('trails=1,3-5')")

	tab.ExpectStatus(http.StatusBadRequest)
	tab.Fill("[name=l]", "<b>")
	tab.WaitText(".field:has([name=l][aria-invalid]) .error", "<b>")
	tab.Back()
	tab.Wait("!document.querySelector('.field .error') && document.querySelector('[name=l]').value === '20'")
	tab.Click("#team > button")
	tab.WaitText("#command", "hunter random")

	tab.Do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{tempFile(t, "bad.replay", game.Replay[:len(game.Replay)-30])}))
	tab.Wait("document.querySelector('.field:has(#open) .error')")
	tab.Do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{tempFile(t, "mine.replay", game.Replay)}))
	tab.WaitText("#command", "agon gather replay mine.replay")
	tab.Go(browsertest.Eval[string](tab, "location.pathname + location.search"))
	tab.WaitText("#command", "agon gather replay mine.replay")
	tab.Press(kb.End)
	tab.WaitText("#ending", ending)

	for _, board := range []string{`"n": 4, "l": 6, "w": 5`, `"n": 70, "l": 2, "w": 9`, `"n": 3, "l": 25, "w": 1`} {
		checkSight(t, tab, `{"players": ["random"], "settings": {"seed": 3, `+board+`}}`)
	}
}

// checkSight holds what the page says that each player sees and holds, in each turn, to what the engine shows it.
func checkSight(t *testing.T, tab *browsertest.Tab, request string) {
	file := answerTo[gatherGame](t, tab.Origin+"/api/gather/play", request).Replay
	saved := testutil.Must(replay.Parse(t.Context(), "", []byte(file)))
	var want [][]int
	watcher := gather.PlayerFunc(func(v *gather.View) gather.Move {
		want = append(want, slices.Collect(v.Units().All()))
		for place := range gather.NumMoves {
			want = append(want, slices.Collect(v.Players(place).All()), slices.Collect(v.Marks(place).All()))
		}
		return saved.Move(v.Turn(), v.ID()-1)
	})
	game, _ := gather.NewGame(saved.Board)
	testutil.Must(game.Play(t.Context(), []func() gather.Player{func() gather.Player { return watcher }}, gather.Setup{Starts: saved.Starts}))
	got := browsertest.Eval[[][]int](tab, `(async () => {
		const {Game, members} = await import("/static/lib/gather/game.js"), {call} = await import("/static/lib/api.js");
		const game = new Game(await call("/api/gather/play", `+request+`));
		return Array.from({length: game.last}, (_, turn) => game.ids.flatMap(id =>
			[members(game.units(turn, id)), ...game.sight(turn, id).flatMap(place => [place.players, place.marks])])).flat();
	})()`)
	if len(want) == 0 || !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("%s: the page's %d sets are not the engine's %d", request, len(got), len(want))
	}
}
