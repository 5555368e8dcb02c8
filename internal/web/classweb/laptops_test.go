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

// join starts the only laptop. It and leave return once the server has noticed.
func (s *testClass) join(member int, agent string) (leave func()) {
	ctx, cancel := context.WithCancel(s.Context())
	var playing sync.WaitGroup
	playing.Go(func() {
		laptop := live.Laptop{URL: s.url + bos + "/join", Token: s.tokens[member], Catalog: s.options.Catalog, Agent: agent}
		laptop.Play(ctx)
	})
	s.Cleanup(playing.Wait)
	s.awaitLaptops(1)
	return func() { cancel(); s.awaitLaptops(0) }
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
