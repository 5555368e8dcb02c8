package live

import "time"

// A clock is one endpoint's time, which stands still during outages until those of a round have used up their allowance.
type clock struct {
	lastActivity time.Time
	// excused is the time that it has stood still, and allowance what is left of that for this round.
	excused, allowance time.Duration
}

// noteActivity notes a sign of life. The silence before it was an outage if it was long, or ended with a new connection.
func (c *clock) noteActivity(now time.Time, reconnected, playing bool) {
	if silence := now.Sub(c.lastActivity); playing && (reconnected || silence > outageAfter) {
		silence = min(silence, c.allowance)
		c.excused, c.allowance = c.excused+silence, c.allowance-silence
	}
	c.lastActivity = now
}

// A clockReading is a moment, with the time that had been excused by then.
type clockReading struct {
	at      time.Time
	excused time.Duration
}

func (c *clock) read(now time.Time) clockReading { return clockReading{now, c.excused} }

// since returns the time to charge from a reading until now. It takes the present silence for an
// outage, as it may yet prove to be.
func (c *clock) since(r clockReading, now time.Time) time.Duration {
	return max(0, now.Sub(r.at)-(c.excused-r.excused)-min(now.Sub(c.lastActivity), c.allowance))
}
