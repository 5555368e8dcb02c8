package classweb

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/input/jsonapi"
)

func TestANameCannotPoseOrBecomeAFormula(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, smallClass, 4)
	for i, name := range []string{"reluc\u200btant", "\u202eab\xff", "\u200b\u3164", "x;=1+1"} {
		s.submit(i+1, name, "m.yaml", stubborn)
	}
	names := strings.Split(ranking(s.outcome(0)), ", ")
	slices.Sort(names)
	if !slices.Equal(names, []string{"ab\ufffd", "m", "reluc\u200btant #2", "x;=1+1"}) {
		t.Errorf("%+q", names)
	}
	s.refuses(s.instructor, "GET /api/grades?round=0", http.StatusOK, "x;'=1+1")
	s.refuses(s.instructor, "POST /api/roster id,name,team\ns9,\"a;=1\",\"b;@2\"\n", http.StatusOK, "s9,a;'=1,,b;'@2,")
	s.refuses(s.instructor, "GET /api/grades?round=0", http.StatusOK, "s9,a;'=1,,b;'@2,")
}

func TestStandingsFollowRulingsAndTheRoster(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, smallClass, 2)
	s.submit(1, "One", "m.yaml", stubborn)
	s.submit(2, "Two", "m.yaml", compromiser)
	s.enrol("id,name\ns1,Student 1\n", "?drop=true&yes=true")
	s.outcome(0)
	s.enrol("id,name\ns2,Student 2\n", "")
	if got := ranking(s.outcome(0)); !strings.Contains(got, "Two") {
		t.Error("after a student's return, practice has", got)
	}
	s.outcome(s.begin("trial").Number)
	s.ask(s.instructor, "POST "+bos+"/entries/1/disqualify")
	s.refuses(s.instructor, "GET /api/grades?round=1", http.StatusConflict, "resume it")
	s.ask(s.instructor, "POST "+bos+"/rounds/1/resume")
	s.outcome(1)
	s.refuses(s.instructor, "GET /api/grades?round=1", http.StatusOK, "ranked,Two,1,1,")
}

func TestDamagedFilesShowNoPathsAndStartNoNewClass(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, smallClass, 1)
	s.submit(1, "One", "m.yaml", stubborn)
	s.outcome(s.begin("final").Number)
	s.restart(true)
	data := filepath.Join(s.folder, classroom.DataFolder)
	s.must(os.WriteFile(filepath.Join(data, "rounds/bos/1/round.db"), []byte(strings.Repeat("damage", 999)), 0o600))
	for _, route := range []string{"/games", "/games/1"} {
		s.refuses(s.tokens[1], "GET "+bos+"/rounds/1"+route, http.StatusInternalServerError, "the server could not do that")
	}
	s.stop()
	s.must(os.Truncate(filepath.Join(data, "class.db"), 0))
	file, err := classfile.Load(t.Context(), filepath.Join(s.folder, classfile.Name), s.options.Catalog)
	s.must(err)
	if _, err := classroom.Open(file, s.options); err == nil || !strings.Contains(err.Error(), "missing or empty") {
		t.Error(err)
	}
}

func TestAStudentHasOnlyAShareOfTheServer(t *testing.T) {
	var all requestLimiter
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	release, _ := all.take(t.Context(), 1, true)
	if _, err := all.take(ended, 1, true); !errors.Is(err, context.Canceled) {
		t.Error("a second expensive request did not wait:", err)
	}
	for range mostOpen - 1 {
		if _, err := all.take(t.Context(), 1, false); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := all.take(t.Context(), 1, false); err == nil || jsonapi.ProblemOf(err).Status != http.StatusTooManyRequests {
		t.Error("past the limit:", err)
	}
	release()
	for member := range int64(2) {
		if _, err := all.take(t.Context(), member+1, true); err != nil {
			t.Error(err)
		}
	}
}
