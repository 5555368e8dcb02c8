package cluster

import (
	"bytes"
	"context"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/sweep/store"
)

// Workers play at random, with repeated messages, and leave at any moment. Lane 1 has a job that
// kills its worker, and lane 2 one that fails. Only those two may be given up.
func TestEveryJobIsSettledOnce(t *testing.T) {
	killer, failing := job{1, 13}, job{2, 4}
	for seed := range uint64(100) {
		draws, stored, failed, tries := rand.New(rand.NewPCG(seed, 0)), map[job]int{}, map[job]int{}, map[job]int{}
		l := newLedger(func(string) {}, func(j store.Job) { failed[job{j.Lane, j.Repeat}]++ })
		for first := int64(0); first < 30; first += 10 {
			l.add(sweep.Task{Spans: []sweep.Span{{Lane: 0, First: first, Count: 10}, {Lane: 1, First: first, Count: 10}, {Lane: 2, First: first, Count: 10}}}, 0)
		}
		play := func(worker string, o offer) {
			b := bulletin{Claim: claim{Worker: worker, Ticket: "first", Task: o.ID}}
			if l.lease(b.Claim) == nil || l.lease(claim{Worker: worker, Ticket: "second", Task: o.ID}) != nil {
				t.Fatal("an offer must be granted once")
			}
			send := func() {
				b.Number++
				l.record(b)
				l.record(b)
				for _, j := range b.Jobs {
					if j.Record != nil {
						stored[job{j.Lane, j.Repeat}]++
					}
				}
				b.Jobs = nil
			}
			if o.Alone {
				send()
			}
			for _, span := range o.Task.Spans {
				for j := (job{span.Lane, span.First}); j.Repeat < span.First+span.Count; j.Repeat++ {
					if draws.IntN(40) == 0 {
						send()
						l.depart(departure{Worker: worker}, false)
						return
					}
					result := store.Job{Lane: j.Lane, Repeat: j.Repeat, Record: []byte("{}")}
					tries[j]++
					if j == killer {
						for range beatsInLease + 1 {
							l.tick()
						}
						return
					} else if j == failing {
						result.Record = nil
					}
					b.Jobs = append(b.Jobs, result)
					if o.Careful || draws.IntN(10) == 0 {
						send()
					}
				}
			}
			b.Done = true
			send()
		}
		for !l.idle() {
			for _, o := range l.offers() {
				play(l.admit("worker"), o)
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
	l := newLedger(func(string) {}, func(store.Job) { t.Fatal("it was given up") })
	l.add(sweep.Task{Spans: []sweep.Span{{Count: 1}}}, 0)
	for range 3 * mostLosses {
		c := claim{Worker: l.admit("worker"), Task: l.offers()[0].ID}
		l.lease(c)
		l.record(bulletin{Claim: c, Number: 1, Checkpoint: &checkpoint{}})
		for range beatsInLease + 2 {
			l.renew(beat{Worker: c.Worker, Number: 1}) // a copy of one beat does not keep it alive
			l.tick()
		}
	}
}

func TestCallsOfAnySize(t *testing.T) {
	t.Parallel()
	sure := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	k, err := Token("one").keys()
	sure(err)
	s, err := embed(&Network{Listen: "127.0.0.1:0"}, k, func(string) {})
	sure(err)
	defer s.Shutdown()
	defer s.conn.Close()
	d := newDesk(k)
	handle(d, onFile, func(data []byte) ([]byte, error) { return append(data, '!'), nil })
	sure(d.listen(s.conn))
	l, data := newLine(s.conn, k), make([]byte, 5*largestPart)
	rand.NewChaCha8([32]byte{}).Read(data)
	var calls sync.WaitGroup
	for _, size := range []int{0, largestPart - 9, largestPart - 8, largestPart, 2 * largestPart, len(data), len(data)} {
		calls.Go(func() {
			if echo, err := ask[[]byte](t.Context(), l, onFile, data[:size]); err != nil || !bytes.Equal(echo, append(data[:size:size], '!')) {
				t.Errorf("%d bytes came back as %d: %v", size, len(echo), err)
			}
		})
	}
	calls.Wait()

	other, err := Token("two").keys()
	sure(err)
	other.name = k.name
	if _, err := newLine(s.conn, other).try(t.Context(), onFile, envelope{Body: encode(data[:1])}, 100*time.Millisecond); err != context.DeadlineExceeded {
		t.Error("a request with another token should go unanswered:", err)
	}
}
