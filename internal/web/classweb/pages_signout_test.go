package classweb

import (
	"net/http"
	"testing"

	"github.com/agon/agon/internal/web/browsertest"
)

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
