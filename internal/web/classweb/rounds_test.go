package classweb

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"math/big"
	"net/http"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/classdb"
	"github.com/agon/agon/internal/sweep"
)

// query asks one of the class's databases.
func (s *testClass) query(file, statement string) (answer string) {
	s.Helper()
	db, _ := sql.Open("sqlite", "file:"+filepath.ToSlash(filepath.Join(s.folder, classroom.DataFolder, file))+"?mode=rw&_pragma=busy_timeout(60000)")
	defer db.Close()
	s.must(db.QueryRow(statement).Scan(&answer))
	return answer
}

// lastRun counts the games that a round's last attempt played.
func (s *testClass) lastRun(round int) string {
	s.Helper()
	return s.query(fmt.Sprintf("rounds/bos/%d/round.db", round), "SELECT count(*) FROM job WHERE run = (SELECT max(id) FROM run)")
}

func TestANewSubmissionPlaysOnlyItsOwnGames(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, smallClass, 3)
	for member := 1; member <= 3; member++ {
		s.submit(member, "Same", "m.yaml", tosser)
	}
	s.outcome(0)
	s.submit(1, "Other", "m.yaml", stubborn)
	// Twice each: two seatings with each of three others, and itself.
	if board := s.outcome(0); board.Round.Games != 32 || s.lastRun(0) != "14" {
		t.Errorf("it played %s of %d games", s.lastRun(0), board.Round.Games)
	}
}

func TestAFinalIsFrozenAndSecretUntilItEnds(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, smallClass, 3)
	s.refuses(s.instructor, "POST "+bos+`/rounds {"kind":"final"}`, http.StatusConflict, "no accepted submission")
	s.refuses(s.instructor, "GET /api/grades", http.StatusConflict, "no final")
	s.submit(1, "Early", "m.yaml", compromiser)
	s.restart(true)
	s.submit(2, "Unchecked", "m.yaml", stubborn)

	final := s.begin("final")
	s.refuses(s.instructor, "POST "+bos+`/rounds {"kind":"final"}`, http.StatusConflict, "has not ended")
	if status, _ := s.upload(s.tokens[3], "bos", "", "m.yaml", stubborn); status != http.StatusConflict {
		t.Error("a late upload gets", status)
	}
	s.ask(s.instructor, "POST "+bos+"/open")
	s.submit(1, "Late", "m.yaml", stubborn)
	s.submit(3, "Later", "m.yaml", stubborn)
	s.refuses(s.instructor, "GET "+bos+"/leaderboard", http.StatusOK, `"seed_hash":"`+final.SeedHash+`","seed":null`)
	s.refuses(s.tokens[1], "GET "+bos+"/rounds/1/games", http.StatusConflict, "secret")
	s.refuses(s.instructor, "POST "+bos+"/rounds/1/verify", http.StatusConflict, "nothing to verify")
	s.refuses(s.instructor, "GET /api/grades", http.StatusConflict, "not settled")

	s.write(strings.NewReplacer("rounds: 10", "rounds: 7", "[reluctant]", "[punitive, follower]").Replace(smallClass))
	s.restart(false)
	board := s.outcome(1)
	if ranking(board) != "Early, Unchecked" && ranking(board) != "Unchecked, Early" || board.Round.Games != 18 {
		t.Fatalf("%+v", board)
	}
	seed, _ := new(big.Int).SetString(*board.Round.Seed, 10)
	if fmt.Sprintf("%x", sha256.Sum256([]byte(*board.Round.Seed))) != final.SeedHash || seed.BitLen() < 90 {
		t.Errorf("the seed is %v", seed)
	}
	game := ask[classroom.Games](s, s.tokens[1], "GET "+bos+"/rounds/1/games").Games[0]
	if replay := ask[struct{ Rounds []any }](s, s.tokens[1], "GET "+bos+"/rounds/1/games/"+game.ID); len(replay.Rounds) != 10 {
		t.Errorf("a match has %d rounds", len(replay.Rounds))
	}
}

