package classweb

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/client"
	"github.com/agon/agon/internal/testutil"
)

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
