package classweb

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agon/agon/internal/classroom"
)

type submissions struct{ Submissions []classroom.Submission }

func TestARefusalLeavesTheLastVersionAndEveryVersionIsKept(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, smallClass, 1)
	versions := []struct{ file, content, refusal string }{
		{"first.yaml", stubborn, ""},
		{"broken.yaml", "states: {only: {play: stubborn, next: nowhere}}", "nowhere"},
		{"other.yaml", "states: {only: {play: defect, next: only}}", "defect"},
		{"agent.py", "import agon\n", "no sandbox"},
		{"Agent.java", "class Agent {}", "Java"},
	}
	for i, v := range versions {
		got := s.submit(1, "", v.file, v.content)
		if got.Version != int64(i+1) || (got.State == classroom.Accepted) != (v.refusal == "") || !strings.Contains(got.Verdict.Refusal, v.refusal) || strings.Contains(got.Verdict.Refusal, s.folder) {
			t.Errorf("%s: %+v %+v", v.file, got, got.Verdict)
		}
	}
	s.restart(false)
	if got := ranking(s.outcome(0)); got != "first" {
		t.Error("the leaderboard has", got)
	}
	kept := ask[submissions](s, s.tokens[1], "GET "+bos+"/submissions").Submissions
	if len(kept) != len(versions) {
		t.Fatal(kept)
	}
	for _, one := range kept {
		_, data := s.ask(s.tokens[1], fmt.Sprint("GET /api/submissions/", one.ID, "/files"))
		archive, err := zip.NewReader(strings.NewReader(data), int64(len(data)))
		s.must(err)
		file, _ := archive.File[0].Open()
		if content, _ := io.ReadAll(file); string(content) != versions[one.Version-1].content || one.Current != (one.Version == 1) {
			t.Errorf("version %d is %q, and current is %v", one.Version, content, one.Current)
		}
	}
}

func TestTheCheckGivesScores(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, smallClass, 1)
	got := s.submit(1, "  Zoe\u0308’s\nエージェント ", "m.yaml", compromiser)
	if got.Agent != "Zoë’s エージェント" {
		t.Errorf("it is called %q", got.Agent)
	}
	for _, score := range got.Verdict.Scores {
		// The house's reluctant stays stubborn against one that always gives way.
		if want := map[string][2]float64{"itself": {0, 0}, "reluctant": {3, 7}}[score.Against]; [2]float64{score.Mean, *score.Theirs} != want {
			t.Errorf("%+v", score)
		}
	}
	if len(got.Verdict.Scores) != 2 {
		t.Error(got.Verdict)
	}
}

func zipOf(name string, content []byte) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	w, _ := archive.Create(name)
	w.Write(content)
	archive.Close()
	return data.String()
}

func TestUploadsHaveLimits(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, "uploads: {size: 64K, files: 2, per-hour: 8}\n"+smallClass, 2)
	for _, c := range []struct {
		what   string
		status int
		name   string
		files  []string
	}{
		{"a large file", http.StatusRequestEntityTooLarge, "", []string{"m.yaml", strings.Repeat("#", 100<<10)}},
		{"many files", http.StatusRequestEntityTooLarge, "", []string{"a.py", "a", "b.py", "b", "c.py", "c"}},
		{"a zip that expands", http.StatusRequestEntityTooLarge, "", []string{"a.zip", zipOf("a.py", make([]byte, 10<<20))}},
		{"a zip that leads out", http.StatusBadRequest, "", []string{"a.zip", zipOf("../../../escaped.yaml", []byte(stubborn))}},
		{"a path that leads out", http.StatusBadRequest, "", []string{"../../../escaped.yaml", stubborn}},
		{"nothing", http.StatusBadRequest, "", nil},
		{"a long name", http.StatusBadRequest, strings.Repeat("x", 300), []string{"m.yaml", stubborn}},
		{"the eighth", http.StatusOK, "", []string{"m.yaml", stubborn}},
		{"the ninth", http.StatusTooManyRequests, "", []string{"m.yaml", stubborn}},
	} {
		if status, answer := s.upload(s.tokens[1], "bos", c.name, c.files...); status != c.status {
			t.Errorf("%s: %d %s", c.what, status, answer)
		}
	}
	filepath.WalkDir(filepath.Dir(s.folder), func(path string, _ os.DirEntry, _ error) error {
		if strings.Contains(path, "escaped") {
			t.Error("it wrote", path)
		}
		return nil
	})
	s.submit(2, "", "m.yaml", stubborn)
	s.ahead.Store(int64(time.Hour))
	if got := s.submit(1, "", "m.yaml", stubborn); got.Version != 2 {
		t.Error("an hour later:", got)
	}
}