func TestRulingsScoreAFinalAgain(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, smallClass, 3)
	for member, machine := range []string{tosser, stubborn, compromiser} {
		s.submit(member+1, fmt.Sprint("Agent ", member+1), "m.yaml", machine)
	}
	first := s.outcome(s.begin("final").Number)

	s.ask(s.instructor, "POST "+bos+`/entries/3/disqualify {"reason":"copied"}`)
	for round := range int64(2) {
		if board := s.outcome(round); strings.Contains(ranking(board), "Agent 3") || board.Round.Games != 18 {
			t.Errorf("round %d: %+v", round, board)
		}
	}
	s.refuses(s.instructor, "GET /api/grades", http.StatusOK, "s3,Student 3,,,bos,1,disqualified,,")
	s.refuses(s.tokens[3], "GET /api/class", http.StatusOK, `"disqualified":"copied"`)
	s.refuses(s.tokens[3], "GET "+bos+"/join", http.StatusForbidden, "disqualified")
	s.refuses(s.tokens[2], "GET /api/class", http.StatusOK, `"disqualified":null`)

	s.ask(s.instructor, "POST "+bos+"/entries/3/reinstate")
	if again := s.outcome(1); !reflect.DeepEqual(again.Standings, first.Standings) {
		t.Errorf("after reinstating: %+v", again)
	}
	s.ask(s.instructor, "POST "+bos+`/rounds/1/rejudge {"member":1}`)
	if again := s.outcome(1); !reflect.DeepEqual(again.Standings, first.Standings) || s.lastRun(1) != "14" {
		t.Errorf("a rejudging played %s games: %+v", s.lastRun(1), again)
	}
}

func TestVerifyingFindsTampering(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ table, edit, finding string }{
		{"round", "seed = seed", ""},
		{"round", "seed = '7'", "another seed"},
		{"round", "result = json_set(result, '$.table.standings[0].score', 99)", "standings of"},
		{"round", "result = json_set(result, '$.entrants[0].member', 2, '$.entrants[1].member', 1)", "do not go to the team"},
		{"round", "plan = json_set(plan, '$.teams[0].member', 2, '$.teams[1].member', 1)", "has on record"},
		{"round", "plan = json_set(plan, '$.teams[0].students[0].id', 's2', '$.teams[1].students[0].id', 's1')", "has on record"},
		{"round", "plan = json_set(plan, '$.teams[0].students[0].name', 'Student 2')", "has on record"},
		{"round", "plan = json_remove(plan, '$.teams[0].students[0]')", "has on record"},
		{"round", "plan = json_remove(plan, '$.teams[0]')", "do not go to the team"},
		{"job", "record = json_set(record, '$.row_score', 69)", "69"},
	} {
		s := newTestClass(t, smallClass, 2)
		s.submit(1, "One", "m.yaml", tosser)
		s.submit(2, "Two", "m.yaml", compromiser)
		s.outcome(s.begin("final").Number)
		s.stop()
		if c.table == "round" {
			s.query("class.db", "UPDATE round SET "+c.edit+" WHERE number = 1 RETURNING 1")
		} else {
			s.query("rounds/bos/1/round.db", "UPDATE job SET "+c.edit+" WHERE repeat = 0 RETURNING 1")
		}
		s.restart(true)
		audit := ask[classroom.Audit](s, s.instructor, "POST "+bos+"/rounds/1/verify")
		if all := strings.Join(audit.Findings, "\n"); audit.Games != 18 || !strings.Contains(all, c.finding) || (all == "") != (c.finding == "") {
			t.Errorf("%s: %+v", c.edit, audit)
		}
	}
}

type brokenWorkers struct{}

func (brokenWorkers) Workers() []string { return []string{"one"} }
func (w brokenWorkers) Check(ctx context.Context, run *sweep.Run, _ int64) error {
	return w.Play(ctx, run)
}

func (brokenWorkers) Play(context.Context, *sweep.Run) error {
	return errors.New("/opt/python is missing")
}

