package classweb

import (
	"net/http"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/agon/agon/internal/testutil"
)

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
