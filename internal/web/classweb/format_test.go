package classweb

import (
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/testutil"
)

// openStored serves a copy of a class in testdata. read returns one of that class's files.
func openStored(t *testing.T, name string) (s *testClass, read func(file string) string) {
	stored := os.DirFS(filepath.Join("testdata", name))
	read = func(file string) string { return string(testutil.Must(fs.ReadFile(stored, file))) }
	return newTestClass(t, read(classfile.Name), 0, func(s *testClass) { s.must(os.CopyFS(s.folder, stored)) }), read
}

// testdata/class1 is a class in format 1, which every later release must open. It never changes.
func TestAClassInFormat1StillOpens(t *testing.T) {
	t.Parallel()
	s, read := openStored(t, "class1")
	check := func(compared func(grades string) string) {
		t.Helper()
		if _, grades := s.ask(s.instructor, "GET /api/grades"); compared(grades) != compared(read("grades.csv")) {
			t.Error(grades)
		}
		s.refuses(s.instructor, "POST "+bos+"/rounds/1/verify", http.StatusOK, `"findings":[]`)
	}
	check(func(grades string) string { return grades })
	if all := ask[struct{ Submissions []classroom.Submission }](s, s.instructor, "GET "+bos+"/submissions"); len(all.Submissions) != 4 {
		t.Errorf("%+v", all)
	}
	// Its games come out the same when they are played again, though the intervals are then worked out afresh.
	s.refuses(s.instructor, "POST "+bos+`/rounds/1/rejudge {"member":2}`, http.StatusOK, "waiting")
	s.outcome(1)
	intervals := regexp.MustCompile(`(payoff a round,[^,]*),[^,]*,[^,]*`)
	check(func(grades string) string { return intervals.ReplaceAllString(grades, "$1") })
}

// testdata/class1-teams is in format 1, and never changes. Red is s1 and s3, Blue is s2 and s4, and s6 was dropped after the final.
func TestTeamsInFormat1KeepTheirGradesAndTokens(t *testing.T) {
	t.Parallel()
	s, read := openStored(t, "class1-teams")
	old := map[string]string{}
	for line := range strings.Lines(read("tokens.csv")) {
		cells := strings.Split(strings.TrimSpace(line), ",")
		old[cells[0]] = cells[4]
	}
	check := func() {
		t.Helper()
		if grades := s.get(s.instructor, "/api/grades"); grades != read("grades.csv") {
			t.Error(grades)
		}
		s.refuses(s.instructor, "POST "+bos+"/rounds/1/verify", http.StatusOK, `"findings":[]`)
	}
	hands := func(token string, want int) {
		t.Helper()
		if status, answer := s.upload(token, "lab-2", "", "m.yaml", stubborn); status != want {
			t.Errorf("an upload gave %d %s", status, answer)
		}
	}
	check()
	hands(old["s1"], http.StatusOK)
	hands(old["s5"], http.StatusOK)
	hands(old["s6"], http.StatusUnauthorized)
	s.refuses(old["s2"], "GET /api/submissions/1/files", http.StatusNotFound, "")

	// A shared token outlasts a new name and a latecomer, and a dropped student returns to their own.
	if e := s.enrol(teams("Red Team", "Blue", "Red Team", "Blue", "", "", "Red Team"), ""); len(e.Invitations) != 1 {
		t.Errorf("%+v", e.Invitations)
	}
	hands(old["s1"], http.StatusOK)
	s.refuses(old["s6"], "GET /api/submissions/3/files", http.StatusOK, "")

	// Where its students part, it acts for neither, and each gets their own.
	if e := s.enrol(teams("Red Team", "Blue", ""), "?yes=true&competition=lab-2"); len(e.Invitations) != 2 {
		t.Errorf("%+v", e.Invitations)
	}
	hands(old["s1"], http.StatusForbidden)
	hands(s.tokens[3], http.StatusOK)
	for _, token := range []string{old["s1"], s.tokens[2], s.tokens[3]} {
		s.refuses(token, "GET /api/submissions/1/files", http.StatusOK, "")
	}
	if all := ask[struct{ Invitations classroom.Invitations }](s, s.instructor, "POST /api/students/3/token").Invitations; len(all) != 2 {
		t.Errorf("the students who shared Blue's token got %+v", all)
	}
	hands(old["s2"], http.StatusUnauthorized)
	check()
}