func TestTheHostsFailureIsNoRefusal(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, smallClass, 2, func(s *testClass) { s.options.Code, s.options.Workers = classroom.OnWorkers, brokenWorkers{} })
	s.submit(1, "Machine", "m.yaml", stubborn)
	if held := s.submit(1, "Program", "agent.py", "import agon\n"); held.State != classroom.Held {
		t.Fatalf("%+v", held)
	}
	s.refuses(s.instructor, "GET /api/status", http.StatusOK, "/opt/python")
	if _, answer := s.ask(s.tokens[1], "GET /api/submissions/2"); strings.Contains(answer, "/opt") {
		t.Error("the student sees", answer)
	}
	s.refuses(s.instructor, "POST "+bos+`/rounds {"kind":"final"}`, http.StatusConflict, "--skip-held")
	s.refuses("", "GET /api/class", http.StatusOK, `"open":true`)
	ask[classroom.Round](s, s.instructor, "POST "+bos+`/rounds {"kind":"final","skip_held":true}`)
	if got := ranking(s.outcome(1)); got != "Machine" {
		t.Error("the final has", got)
	}
}

func TestACancelledRoundCanBeResumed(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, smallClass, 1)
	s.submit(1, "Only", "m.yaml", stubborn)
	s.restart(true)
	s.begin("trial")
	s.ask(s.instructor, "POST "+bos+"/rounds/1/cancel")
	s.restart(false)
	if board := s.outcome(1); board.Round.State != classdb.Cancelled || board.Round.Seed != nil {
		t.Errorf("%+v", board)
	}
	s.ask(s.instructor, "POST "+bos+"/rounds/1/resume")
	if board := s.outcome(1); board.Round.State != classdb.Done || ranking(board) != "Only" {
		t.Errorf("%+v", board)
	}
	s.refuses(s.instructor, "POST "+bos+"/rounds/1/cancel", http.StatusConflict, "has ended")
	s.refuses(s.instructor, "POST "+bos+"/rounds/9/cancel", http.StatusNotFound, "no round 9")
	s.refuses(s.instructor, "POST "+bos+`/rounds {"kind":"live"}`, http.StatusConflict, "no laptop")
	s.refuses("", "GET /api/competitions/boss/leaderboard", http.StatusNotFound, "did you mean")
}

func TestABackupOfARunningClassIsWhole(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, smallClass, 2)
	s.submit(1, "", "m.yaml", tosser)
	s.submit(2, "", "m.yaml", stubborn)
	s.outcome(s.begin("final").Number)
	s.outcome(0)
	_, want := s.ask(s.instructor, "GET /api/grades")
	backup := filepath.Join(t.TempDir(), "backup")
	s.must(classroom.Backup(s.folder, backup))
	if err := classroom.Backup(s.folder, backup); err == nil {
		t.Error("it wrote over a backup")
	}
	s.folder = backup
	s.restart(false)
	if audit := ask[classroom.Audit](s, s.instructor, "POST "+bos+"/rounds/1/verify"); len(audit.Findings) > 0 {
		t.Error(audit)
	}
	s.ask(s.instructor, "POST "+bos+`/rounds/1/rejudge {"member":1}`)
	s.outcome(1)
	s.refuses(s.instructor, "GET /api/grades", http.StatusOK, want)
	s.stop()
}

func TestAFinalThatCannotBePlayedClosesNothing(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, smallClass, 2)
	s.submit(1, "Firm", "a.yaml", stubborn)
	s.write(strings.NewReplacer("game: bos", "game: ipd", "reluctant", "random").Replace(smallClass))
	s.restart(false)
	s.refuses(s.instructor, "POST "+bos+`/rounds {"kind":"final"}`, http.StatusConflict, "no accepted agent can play")
	if c := ask[classroom.Overview](s, s.instructor, "GET /api/class").Competitions[0]; !c.Open || len(c.Rounds) != 1 {
		t.Errorf("%+v", c)
	}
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

func TestAReasonIsLimitedInCharacters(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, smallClass, 1)
	for length, status := range map[int]int{1000: http.StatusOK, 1001: http.StatusBadRequest} {
		s.refuses(s.instructor, "POST "+bos+`/entries/1/disqualify {"reason":"`+strings.Repeat("写", length)+`"}`, status, "")
	}
}
