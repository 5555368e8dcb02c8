package classweb

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/live"
)

// joinAll has the first members' laptops play one agent until the test ends.
func (s *testClass) joinAll(members int, agent string) {
	s.Helper()
	var playing sync.WaitGroup
	ctx, leave := context.WithCancel(s.Context())
	for member := 1; member <= members; member++ {
		playing.Go(func() {
			laptop := live.Laptop{URL: s.url + bos + "/join", Token: s.tokens[member], Catalog: s.options.Catalog, Agent: agent}
			laptop.Play(ctx)
		})
	}
	s.Cleanup(func() {
		leave()
		playing.Wait()
	})
	s.awaitLaptops(members)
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
	s.joinAll(2, "random")
	s.outcome(s.begin("live").Number)
	s.replay(`rejudge {"member":1}`, "to rejudge the games of random", 5)
	s.replay(`rejudge {"member":1}`, "to rejudge the games of random", 5)
	s.replay("resume", "left", 0)
}

func TestMixedLiveTeamsAreDealtAgainFromAFreshSeed(t *testing.T) {
	t.Parallel()
	s := newTestClass(t, "competitions: [{name: bos, teams: mixed, n: 2, boards: 3x3, max-turns: 5, house: [hunter], live: {games: 3, move-timeout: 1m}}]", 3)
	s.joinAll(3, "random")
	s.outcome(s.begin("live").Number)
	ask[classroom.Entry](s, s.instructor, "POST "+bos+`/entries/3/disqualify {"reason":"copied"}`)
	s.replay("resume", "deal", 9)
	own := ask[classroom.Games](s, s.tokens[1], "GET "+bos+"/rounds/1/games")
	s.replay(`rejudge {"member":1}`, "to rejudge", int64(own.Total))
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
