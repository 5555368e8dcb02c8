package classweb

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/classfile"
)

// testdata/class1 is a class in format 1, which every later release must open. It never changes.
func TestAClassInFormat1StillOpens(t *testing.T) {
	t.Parallel()
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join("testdata/class1", name))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	s := newTestClass(t, read(classfile.Name), 0, func(s *testClass) { s.must(os.CopyFS(s.folder, os.DirFS("testdata/class1"))) })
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
