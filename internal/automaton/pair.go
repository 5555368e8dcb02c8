package automaton

import (
	"context"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/chance"
	"github.com/agon/agon/internal/nature"
	"github.com/agon/agon/random"
)

// An Arena holds what all matches between machines share, under one set of rules.
type Arena struct {
	nature  *nature.Nature
	rounds  int
	classes *chance.Classes
}

// NewArena returns nil for a game whose totals need more than 64 bits.
func NewArena(n *nature.Nature, rounds int) *Arena {
	if n.Small == nil {
		return nil
	}
	return &Arena{n, rounds, chance.Classify(n.Dist)}
}

// A Contender is a table that is ready to be paired.
type Contender struct {
	*Table
	classes *chance.Classes
}

// NewContender does the work that all of a table's pairs share.
func NewContender(t *Table) *Contender {
	dists := make([]*chance.Dist, len(t.Mixes))
	for i, mix := range t.Mixes {
		dists[i] = mix.dist
	}
	return &Contender{t, chance.Classify(dists...)}
}

// A Pair is two machines in their seats. It is immutable, and safe to share.
type Pair struct {
	*Arena
	sides [2]*Contender
	joint *joint // nil where it would cost more than it saves
}

// Pair seats two machines for about this many matches.
func (a *Arena) Pair(row, column *Contender, matches int) *Pair {
	p := &Pair{Arena: a, sides: [2]*Contender{row, column}}
	if p.Deterministic() {
		matches = 1
	}
	p.joint = p.tabulate(int(min(maxJoint, int64(matches)*int64(a.rounds)/2)))
	return p
}

// Deterministic reports whether every match of the pair is the same.
func (p *Pair) Deterministic() bool { return Deterministic(p.nature, p.sides[0], p.sides[1]) }

// Deterministic reports whether two agents are machines whose every match is the same.
func Deterministic(n *nature.Nature, row, column *Contender) bool {
	return row != nil && column != nil && len(row.Mixes)+len(column.Mixes) == 0 && n.Dist.Certain()
}

func (p *Pair) mixes() bool { return len(p.sides[0].Mixes)+len(p.sides[1].Mixes) > 0 }

// A cursor is a match in progress.
type cursor struct {
	streams [nature.NumStreams]random.Stream
	states  [2]int // or, in states[0], an offset into the joint table
	totals  [2]int64
}

// stretch is the number of rounds between looks at the context.
const stretch = 1 << 20

// Play returns a match's scores, times the game's denominator.
func (p *Pair) Play(ctx context.Context, seed random.Seed) ([2]int64, error) {
	var c cursor
	if p.mixes() {
		seed.Streams(c.streams[:])
	} else {
		seed.Streams(c.streams[:nature.Stream+1])
	}
	if p.joint == nil {
		c.states = [2]int{p.sides[0].Start, p.sides[1].Start}
	}
	for left := p.rounds; ; left -= stretch {
		switch rounds := min(left, stretch); {
		case p.joint == nil:
			p.walk(&c, rounds)
		case p.mixes():
			p.joint.runMixed(&c, rounds)
		default:
			p.joint.run(&c, rounds)
		}
		if left <= stretch {
			return c.totals, nil
		}
		if err := ctx.Err(); err != nil {
			return c.totals, err
		}
	}
}

// walk plays rounds on the two tables themselves.
func (p *Pair) walk(c *cursor, rounds int) {
	const own = nature.AgentStream
	for range rounds {
		event := p.nature.Draw(c.streams[nature.Stream].Uint64())
		payoffs := p.step(&c.states, event, c.streams[own].Uint64(), c.streams[own+1].Uint64())
		c.totals[0] += payoffs[0]
		c.totals[1] += payoffs[1]
	}
}

// step plays one round, given nature's event and each machine's draw.
func (p *Pair) step(states *[2]int, e nature.Event, rowDraw, columnDraw uint64) *[2]int64 {
	row, column := p.sides[0], p.sides[1]
	o := p.nature.Outcome(e, [2]int{
		row.choose(states[0], int(e.Types[0]), rowDraw),
		column.choose(states[1], int(e.Types[1]), columnDraw),
	})
	states[0], states[1] = row.after(states[0], o.Play(game.Row)), column.after(states[1], o.Play(game.Column))
	return &p.nature.Small[p.nature.Game.Index(o)]
}
