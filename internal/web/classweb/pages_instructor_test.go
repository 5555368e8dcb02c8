package classweb

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/xuri/excelize/v2"

	"github.com/agon/agon/internal/testutil"
)

func TestInstructorPage(t *testing.T) {
	testutil.Long(t)
	s := newTestClass(t, pagesClass, 0)
	tab := browser.Open(t, s.url, "/instructor#token="+s.instructor)
	tab.ExpectStatus(http.StatusBadRequest)
	tab.ExpectStatus(http.StatusConflict)
	tab.WaitText("#view-roster:not([hidden]) #members", "no members yet")
	tab.WaitText("#status", "only machine files")
	pickFile(t, tab, "#roster", "empty.csv", "")
	tab.WaitText("#view-roster .problem", "empty.csv")
	pickFile(t, tab, "#roster", "roster.csv", "Name;Email\nZoë Test;zoe@example.edu\n=Formula <i>Test</i>;formula@example.edu\nThird Test;third@example.edu\n")
	tab.WaitText("#invitations", "3 new tokens")
	tab.WaitText("#members", "=Formula <i>Test</i>")
	tab.Shoot("instructor-roster")
	token, second := tab.Text(`#invitations [data-key="1"] code`), tab.Text(`#invitations [data-key="2"] code`)
	if csv := savedBy(tab, "#invitations [data-act=save]"); !strings.Contains(csv, token) || strings.Contains(csv, ",=Formula") {
		t.Errorf("the tokens are saved as %q", csv)
	}
	tab.Click("#invitations [data-act=forget]")
	tab.Fill("#members-filter", "TEST zoe")
	tab.WaitText("#members-count", "1 of 3")
	tab.Click("#members [data-act=reissue]")
	tab.Click("#confirm-yes")
	tab.WaitText("#invitations", "1 new token")
	_, oldWorks := s.class.Identify(token)
	s.tokens = append(s.tokens, tab.Text("#invitations code"), second)
	if who, _ := s.class.Identify(s.tokens[1]); oldWorks || who.Student != 1 {
		t.Errorf("the new token is that of %v, and the old one works: %v", who, oldWorks)
	}
	tab.Click("#invitations [data-act=forget]")

	s.submit(1, "", "a.yaml", mule)
	s.submit(2, "<b>Rival</b>", "a.yaml", tosser)
	tab.Click("#tab-competitions")
	waitShown(tab, `#entries [data-key="2"] .good`)
	s.outcome(0)
	tab.Click("#start-live")
	tab.WaitText("#view-competitions .problem", "no laptop has joined")
	tab.Click("#close")
	tab.Click("#open")
	tab.Click("#start-final")
	tab.WaitText("#confirm", "2 of 3 members")
	tab.Click("#confirm-no")
	tab.Wait(`!document.querySelector("#start-final").ariaBusy`)
	tab.Click("#start-final")
	tab.Click("#confirm-yes")
	const final = `#rounds [data-key="1"][data-state=done]`
	waitShown(tab, final)
	wantOnPage(t, tab, `document.querySelectorAll("#rounds tbody tr").length`, 2)
	tab.WaitText("#deadline", "closed")
	tab.Click(final + " [data-act=verify]")
	tab.WaitText("#audit", "Round 1 (final) is verified")

	tab.Click(`#entries [data-key="2"] [data-act=inspect]`)
	tab.WaitText("#member #verdict", "<b>Rival</b>")
	tab.Click("#games [data-act=replay]")
	tab.WaitText("#replay[open] #replay-title", "<b>Rival</b> against")
	tab.Click("#replay-close")
	tab.Shoot("instructor-member")
	tab.Click("#member [data-act=rejudge]")
	tab.Click("#confirm-yes")
	tab.Wait(`!document.querySelector("#member [aria-busy]")`)
	tab.Click("#member-close")
	s.outcome(1)

	tab.Click(`#entries [data-key="2"] [data-act=disqualify]`)
	tab.Fill("#confirm-reason", "copied <code>")
	tab.Click("#confirm-yes")
	tab.WaitText(`#entries [data-key="2"]`, "Disqualified: copied <code>")
	s.outcome(1)
	waitShown(tab, final)
	tab.Shoot("instructor")
	if grades := savedBy(tab, "#grades"); !strings.Contains(grades, "disqualified") || !strings.Contains(grades, "ranked,Mule") {
		t.Errorf("the grades are %q", grades)
	}
	tab.Fill("#entries-kind", "disqualified")
	tab.WaitText("#entries-count", "1 shown")
	tab.Click("#entries [data-act=reinstate]")
	tab.WaitText("#entries", "Nobody matches")
	s.outcome(1)
	waitShown(tab, final)
	tab.Click(final + " [data-act=rejudge]")
	tab.Click("#confirm-yes")
	tab.Wait(`!document.querySelector("#rounds [aria-busy]")`)
	wantOnPage(t, tab, `document.querySelectorAll("#view-competitions .problem").length`, 0)
	tab.Do(chromedp.EmulateViewport(360, 740))
	wantOnPage(t, tab, "document.documentElement.scrollWidth <= 360", true)
}

