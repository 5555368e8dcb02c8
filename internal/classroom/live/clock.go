package live

import "time"

// A clock is one desk's time, which stands still during outages until those of a round have used up their allowance.
type clock struct {
	heard time.Time
	// excused is the time that it has stood still, and allowance what is left of that for this round.
	excused, allowance time.Duration
}

// hear notes a sign of life. The silence before it was an outage if it was long, or ended with a new connection.
func (c *clock) hear(now time.Time, reconnected, playing bool) {
	if silence := now.Sub(c.heard); playing && (reconnected || silence > quiet) {
		silence = min(silence, c.allowance)
		c.excused, c.allowance = c.excused+silence, c.allowance-silence
	}
	c.heard = now
}

// A reading is a moment, with the time that had been excused by then.
type reading struct {
	at      time.Time
	excused time.Duration
}

func (c *clock) read(now time.Time) reading { return reading{now, c.excused} }

// since returns the time to charge from a reading until now. It takes the present silence for an
// outage, as it may yet prove to be.
func (c *clock) since(r reading, now time.Time) time.Duration {
	return max(0, now.Sub(r.at)-(c.excused-r.excused)-min(now.Sub(c.heard), c.allowance))
}
