package sweep

import (
	"context"
	"os"
	"sync/atomic"
	"testing"

	"github.com/agon/agon/game"
	"github.com/agon/agon/repeated"
)

// A planCounter is a strategy that counts how often it is prepared for a game, as it is in each plan.
type planCounter struct{ count *atomic.Int64 }

func (c planCounter) Prepare(context.Context, game.Side) (func() repeated.Agent, error) {
	c.count.Add(1)
	return func() repeated.Agent { return repeated.AgentFunc(func(*repeated.View) int { return 0 }) }, nil
}

func TestAPointIsPlannedOnceToBeCheckedAndStored(t *testing.T) {
	t.Parallel()
	l := newFixture(t)
	var count atomic.Int64
	l.catalog.Agents.Add("counter", "", planCounter{&count})
	l.must(l.begin(tournamentFile(1, "0.1", "counter"), "one.db", Shard{}).Close())
	each := count.Swap(0)
	l.must(l.begin(tournamentFile(1, "{from: 0.01, to: 0.2, step: 0.01}", "counter"), "many.db", Shard{}).Close())
	if got := count.Swap(0); each == 0 || got != 20*each || l.open("many.db").Jobs != 20 {
		t.Errorf("one plan prepares the agent %d times, and storing 20 points did so %d times", each, got)
	}
	l.run(tournamentFile(1, "0.1, 0.2", "counter"), "few.db", Shard{})
	if got := count.Load(); got != 2*each {
		t.Errorf("one plan prepares the agent %d times, and playing 2 points did so %d times", each, got)
	}
}

func TestAMistakeAtTheLastPointMakesNoDatabase(t *testing.T) {
	t.Parallel()
	l := newFixture(t)
	s := l.parse(tournamentFile(1, "{from: 0, to: 1.1, step: 0.1}", "random"))
	_, err := Begin(t.Context(), s, l.path("x.db"), Shard{}, l.runtime())
	if files, _ := os.ReadDir(l.dir); err == nil || len(files) > 0 {
		t.Errorf("got %v, and the files %v", err, files)
	}
}