func TestTheRosterPageAsksBeforeItChangesTeams(t *testing.T) {
	testutil.Long(t)
	s := newTestClass(t, twoLabs, 0)
	s.enrol(teams("Red", "Red", "Blue", "Blue"), "")
	s.submit(1, "Reds", "m.yaml", stubborn)
	s.outcome(s.begin("final").Number)
	book := excelize.NewFile()
	book.NewSheet("Partners")
	book.SetSheetRow("Sheet1", "A1", &[]string{"Name"})
	book.SetSheetCol("Partners", "A1", &[]string{"ID", "s1", "s2", "s3", "s4"})
	book.SetSheetCol("Partners", "B1", &[]string{"Team", "Red", "<i>Teal</i>", "Red", "<i>Teal</i>"})
	data, err := book.WriteToBuffer()
	s.must(err)

	tab := browser.Open(t, s.url, "/instructor?view=roster#token="+s.instructor)
	tab.ExpectStatus(http.StatusBadRequest)
	tab.WaitText("#members", "Blue")
	tab.Fill("#roster-competition", "bos")
	tab.WaitText("#members", "Team in bos")
	pickFile(t, tab, "#roster", "partners.xlsx", data.String())
	tab.WaitText("#view-roster .problem", "could each be the roster")
	tab.Fill("#roster-sheet", "partners")
	pickFile(t, tab, "#roster", "partners.xlsx", data.String())
	tab.WaitText("#confirm[open]", "<i>Teal</i> becomes Student 2 (from Red)")
	tab.Shoot("instructor-roster-confirm")
	tab.Click("#confirm-no")
	tab.Wait(`!document.querySelector("#choose-roster").ariaBusy`)
	s.wantLineup("bos", "Red s1 s2: Reds, Blue s3 s4")
	pickFile(t, tab, "#roster", "partners.xlsx", data.String())
	tab.WaitText("#confirm[open]", "becomes")
	tab.Click("#confirm-yes")
	tab.WaitText(`#members [data-key="2"]`, "<i>Teal</i>")
	tab.Shoot("instructor-roster-teams")
	s.wantLineup("bos", "Red s1 s3: Reds, <i>Teal</i> s2 s4")
	s.wantLineup("lab-2", "Red s1 s2, Blue s3 s4")
	tab.Click("#tab-competitions")
	tab.WaitText(`#entries [data-key="1"]`, "Only in the final")
	tab.Shoot("instructor-former-teams")

	tab = browser.Open(t, s.url, "/student#token="+s.tokens[1])
	tab.WaitText("#rules", "Red: Student 1, Student 3")
	tab.WaitText("#versions", "carried over")
	tab.Shoot("student-team")
}
