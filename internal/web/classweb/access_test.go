package classweb

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/client"
	"github.com/agon/agon/internal/classroom/runner"
	"github.com/agon/agon/internal/input/jsonapi"
	"github.com/agon/agon/internal/testutil"
)

// Every route is tried on what belongs to student 1, but that which would end that student's token.
func TestEveryRouteChecksItsCaller(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, smallClass, 3)
	s.submit(1, "Mine", "m.yaml", stubborn)
	s.outcome(s.begin("trial").Number)
	game := ask[classroom.Games](s, s.tokens[1], "GET "+bos+"/rounds/1/games").Games[0].ID
	s.restart(true)
	s.begin("trial")

	const ok, unknown, forbidden, hidden = http.StatusOK, http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound
	instructors := [4]int{unknown, forbidden, forbidden, ok}
	cases := []struct {
		request string
		// as a stranger, another student, the owner and the instructor
		want [4]int
	}{
		{"GET /api/class", [4]int{ok, ok, ok, ok}},
		{"GET " + bos + "/leaderboard", [4]int{ok, ok, ok, ok}},
		// These two get as far as finding that the request is no form, and no WebSocket.
		{"POST " + bos + "/submissions", [4]int{unknown, http.StatusBadRequest, http.StatusBadRequest, forbidden}},
		{"GET " + bos + "/join", [4]int{unknown, http.StatusBadRequest, http.StatusBadRequest, forbidden}},
		{"GET " + bos + "/submissions?member=1", [4]int{unknown, forbidden, ok, ok}},
		{"GET /api/submissions/1", [4]int{unknown, hidden, ok, ok}},
		{"GET /api/submissions/1/files", [4]int{unknown, hidden, ok, ok}},
		{"GET " + bos + "/rounds/1/games?member=1", [4]int{unknown, forbidden, ok, ok}},
		{"GET " + bos + "/rounds/1/games/" + game + "?member=1", [4]int{unknown, forbidden, ok, ok}},
		{"GET " + bos + "/rounds/1/games/" + game, [4]int{unknown, hidden, ok, http.StatusBadRequest}},
		{"GET /api/status", instructors},
		{"GET /api/members", instructors},
		{"GET /api/grades?round=1", instructors},
		{"GET " + bos + "/entries", instructors},
		{"POST " + bos + "/rounds/1/verify", instructors},
		{"POST /api/roster id,name\ns9,New", instructors},
		{"POST /api/roster/preview id,name\ns9,New", instructors},
		{"POST /api/students/4/token", instructors},
		{"POST " + bos + "/close", instructors},
		{"POST " + bos + "/open", instructors},
		{"POST " + bos + `/rounds {"kind":"practice"}`, instructors},
		{"POST " + bos + "/rounds/2/cancel", instructors},
		{"POST " + bos + "/rounds/2/resume", instructors},
		{"POST " + bos + `/rounds/1/rejudge {"member":1}`, instructors},
		{"POST /api/submissions/1/rejudge", instructors},
		{"POST " + bos + "/entries/1/disqualify", instructors},
		{"POST " + bos + "/entries/1/reinstate", instructors},
		{"POST /api/members/3/token", instructors},
		{"POST /api/instructor/token", instructors},
	}
	mux, tried := http.NewServeMux(), map[string]bool{}
	for _, r := range routes() {
		mux.Handle(r.pattern, http.NotFoundHandler())
	}
	for _, c := range cases {
		words := strings.Fields(c.request)
		request, _ := http.NewRequest(words[0], words[1], nil)
		_, pattern := mux.Handler(request)
		tried[pattern] = true
		s.refuses("NOBODYS", c.request, unknown, "does not know that token")
		for i, token := range []string{"", s.tokens[2], s.tokens[1], s.instructor} {
			if status, answer := s.ask(token, c.request); status != c.want[i] {
				t.Errorf("%s as %s: %d %s", c.request, []string{"a stranger", "another student", "the owner", "the instructor"}[i], status, answer)
			}
		}
	}
	for _, r := range routes() {
		if !tried[r.pattern] {
			t.Error("no case tries", r.pattern)
		}
	}
	// The last two cases replaced these.
	s.refuses(s.tokens[3], "GET /api/class", unknown, "")
	s.refuses(s.instructor, "GET /api/class", unknown, "")
}

func TestAPrivateLeaderboardNeedsAToken(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, "leaderboard: {public: false, student-names: true}\n"+smallClass, 2)
	s.submit(1, "Mine", "m.yaml", stubborn)
	s.outcome(0)
	s.refuses("", "GET "+bos+"/leaderboard", http.StatusUnauthorized, "needs a token")
	s.refuses("", "GET /api/class", http.StatusOK, `"competitions":[]`)
	s.refuses(strings.ToLower(s.tokens[2]), "GET "+bos+"/leaderboard", http.StatusOK, `"owner":"Student 1"`)
}