func TestTheDeadlineAndTheInstructorCloseSubmissions(t *testing.T) {
	t.Parallel()
	deadline := func(after time.Duration) string {
		return smallClass + "    deadline: " + time.Now().Add(after).UTC().Format(time.RFC3339) + "\n"
	}
	s := newTestClass(t, deadline(time.Hour), 1)
	takes := func(when, refusal string) {
		t.Helper()
		status, answer := s.upload(s.tokens[1], "bos", "", "m.yaml", stubborn)
		open := ask[classroom.Overview](s, "", "GET /api/class").Competitions[0].Open
		if open != (refusal == "") || open != (status == http.StatusOK) || !strings.Contains(answer, refusal) {
			t.Errorf("%s: open is %v, and an upload gets %d %s", when, open, status, answer)
		}
	}
	takes("at first", "")
	s.ask(s.instructor, "POST "+bos+"/close")
	s.restart(true)
	takes("closed", "instructor has closed")
	s.ask(s.instructor, "POST "+bos+"/open")
	takes("opened early", "")
	s.ahead.Store(int64(2 * time.Hour))
	takes("late", "deadline")
	s.ask(s.instructor, "POST "+bos+"/open")
	s.restart(true)
	takes("opened late", "")
	s.write(deadline(90 * time.Minute))
	s.restart(true)
	takes("past a new deadline", "deadline")
}

func TestANewerRosterKeepsTokensAndTeamsShareAnAgent(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, smallClass, 2)
	s.submit(2, "Leaver", "m.yaml", stubborn)
	const roster = "ID;Name;Team\ns1;Renamed;\ns3;Third;=Red\ns4;Fourth;=red\n"
	e := s.enrol(roster, "")
	if len(e.Invitations) != 2 || e.Invitations[0].ID != e.Invitations[1].ID || !strings.Contains(strings.Join(e.Notes, " "), "lacks them: Student 2") {
		t.Fatalf("%+v", e)
	}
	s.refuses(s.tokens[1], "GET /api/class", http.StatusOK, "Renamed")
	s.refuses(s.tokens[2], "GET /api/class", http.StatusOK, "Student 2")
	s.submit(3, "+Team", "m.yaml", compromiser)
	s.outcome(0)

	s.enrol(roster, "?drop=true&yes=true")
	s.refuses(s.tokens[2], "GET /api/class", http.StatusUnauthorized, "")
	if got := ranking(s.outcome(0)); got != "+Team" {
		t.Error("after the drop the leaderboard has", got)
	}
	// It scores 3 in its four matches with reluctant, and 0 in its own four seats against itself.
	const team = ",bos,0,ranked,'+Team,1,1,1,1,payoff a round,1.5,1.5,1.5,6,0,0\n"
	s.refuses(s.instructor, "GET /api/grades?round=0&excel=true", http.StatusOK,
		"\ufeffid,name,email,team,competition,round,status,agent,version,rank,best_rank,worst_rank,measure,score,ci95_low,ci95_high,games,missed,faults\n"+
			"s1,Renamed,,,bos,0,absent,,,,,,payoff a round,,,,0,0,0\ns3,Third,,'=Red"+team+"s4,Fourth,,'=Red"+team)

	if e := s.enrol("id,name\ns2,Student 2\n", ""); len(e.Invitations) > 0 {
		t.Error("a student who came back is new")
	}
	s.refuses(s.tokens[2], "GET "+bos+"/submissions", http.StatusOK, "Leaver")
	s.refuses(s.instructor, "POST /api/roster id,name\ns1,A\ns1,B\n", http.StatusBadRequest, "the roster:")
}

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
