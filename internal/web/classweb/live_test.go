package classweb

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/live"
)

// join has the first members' laptops play one agent. It and leave return once the server has noticed.
func (s *testClass) join(members int, agent string) (leave func()) {
	ctx, cancel := context.WithCancel(s.Context())
	var playing sync.WaitGroup
	for _, token := range s.tokens[1 : members+1] {
		laptop := live.Laptop{URL: s.url + bos + "/join", Token: token, Catalog: s.options.Catalog, Agent: agent, Note: func(string) {}}
		playing.Go(func() { laptop.Play(ctx) })
	}
	s.Cleanup(playing.Wait)
	s.awaitLaptops(members)
	return func() {
		cancel()
		s.awaitLaptops(0)
	}
}

func (s *testClass) awaitLaptops(count int) {
	s.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		status, answer := s.ask(s.instructor, "GET "+bos+"/entries")
		if status == http.StatusOK && strings.Count(answer, `"connected"`) == count {
			return
		}
	}
	s.Fatalf("there are not %d laptops", count)
}

func TestRejudgingALiveRoundNeedsItsLaptops(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, smallClass, 1)
	leave := s.join(1, "punitive")
	s.outcome(s.begin("live").Number)
	const rejudge = "POST " + bos + `/rounds/1/rejudge {"member":1}`
	ask[classroom.Round](s, s.instructor, rejudge)
	s.outcome(1)
	leave()
	s.refuses(s.instructor, rejudge, http.StatusConflict, "the laptop of Student 1 has left")
	if round := s.outcome(1).Round; round.Done != 4 || round.Games != 4 {
		t.Errorf("%+v", round)
	}
}

// gameSeeds returns those of the games that count in round 1.
func (s *testClass) gameSeeds() map[string]bool {
	seeds := map[string]bool{}
	for _, seed := range strings.Split(s.query("rounds/bos/1/round.db", "SELECT group_concat(record ->> 'seed') FROM result"), ",") {
		seeds[seed] = true
	}
	return seeds
}

// replay makes a request that plays round 1 again, and checks how many games are then from a seed that is new.
func (s *testClass) replay(request, purpose string, games int64) {
	s.Helper()
	before := s.gameSeeds()
	ask[classroom.Round](s, s.instructor, "POST "+bos+"/rounds/1/"+request)
	board, fresh := s.outcome(1), int64(0)
	for seed := range s.gameSeeds() {
		if !before[seed] {
			fresh++
		}
	}
	last := board.Round.LaterSeeds[len(board.Round.LaterSeeds)-1]
	if fresh != games || last.Games != games || last.Seed == nil || len(*last.Seed) < 30 || !strings.Contains(last.Purpose, purpose) {
		s.Fatalf("%s gave %d new games, and %+v", request, fresh, board.Round)
	}
	if notes := strings.Join(board.Notes, " "); games > 0 && !strings.Contains(notes, *last.Seed+" was drawn "+last.Purpose) {
		s.Errorf("the notes are %s", notes)
	}
	s.refuses(s.instructor, "POST "+bos+"/rounds/1/verify", http.StatusOK, `"findings":[]`)
}

func TestALiveRoundIsRejudgedFromAFreshSeed(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, smallClass, 2)
	s.join(2, "random")
	s.outcome(s.begin("live").Number)
	s.replay(`rejudge {"member":1}`, "to rejudge the games of random", 5)
	s.replay(`rejudge {"member":1}`, "to rejudge the games of random", 5)
	s.replay("resume", "left", 0)
}

func TestMixedLiveTeamsAreDealtAgainFromAFreshSeed(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, "competitions: [{name: bos, teams: mixed, n: 2, boards: 3x3, max-turns: 5, house: [hunter], live: {games: 3, move-timeout: 1m}}]", 3)
	s.join(3, "random")
	s.outcome(s.begin("live").Number)
	ask[classroom.Entry](s, s.instructor, "POST "+bos+`/entries/3/disqualify {"reason":"copied"}`)
	s.replay("resume", "deal", 9)
	own := ask[classroom.Games](s, s.tokens[1], "GET "+bos+"/rounds/1/games")
	s.replay(`rejudge {"member":1}`, "to rejudge", int64(own.Total))
}
