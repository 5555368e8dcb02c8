package remote

import (
	"sync"
	"time"
)

// reprieve is a last moment after a deadline. If agon itself was suspended, it
// can then still read an answer that came in time.
const reprieve = 50 * time.Millisecond

// An alarm rings once, if it stays set for too long. Setting and clearing it
// seldom touch its timer, which would cost more than a quick move does.
type alarm struct {
	ring func()

	mu    sync.Mutex
	timer *time.Timer
	// due is zero while it is clear, and wakes while the timer is idle.
	due, wakes      time.Time
	reprieved, rang bool
}

func (a *alarm) set(due time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.due, a.reprieved = due, false; a.wakes.IsZero() || due.Before(a.wakes) {
		a.schedule()
	}
}

func (a *alarm) schedule() {
	if a.wakes = a.due; a.timer == nil {
		a.timer = time.AfterFunc(time.Until(a.due), a.wake)
	} else {
		a.timer.Reset(time.Until(a.due))
	}
}

func (a *alarm) wake() {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch a.wakes = (time.Time{}); {
	case a.due.IsZero():
	case time.Now().Before(a.due):
		a.schedule()
	case !a.reprieved:
		a.due, a.reprieved = time.Now().Add(reprieve), true
		a.schedule()
	default:
		a.rang = true
		a.ring()
	}
}

// clear reports whether the alarm has ever rung.
func (a *alarm) clear() (rang bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.due = time.Time{}
	return a.rang
}

// stop frees the timer.
func (a *alarm) stop() (rang bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.due = (time.Time{}); a.timer != nil {
		a.timer.Stop()
	}
	return a.rang
}
