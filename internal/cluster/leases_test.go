package cluster

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/sweep/store"
)

// Workers play at random, with repeated messages, and leave at any moment. Lane 1 has a job that
// kills its worker, and lane 2 one that fails. Only those two may be given up.
func TestEveryJobIsSettledOnce(t *testing.T) {
	killer, failing := jobID{1, 13}, jobID{2, 4}
	for seed := range uint64(100) {
		draws, stored, failed, tries := rand.New(rand.NewPCG(seed, 0)), map[jobID]int{}, map[jobID]int{}, map[jobID]int{}
		l := newLeaseTable(func(j store.Job) { failed[jobID{j.Lane, j.Repeat}]++ })
		for first := int64(0); first < 30; first += 10 {
			l.add(sweep.Task{Spans: []sweep.Span{{Lane: 0, First: first, Count: 10}, {Lane: 1, First: first, Count: 10}, {Lane: 2, First: first, Count: 10}}}, 0)
		}
		play := func(worker string, id uint64) {
			b := taskReport{Claim: claim{Worker: worker, Ticket: "first", Task: id}}
			o := l.lease(b.Claim)
			if o == nil || l.lease(claim{Worker: worker, Ticket: "second", Task: id}) != nil {
				t.Fatal("an offer must be granted once")
			}
			send := func() {
				b.Number++
				l.record(b, worker)
				l.record(b, worker)
				for _, j := range b.Jobs {
					if j.Record != nil {
						stored[jobID{j.Lane, j.Repeat}]++
					}
				}
				b.Jobs = nil
			}
			if o.alone {
				send()
			}
			for _, span := range o.work.Spans {
				for j := (jobID{span.Lane, span.First}); j.Repeat < span.First+span.Count; j.Repeat++ {
					if draws.IntN(40) == 0 {
						send()
						l.reclaim(worker, "")
						return
					}
					result := store.Job{Lane: j.Lane, Repeat: j.Repeat, Record: []byte("{}")}
					tries[j]++
					if j == killer {
						l.reclaim(worker, "it died")
						return
					} else if j == failing {
						result.Record = nil
					}
					b.Jobs = append(b.Jobs, result)
					if o.reportEach || draws.IntN(10) == 0 {
						send()
					}
				}
			}
			b.Last = true
			send()
		}
		for !l.idle() {
			for _, id := range l.newOffers() {
				play(fmt.Sprint("worker ", id), id)
			}
		}
		if len(stored) != 88 || len(failed) != 2 || failed[killer] != 1 || failed[failing] != 1 || tries[killer] != mostLosses {
			t.Fatalf("seed %d: %d jobs stored, %v failed, and %d deaths", seed, len(stored), failed, tries[killer])
		}
		for j, times := range stored {
			if times != 1 {
				t.Fatalf("seed %d: %v was reported %d times", seed, j, times)
			}
		}
	}
}

func TestAJobThatCheckpointsSurvivesAnyNumberOfWorkers(t *testing.T) {
	l := newLeaseTable(func(store.Job) { t.Fatal("it was given up") })
	l.add(sweep.Task{Spans: []sweep.Span{{Count: 1}}}, 0)
	for range 3 * mostLosses {
		c := claim{Worker: "worker", Task: l.newOffers()[0]}
		l.lease(c)
		l.record(taskReport{Claim: c, Number: 1, Checkpoint: &checkpoint{}}, "worker")
		l.reclaim(c.Worker, "it died")
	}
}
