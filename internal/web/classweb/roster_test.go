package classweb

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/agon/agon/internal/classroom"
)

const twoLabs = smallClass + "  - {name: lab-2, game: bos, rounds: 10, languages: [machine]}\n"

// teams writes a roster of "Student 1" and so on, with a team for each.
func teams(names ...string) string {
	roster := "id,name,team\n"
	for i, name := range names {
		roster += fmt.Sprintf("s%d,Student %d,%s\n", i+1, i+1, name)
	}
	return roster
}

func (s *testClass) get(token, path string) string {
	s.Helper()
	status, answer := s.ask(token, "GET "+path)
	if status != http.StatusOK {
		s.Fatalf("%s: %d %s", path, status, answer)
	}
	return answer
}

// lineup describes a competition's entries, as in "Red s1 s2: Agent".
func (s *testClass) lineup(competition string) string {
	var lines []string
	for _, e := range ask[struct{ Entries []classroom.Entry }](s, s.instructor, "GET /api/competitions/"+competition+"/entries").Entries {
		line := e.Students[0].Team
		for _, student := range e.Students {
			line += " " + student.ID
		}
		if e.Current != nil {
			line += ": " + e.Current.Agent
		}
		if e.Disqualified != nil {
			line += " (out)"
		}
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.Join(lines, ", ")
}

func (s *testClass) wantLineup(competition, want string) {
	s.Helper()
	if got := s.lineup(competition); got != want {
		s.Errorf("%s has %q, want %q", competition, got, want)
	}
}

func TestAFinishedRoundIsHistory(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, "leaderboard: {student-names: true}\n"+smallClass, 0)
	s.enrol(teams("Red", "Red", "Blue", "Blue", ""), "")
	s.submit(1, "Reds", "m.yaml", stubborn)
	s.submit(3, "Blues", "m.yaml", compromiser)
	s.submit(5, "Solo", "m.yaml", tosser)
	s.outcome(s.begin("final").Number)
	record := func() string {
		return s.get(s.instructor, "/api/grades") + s.get("", bos+"/leaderboard?round=1") +
			s.get(s.tokens[2], bos+"/leaderboard?round=1") + s.get(s.tokens[2], bos+"/rounds/1/games")
	}
	want := record()
	for _, roster := range []string{
		teams("Red", "Blue", "Red", "Blue", ""),
		teams("Red Team", "Blue", "Red Team", "Blue", "Blue", "Red Team"),
		"id,name,email\ns1,Another Name,s1@example.edu\ns2,Student 2,\n",
		teams("", "", "", "", ""),
	} {
		for _, query := range []string{"", "&competition=bos"} {
			s.enrol(roster, "?yes=true&drop=true"+query)
			if got := record(); got != want {
				t.Fatalf("after %q the final is\n%s\nwant\n%s", roster, got, want)
			}
		}
	}
	grades := s.get(s.instructor, "/api/grades")
	s.restart(false)
	s.refuses(s.instructor, "POST "+bos+`/rounds/1/rejudge {"member":1}`, http.StatusOK, "")
	s.outcome(1)
	s.refuses(s.instructor, "GET /api/grades", http.StatusOK, "s2,Student 2,,Red,bos,1,ranked,Reds")
	s.refuses(s.instructor, "POST "+bos+"/rounds/1/verify", http.StatusOK, `"findings":[]`)
	s.refuses(s.instructor, "POST "+bos+"/entries/1/disqualify", http.StatusOK, `"former":true`)
	s.outcome(1)
	if got := s.get(s.instructor, "/api/grades"); strings.Count(got, "Red,bos,1,disqualified") != 2 || strings.Count(got, "\n") != strings.Count(grades, "\n") {
		t.Error(got)
	}
}

func TestARoundKeepsTheTeamsThatItStartedWith(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, smallClass, 2, func(s *testClass) { s.idle = true })
	s.submit(1, "One", "m.yaml", stubborn)
	s.begin("final")
	s.enrol(teams("Red", "Red"), "?yes=true&competition=bos")
	s.restart(false)
	s.outcome(1)
	s.refuses(s.instructor, "GET /api/grades", http.StatusOK, "s1,Student 1,,,bos,1,ranked,One")
	s.refuses(s.instructor, "GET /api/grades", http.StatusOK, "s2,Student 2,,,bos,1,absent")
	s.verdict(2) // the copy of a submission that was waiting is checked too
	s.wantLineup("bos", "Red s1 s2: One")
}

func TestWorkFollowsItsAuthors(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, twoLabs, 4)
	files := func(student int, id int64, status int) {
		t.Helper()
		s.refuses(s.tokens[student], fmt.Sprintf("GET /api/submissions/%d/files", id), status, "")
	}
	first := s.submit(1, "First", "m.yaml", stubborn)
	second := s.submit(2, "Second", "m.yaml", tosser)
	s.enrol(teams("Red", "Red", "Blue", "Blue"), "?yes=true&competition=bos")
	s.wantLineup("bos", "Red s1 s2: Second, Blue s3 s4")
	s.wantLineup("lab-2", "s1, s2, s3, s4")
	carried := second.ID + 1
	files(1, first.ID, http.StatusOK)
	files(2, first.ID, http.StatusNotFound)
	files(2, carried, http.StatusOK)
	files(1, carried, http.StatusForbidden)
	if got := ranking(s.outcome(0)); got != "Second" {
		t.Error("practice has", got)
	}

	joint := s.submit(1, "Joint", "m.yaml", compromiser)
	s.enrol(teams("Red", "Blue", "Red", "Blue"), "?yes=true&competition=bos")
	s.wantLineup("bos", "Red s1 s3: Joint, Blue s2 s4")
	later := s.submit(3, "Later", "m.yaml", stubborn)
	files(2, joint.ID, http.StatusOK)
	files(3, joint.ID, http.StatusNotFound)
	files(4, joint.ID, http.StatusNotFound)
	files(1, later.ID, http.StatusOK)
	files(2, later.ID, http.StatusNotFound)

	// A latecomer asks nothing, and lifts no disqualification.
	s.ask(s.instructor, fmt.Sprintf("POST %s/entries/%d/disqualify", bos, later.Member))
	s.enrol("id,name,team\ns5,Student 5,red\n", "?competition=bos")
	s.wantLineup("bos", "Blue s2 s4, red s1 s3 s5: Later (out)")
	// A plain import leaves a competition's own teams alone, and a file with no team column all teams.
	s.enrol(teams("A", "A", "A", "B", "B"), "?yes=true")
	s.enrol("name\nStudent 1\nStudent 2\n", "")
	s.restart(true)
	s.wantLineup("bos", "Blue s2 s4, red s1 s3 s5: Later (out)")
	s.wantLineup("lab-2", "A s1 s2 s3, B s4 s5")
	s.refuses(s.tokens[5], "GET /api/class", http.StatusOK, `"student":{"id":"s5"`)
	if len(s.tokens) != 6 {
		t.Errorf("%d tokens were issued", len(s.tokens)-1)
	}
}

