package sandbox

import (
	"os"
	"sync"
	"time"

	"github.com/agon/agon/internal/protocol/exits"
)

const (
	// sampleInterval is how much time on the clock passes between two samples of a program.
	sampleInterval = 50 * time.Millisecond
	// longestGap is the most that one stretch without a sample costs. In a longer one, agon itself was held up.
	longestGap = 250 * time.Millisecond
	// readGrace is a last moment after the limit, in which agon can still read an answer that came in time.
	readGrace = 50 * time.Millisecond

	// Off the clock, a program is sampled after pauseDelay, and then at each idleInterval.
	pauseDelay   = 20 * time.Millisecond
	idleInterval = 200 * time.Millisecond
	// idleCPU is the CPU time that a program may use between two such samples, and not be paused.
	idleCPU = 10 * time.Millisecond
	// pausedCPU is the CPU time after which a paused program has plainly undone its pause.
	pausedCPU = time.Second
)

// wallLimit bounds the real time of a program that hardly ever gets a core, as it may have arranged itself.
func wallLimit(limit time.Duration) time.Duration { return 10*limit + 30*time.Second }

// An activity is one sample of a program and all that it started.
type activity struct {
	cpu       time.Duration
	runnable  bool  // some thread is running, or waits for a core or the disk
	processes []int // none if the system does not tell
}

// covers reports whether the CPU time since an earlier sample is known.
// A process that ends can take its CPU time with it, if its parent so chooses.
func (a activity) covers(earlier activity) bool {
	alive := make(map[int]bool, len(a.processes))
	for _, pid := range a.processes {
		alive[pid] = true
	}
	for _, pid := range earlier.processes {
		if !alive[pid] {
			return false
		}
	}
	return len(a.processes) > 0
}

// A Clock times a program so that the load on the machine does not matter. It charges the CPU time
// of all the program's threads and processes, and the time in which all of them sleep, but never more
// than the real time. Where the system does not tell what a program does, it charges the real time.
//
// Start and Stop seldom touch the timer or take a sample, either of which costs more than a quick move.
// Set the exported fields before the first Start.
type Clock struct {
	Process *Process
	// Expire is called when the program has used up a limit.
	Expire func()
	// Answers, if not nil, is the pipe from the program. It may sleep while agon is slow to read that.
	Answers *os.File
	// Pause has the program paused if it keeps working while the clock is stopped.
	Pause bool

	mu              sync.Mutex
	timer           *time.Timer
	wakes           time.Time // zero while the timer is idle
	running, closed bool
	expired         bool

	timing timing
	// sample is the latest taken on the clock, and unsampled what finished timings have been charged since.
	sample            activity
	unsampled, refund time.Duration

	// nextIdleSample is when to look at the program off the clock, and idleSample what the last look saw.
	nextIdleSample time.Time
	idleSample     activity
	paused         []int
	cpuAtPause     time.Duration
}

// A timing lasts from a Start to its Stop.
type timing struct {
	limit          time.Duration
	began, sampled time.Time
	charged        time.Duration // up to sampled
	// sleptUnread says that it has once been found asleep with its answer unread, which was not charged.
	sleptUnread bool
	// overLimit says that the limit has passed, and only readGrace is left.
	overLimit bool
}

// Start lets the program run, and begins to time it. A limit of 0 is none.
func (c *Clock) Start(limit time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	resume(c.paused)
	now := time.Now()
	c.running = true
	c.paused = nil
	c.timing = timing{limit: limit, began: now, sampled: now}
	if limit > 0 {
		c.wakeBy(c.nextSample())
	}
}

// Stop returns the time charged since Start, and whether the clock has ever expired.
func (c *Clock) Stop() (took time.Duration, expired bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	rest := now.Sub(c.timing.sampled)
	if c.timing.limit > 0 {
		rest = min(rest, longestGap)
		c.unsampled += rest
	}
	c.running = false
	if c.Pause {
		c.nextIdleSample, c.idleSample = now.Add(pauseDelay), activity{}
		c.wakeBy(c.nextIdleSample)
	}
	// Filling much memory takes this long, and the game could be over before the watchdog looks.
	if now.Sub(c.timing.began) > sampleInterval {
		c.Process.checkMemory()
	}
	return c.timing.charged + rest, c.expired
}

