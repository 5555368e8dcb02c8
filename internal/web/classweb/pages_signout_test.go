package classweb

import (
	"net/http"
	"testing"

	"github.com/agon/agon/internal/web/browsertest"
)

func TestSigningOutReachesEveryTab(t *testing.T) {
	s := newSchool(t, pagesClass, 1)
	for page, token := range map[string]string{"/student": s.tokens[1], "/instructor": s.instructor} {
		var tabs [3]*browsertest.Tab
		for i := range tabs {
			tabs[i] = browser.Open(t, s.url, page+"#token="+token)
			tabs[i].Wait(`document.querySelector("#sign-out")`)
		}
		// The last tab hears nothing, as if it had been closed, and later comes back.
		tabs[2].ExpectStatus(http.StatusNotFound) // a picture names no icon, so the browser guesses
		tabs[2].Go("/static/icon.svg")
		tabs[0].Click("#sign-out")
		tabs[0].Wait(`document.querySelector("#sign-in").checkVisibility()`)
		browsertest.Eval[any](tabs[2], "history.back()")
		for _, tab := range tabs {
			tab.Wait(`document.querySelector("#sign-in").checkVisibility() && !sessionStorage.token`)
		}
	}
}