func TestAStudentWhoReturnsAsARivalReadsNothingFromMeanwhile(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, smallClass, 0)
	s.enrol(teams("Red", "Red"), "")
	s.submit(1, "Joint", "m.yaml", stubborn)
	s.enrol(teams("Red"), "?yes=true&drop=true")
	s.submit(1, "Secret", "m.yaml", tosser)
	s.enrol(teams("Red", "Blue"), "?yes=true")
	s.restart(false)
	s.refuses(s.tokens[2], "GET /api/submissions/1/files", http.StatusOK, "")
	s.refuses(s.tokens[2], "GET /api/submissions/2/files", http.StatusNotFound, "")
	s.refuses(s.tokens[1], "GET /api/submissions/2/files", http.StatusOK, "")
	if list := s.get(s.tokens[2], bos+"/submissions"); !strings.Contains(list, "Joint") || strings.Contains(list, "Secret") {
		t.Error(list)
	}
	s.wantLineup("bos", "Red s1: Secret, Blue s2")
}

func TestPartnersWhoPartEachKeepTheAgent(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, smallClass, 2)
	s.submit(1, "Early", "m.yaml", stubborn)
	s.enrol(teams("Red", "Red"), "?yes=true")
	s.submit(2, "Joint", "m.yaml", tosser)
	s.enrol(teams("", ""), "?yes=true")
	s.wantLineup("bos", "s1: Joint, s2: Joint")
}

func TestARosterDisqualifiesNobodyFromAFinishedFinal(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, smallClass, 2)
	s.submit(1, "One", "m.yaml", stubborn)
	s.outcome(s.begin("final").Number)
	grades := s.get(s.instructor, "/api/grades")
	s.enrol(teams("Red", "Red"), "?yes=true&competition=bos")
	s.refuses(s.instructor, "POST "+bos+"/entries/3/disqualify", http.StatusOK, "")
	s.refuses(s.instructor, "POST /api/roster?yes=true&competition=bos "+teams("", ""), http.StatusOK, "The disqualification of Red does not pass to Student 1")
	if got := s.get(s.instructor, "/api/grades"); got != grades {
		t.Error(got)
	}
}

func TestAnImportAsksBeforeItMovesAnyone(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, smallClass, 0)
	s.enrol(teams("Red", "Red", "Blue", ""), "")
	before := s.lineup("bos")
	for roster, change := range map[string]string{
		" " + teams("Red", "Blue", "Red", ""):       "Student 2 (from Red)",
		" " + teams("Red", "Red", "Red", ""):        "Student 3 (from Blue)",
		" " + teams("Blue", "Blue", "Red", ""):      "Student 3 (from Blue)",
		" " + teams("Red", "Red", "Blue", "Blue"):   "Student 4 (alone until now)",
		" " + teams("Red", "", "Blue", ""):          "Student 2 (s2) leaves Red",
		"?drop=true " + teams("Red", "Red", "Blue"): "Student 4 (s4) is dropped",
		"?competition=bos id\ns1\n":                 "Student 1 (s1) leaves Red",
	} {
		s.refuses(s.instructor, "POST /api/roster"+roster, http.StatusConflict, change)
		s.refuses(s.instructor, "POST /api/roster/preview"+roster, http.StatusOK, change)
		s.wantLineup("bos", before)
	}
	merge := teams("Red", "Red", "Red", "")
	stale := ask[classroom.Enrolment](s, s.instructor, "POST /api/roster/preview "+merge).Confirm
	s.enrol(teams("Red", "Red", "Navy", "", "Navy", "Green"), "")
	s.refuses(s.instructor, "POST /api/roster?confirm="+stale+" "+merge, http.StatusConflict, "since the preview")
	s.enrol(merge, "?confirm="+ask[classroom.Enrolment](s, s.instructor, "POST /api/roster/preview "+merge).Confirm)
	s.wantLineup("bos", "s4, Green s6, Red s1 s2 s3, Navy s5")
}

func TestVerifyAllowsForAStudentWhoHadLeft(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, smallClass, 0)
	s.enrol(teams("Red", "Red"), "")
	s.submit(1, "Reds", "m.yaml", stubborn)
	s.enrol(teams("Red"), "?yes=true&drop=true")
	s.outcome(s.begin("final").Number)
	s.enrol(teams("Red", "Red"), "?yes=true")
	s.refuses(s.instructor, "POST "+bos+"/rounds/1/verify", http.StatusOK, `"findings":[]`)
}