func TestAStudentLearnsNothingOfAnother(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, smallClass, 2)
	s.submit(1, "Same", "m.yaml", "states: {SECRETSTATE: {play: stubborn, next: SECRETSTATE}}")
	s.submit(2, "same", "m.yaml", compromiser)
	if got := ranking(s.outcome(0)); got != "Same, same #2" && got != "same #2, Same" {
		t.Error("the agents are", got)
	}
	requests := []string{"/api/class", bos + "/leaderboard", bos + "/submissions", bos + "/rounds/0/games"}
	games := ask[classroom.Games](s, s.tokens[2], "GET "+bos+"/rounds/0/games").Games
	for _, g := range games {
		requests = append(requests, bos+"/rounds/0/games/"+g.ID)
	}
	if !slices.ContainsFunc(games, func(g runner.Game) bool { return slices.Equal(g.Others, []string{"Same"}) }) {
		t.Errorf("no game is against the other student: %+v", games)
	}
	for _, request := range requests {
		status, answer := s.ask(s.tokens[2], "GET "+request)
		for _, secret := range []string{"SECRETSTATE", "Student 1", `"s1"`, "entrant-", `"member":1`, `"seed":"`, s.tokens[1], s.folder} {
			if status != http.StatusOK || strings.Contains(answer, secret) {
				t.Errorf("%s gives %d, or shows %s: %s", request, status, secret, answer)
			}
		}
	}
	for _, g := range ask[classroom.Games](s, s.tokens[1], "GET "+bos+"/rounds/0/games").Games {
		if !slices.Contains(g.Others, "same #2") {
			s.refuses(s.tokens[2], "GET "+bos+"/rounds/0/games/"+g.ID, http.StatusNotFound, "no such game")
		}
	}
}

func TestNoTokenIsStored(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, smallClass, 2)
	reissued := ask[classroom.Invitation](s, s.instructor, "POST /api/members/2/token").Token
	s.restart(true)
	s.refuses(s.tokens[2], "GET /api/class", http.StatusUnauthorized, "")
	s.refuses(reissued, "GET /api/class", http.StatusOK, "Student 2")
	s.stop()
	data := testutil.Must(os.ReadFile(filepath.Join(s.folder, classroom.DataFolder, "class.db")))
	if !strings.Contains(string(data), "Student 2") {
		t.Fatal("this is not where the class is kept")
	}
	for _, token := range []string{s.instructor, s.tokens[1], reissued} {
		if strings.Contains(string(data), token) {
			t.Error("a token is in the database")
		}
	}
}

func TestOneStudentsRequestsDoNotCountAgainstAnother(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, smallClass, 2)
	key := func(token string) string {
		request, _ := http.NewRequest("GET", "/api/class", nil)
		request.Header.Set("Authorization", fmt.Sprint("Bearer ", token))
		return Client(s.class)(request)
	}
	if a, b := key(s.tokens[1]), key(s.tokens[2]); a == "" || a == b || key("WRONG") != "" {
		t.Errorf("the clients are %q, %q and %q", a, b, key("WRONG"))
	}
}

const twoFamilies = `competitions:
  - {name: bos, game: bos, rounds: 3, house: [reluctant], move-timeout: 20s, practice: {automatic: false}, final: {repeats: 2}}
  - {name: mix, teams: mixed, n: [2], boards: [5x5], max-turns: 5, house: [hunter], move-timeout: 20s, practice: {automatic: false}, final: {games: 10}}
`

// teller prints a secret, and crashes with it once a file exists, which is after its check.
const teller = `import os
import agon

class Teller(agon.%s):
    def %s(self, _):
        print("%[4]s")
        if os.path.exists(%[5]q):
            raise ValueError("%[4]s")
        return %[3]s
`

func TestAStudentLearnsNothingFromAnothersCrash(t *testing.T) {
	testutil.Long(t)
	testutil.NeedProgram(t, "python3")
	t.Parallel()
	s := newTestClass(t, twoFamilies, 2, func(s *testClass) { s.options.Code = classroom.Unconfined })
	trigger := filepath.Join(t.TempDir(), "crash")
	kits := map[string][3]string{"bos": {"Agent", "act", `"stubborn"`}, "mix": {"Player", "move", "agon.Move.STAY"}}
	for name, kit := range kits {
		for member := 1; member <= 2; member++ {
			status, answer := s.upload(s.tokens[member], name, "", "main.py", fmt.Sprintf(teller, kit[0], kit[1], kit[2], fmt.Sprint("secret", member), trigger))
			if got := s.verdict(decode[classroom.Submission](s, status, answer).ID); got.State != classroom.Accepted {
				t.Fatalf("%+v %+v", got, got.Verdict)
			}
		}
	}
	s.must(os.WriteFile(trigger, nil, 0o600))
	for name := range kits {
		path := "/api/competitions/" + name
		s.ask(s.instructor, "POST "+path+`/rounds {"kind":"trial"}`)
		board, err := client.New(s.url, s.instructor, nil).Outcome(t.Context(), name, 1, func(classroom.Round) {})
		s.must(err)
		if board.Round.Ended == nil {
			t.Fatalf("%s: %+v", name, board.Round)
		}
		for member := 1; member <= 2; member++ {
			routes := []string{"/api/class", path + "/leaderboard", path + "/submissions", path + "/rounds/1/games"}
			for _, game := range ask[classroom.Games](s, s.tokens[member], "GET "+path+"/rounds/1/games").Games {
				routes = append(routes, path+"/rounds/1/games/"+game.ID)
			}
			var all string
			for _, route := range routes {
				_, answer := s.ask(s.tokens[member], "GET "+route)
				all += answer
			}
			hidden := regexp.MustCompile(fmt.Sprintf(`secret%d|Student %[1]d|entrant-|class-data|%s|seed\\":\\"\d`, 3-member, regexp.QuoteMeta(s.folder)))
			if leak := hidden.FindString(all); leak != "" || !strings.Contains(all, fmt.Sprint("secret", member)) {
				t.Errorf("in %s, member %d reads %q in %s", name, member, leak, all)
			}
		}
	}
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
