package classweb

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/chromedp/chromedp"

	"github.com/agon/agon/internal/web/browsertest"
)

const (
	pagesClass = `title: Games <b>and</b> Agents
leaderboard: {public: false}
uploads: {size: 64K, files: 20}
competitions:
  - {name: bos, title: Battle of the Sexes, family: repeated, game: bos, rounds: 100, house: [reluctant, punitive], languages: [machine],
     deadline: 2099-03-05 23:59 UTC, practice: {repeats: 6}, final: {repeats: 3}}
  - {name: moods, title: With moods, family: repeated, game: bos-moods, rounds: 100, house: [random], languages: [machine]}
`
	mule = "name: Mule\n" + stubborn
)

var browser browsertest.Browser

func TestMain(m *testing.M) {
	defer browser.Close()
	m.Run()
}

// folderOf returns a new folder called my-agent, with files by their paths.
func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "my-agent")
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(folder, tree); err != nil {
		t.Fatal(err)
	}
	return folder
}

// pickFile gives a picker one file.
func pickFile(t *testing.T, tab *browsertest.Tab, picker, name, text string) {
	t.Helper()
	tab.Do(chromedp.SetUploadFiles(chromedp.CSS(picker), []string{filepath.Join(folderOf(t, map[string]string{name: text}), name)}))
}

// savedBy clicks a button, and returns the file that the browser would have saved.
func savedBy(tab *browsertest.Tab, button string) string {
	browsertest.Eval[bool](tab, `window.saved = null, URL.createObjectURL = blob => (window.saved = blob, "#"), HTMLAnchorElement.prototype.click = () => {}, true`)
	tab.Click(button)
	tab.Wait("window.saved")
	return browsertest.Eval[string](tab, "saved.text()")
}

// waitShown waits until an element can be seen. It does not sit out the pauses between polls.
func waitShown(tab *browsertest.Tab, selector string) {
	quoted, _ := json.Marshal(selector)
	tab.Wait(fmt.Sprintf(`document.querySelector(%s)?.checkVisibility() ||
		Date.now() - (window.polled ??= Date.now()) > 700 && !(window.polled = Date.now(), document.dispatchEvent(new Event("visibilitychange")))`, quoted))
}

func TestSigningInToThePages(t *testing.T) {
	s := newTestClass(t, pagesClass, 1)
	token := s.tokens[1]
	tab := browser.Open(t, s.url, "/")
	tab.ExpectStatus(http.StatusUnauthorized)
	tab.Wait(`document.querySelector("#sign-in").checkVisibility()`)
	tab.Fill("#token", "неверный")
	tab.Click("#sign-in-submit")
	tab.WaitText("#sign-in-error:not([hidden])", "does not know that token")
	tab.Shoot("sign-in")

	const kept = `[sessionStorage.token, localStorage.token].join()`
	tab.Fill("#token", " "+token+"\u200b ")
	tab.Click("#stay")
	tab.Click("#sign-in-submit")
	tab.WaitText("#standings", "No agent has a score yet")
	wantOnPage(t, tab, kept, ","+token)
	tab.Go("/instructor")
	tab.WaitText("#elsewhere:not([hidden])", "signed in as a student")
	tab.Click("#sign-out")
	tab.Wait(`document.querySelector("#sign-in").checkVisibility()`)
	wantOnPage(t, tab, kept, ",")

	// A link that is pasted into an open page does not load it again.
	browsertest.Eval[string](tab, `location.hash = "token=`+s.instructor+`"`)
	tab.WaitText("#who", "Instructor")
	wantOnPage(t, tab, `navigation.entries().some(entry => entry.url.includes("token"))`, false)

	tab.Go("/student?competition=moods#token=" + token)
	tab.WaitText("#title", "With moods")
	wantOnPage(t, tab, "location.href", s.url+"/student?competition=moods")
	wantOnPage(t, tab, kept, token+",")
	wantOnPage(t, tab, `document.documentElement.outerHTML.includes(sessionStorage.token)`, false)
	_, err := s.class.Reissue(1)
	s.must(err)
	waitShown(tab, "#sign-in-error")
	wantOnPage(t, tab, `document.querySelector("#page").hidden`, true)
	wantOnPage(t, tab, kept, ",")
}

func TestSigningOutReachesEveryTab(t *testing.T) {
	s := newTestClass(t, pagesClass, 1)
	for page, token := range map[string]string{"/student": s.tokens[1], "/instructor": s.instructor} {
		var tabs [3]*browsertest.Tab
		for i := range tabs {
			tabs[i] = browser.Open(t, s.url, page+"#token="+token)
			tabs[i].Wait(`document.querySelector("#sign-out")`)
		}
		// The second tab's poll makes its next request just after the tab has heard.
		browsertest.Eval[bool](tabs[1], `import("/static/class/api.js").then(({ask}) => {
			addEventListener("storage", event => {
				if (event.key !== "signed-out") return;
				window.fetch = path => new Promise(() => sessionStorage.sent = path);
				ask("/api/status");
			});
			return true;
		})`)
		// The last tab hears nothing, as if it had been closed, and later comes back.
		tabs[2].ExpectStatus(http.StatusNotFound) // a picture names no icon, so the browser guesses
		tabs[2].Go("/static/icon.svg")
		tabs[0].Click("#sign-out")
		tabs[0].Wait(`document.querySelector("#sign-in").checkVisibility()`)
		tabs[2].Back()
		for _, tab := range tabs {
			tab.Wait(`document.querySelector("#sign-in").checkVisibility() && !sessionStorage.token`)
		}
		wantOnPage(t, tabs[1], `sessionStorage.sent ?? "nothing"`, "nothing")
	}
}

func TestSigningOutAsksAboutUnsavedTokens(t *testing.T) {
	s := newTestClass(t, pagesClass, 0)
	tab := browser.Open(t, s.url, "/instructor?view=roster#token="+s.instructor)
	tab.WaitText("#members", "no members yet")
	pickFile(t, tab, "#roster", "roster.csv", "Name\nAda Test\nBo Test\n")
	tab.WaitText("#invitations", "2 new tokens")

	browsertest.Eval[bool](tab, `window.confirm = () => (window.asked = true, false), true`)
	tab.Click("#sign-out")
	wantOnPage(t, tab, `window.asked && Boolean(sessionStorage.token) && document.querySelector("#invitations").checkVisibility()`, true)
	browsertest.Eval[bool](tab, `window.confirm = () => true, true`)
	tab.Click("#sign-out")
	tab.Wait(`document.querySelector("#sign-in").checkVisibility() && !sessionStorage.token`)
}