// Refund returns time that Stop has charged and that later proved to be spent waiting for a core.
// It matters to a sum of many short timings. Each amount is returned once.
func (c *Clock) Refund() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	refund := c.refund
	c.refund = 0
	return refund
}

// Close frees the timer, and reports whether the clock has ever expired.
func (c *Clock) Close() (expired bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	if c.timer != nil {
		c.timer.Stop()
	}
	return c.expired
}

func (c *Clock) nextSample() time.Time {
	t := &c.timing
	if t.overLimit {
		return t.sampled.Add(readGrace)
	}
	wait := min(sampleInterval-c.unsampled, t.limit-t.charged)
	return t.sampled.Add(max(wait, time.Millisecond))
}

// wakeBy sets the timer, unless it will go off by then anyway.
func (c *Clock) wakeBy(due time.Time) {
	if !c.wakes.IsZero() && !due.Before(c.wakes) {
		return
	}
	c.wakes = due
	if c.timer == nil {
		c.timer = time.AfterFunc(time.Until(due), c.wake)
	} else {
		c.timer.Reset(time.Until(due))
	}
}

func (c *Clock) wake() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.wakes = time.Time{}
	switch {
	case c.closed || c.expired || c.Process.ended():
	case c.running && c.timing.limit > 0:
		if !time.Now().Before(c.nextSample()) {
			c.charge(time.Now(), c.Process.activity())
			c.enforce()
		}
		c.wakeBy(c.nextSample())
	case !c.running && c.Pause:
		if !time.Now().Before(c.nextIdleSample) {
			c.pauseIfBusy()
		}
		c.wakeBy(c.nextIdleSample)
	}
}

// charge accounts for the time since the last sample. A program that is found asleep is taken to
// have slept throughout, and one that is not to have slept not at all, which is right on average.
func (c *Clock) charge(now time.Time, sample activity) {
	t := &c.timing
	gap, cpu := now.Sub(t.sampled), max(0, sample.cpu-c.sample.cpu)
	asleep := !sample.runnable
	if asleep && !t.sleptUnread && hasUnread(c.Answers) {
		asleep, t.sleptUnread = false, true
	}
	cost := cpu
	if asleep || !sample.covers(c.sample) {
		cost += min(gap, longestGap)
	} else {
		earlierCPU := max(0, cpu-gap) // what this timing is not charged for
		c.refund += max(0, c.unsampled-earlierCPU)
	}
	t.charged = min(t.charged+cost, now.Sub(t.began))
	t.sampled = now
	c.sample = sample
	c.unsampled = 0
}

func (c *Clock) enforce() {
	t := &c.timing
	switch {
	case t.overLimit:
		c.expired = true
		c.Expire()
	case t.charged >= t.limit || t.sampled.Sub(t.began) >= wallLimit(t.limit):
		t.overLimit = true
	}
}

// pauseIfBusy leaves an idle program alone, so that most are never sent a signal.
func (c *Clock) pauseIfBusy() {
	sample, last := c.Process.activity(), c.idleSample
	worked := len(last.processes) > 0 && sample.cpu-last.cpu > idleCPU
	wait := idleInterval
	switch {
	case c.paused != nil && sample.cpu-c.cpuAtPause > pausedCPU:
		c.Process.killFor(exits.Status{Limit: "kept running while it was paused between its moves"})
	case sample.runnable || worked:
		if c.paused == nil {
			c.cpuAtPause = sample.cpu
		}
		// A process that is born meanwhile is caught by the next look, which comes soon.
		c.paused = pause(c.paused, sample.processes)
		wait = pauseDelay
	}
	c.idleSample = sample
	c.nextIdleSample = time.Now().Add(wait)
}
