package cluster

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// A booking is a run in a pool. Its methods need the account's lock.
type booking struct {
	*account
	item
	// offers are for the tasks that wait, and exhausted says that the run has no more.
	offers    []offer
	exhausted bool
	// refusals hold the reason of each worker that cannot play it.
	refusals map[string]string
	// adopter is the worker that has leave to play a check.
	adopter string
	// visitors are the requests that are using the run's database.
	visitors sync.WaitGroup
}

func newBooking(a *account, it item) *booking {
	it.Run, it.Study = rand.Text(), a.studyHash
	return &booking{account: a, item: it, refusals: map[string]string{}}
}

// stock keeps one task ahead, by which it learns that there are no more.
func (b *booking) stock(threads int) error {
	if !b.exhausted && len(b.ledger.waiting) == 0 {
		t, err := b.run.Next(context.Background(), threads)
		if err != nil {
			return b.check(err)
		}
		t.Threads = 1 // the worker's others may be playing other runs
		b.exhausted = len(t.Spans) == 0
		b.ledger.add(t, 0)
	}
	b.offers = append(b.offers, b.ledger.offers()...)
	return nil
}

// over reports whether nothing is left, and fails if every worker that is there has refused.
func (b *booking) over(threads int) (bool, error) {
	if err := b.stock(threads); err != nil || b.exhausted && b.ledger.idle() {
		return true, err
	}
	var reasons []string
	for id, m := range b.ledger.members {
		if why, refused := b.refusals[id]; refused {
			reasons = append(reasons, "worker "+m.name+" said: "+why)
		} else if m.beat > 0 {
			return false, nil
		}
	}
	if reasons == nil {
		return false, nil
	}
	slices.Sort(reasons)
	return true, fmt.Errorf("%w; %s", ErrRefused, strings.Join(reasons[:min(len(reasons), 3)], "\n"))
}

func (b *booking) refusedBy(worker string) bool {
	_, refused := b.refusals[worker]
	return refused
}

func (b *booking) refuse(worker, why string) {
	b.refusals[worker] = why
	b.ledger.reclaim(worker, "")
	b.changed.ring()
}

// adopt gives a check to one worker, until that is lost or refuses it.
func (b *booking) adopt(worker string) bool {
	if b.ledger.members[b.adopter] == nil || b.refusedBy(b.adopter) {
		b.adopter = worker
	}
	return b.adopter == worker
}

// assign leases the next task, if there is one.
func (b *booking) assign(worker string, threads int) (a assignment, ok bool) {
	if b.refusedBy(worker) || b.stock(threads) != nil || len(b.offers) == 0 {
		return a, false
	}
	a.Offer, b.offers = b.offers[0], b.offers[1:]
	a.Claim, a.Checkpointed = claim{Worker: worker, Task: a.Offer.ID, Run: b.Run}, b.checkpointed(a.Offer.Task)
	b.ledger.lease(a.Claim)
	return a, true
}
