package bargain

import (
	"math/bits"

	"github.com/agon/agon/game"
)

const (
	// discount is what a payoff is worth if it comes one round later.
	discount = 0.7
	// sweeps of value iteration a round. Few are needed, as values carry over.
	sweeps = 3
	// claimBias is the gain for which it leaves its claim, as a share of the
	// range of payoffs. A learner who sees it give way asks for more.
	claimBias = 0.12
	// fading is how much of its surprise a planner keeps from one round to the next.
	fading = 0.98
)

// A planner learns a forecast and replies to it, by value iteration over the
// contexts. It sees what its own moves lead to, rounds ahead.
type planner struct {
	*Terms
	heedsTypes bool
	// forecasts and chances are by the opponent's type if it heeds types.
	forecasts []*forecast
	chances   [][contexts]float64
	// surprise is a fading sum of the squared probabilities given to what did not happen.
	surprise       float64
	context, known int
	roundBits      int
	// worth is by own type, context and action, times the type's probability.
	worth  [][contexts][2]float64
	values [contexts]float64
}

func newPlanner(t *Terms, heedsTypes bool) *planner {
	p := &planner{Terms: t, heedsTypes: heedsTypes, roundBits: 2, chances: make([][contexts]float64, 1)}
	p.worth = make([][contexts][2]float64, len(t.mine.claim))
	if heedsTypes {
		p.roundBits += bits.Len(uint(len(t.draws) - 1))
		p.chances = make([][contexts]float64, len(t.theirs.claim))
	}
	for range p.chances {
		p.forecasts = append(p.forecasts, newForecast())
	}
	return p
}

// sees returns the forecast for a draw, and the bits that the draw adds to a context.
func (p *planner) sees(draw int) (forecast, typeBits int) {
	if !p.heedsTypes {
		return 0, 0
	}
	return p.draws[draw].opponentType, draw << 2
}

func (p *planner) observe(last game.Play) {
	f, typeBits := p.sees(last.Type*len(p.theirs.claim) + last.OpponentType)
	miss := 1 - p.forecasts[f].learn(p.context, p.known, last.OpponentAction)
	p.surprise = float64(p.surprise*fading) + float64(miss*miss)
	p.context = (p.context<<p.roundBits | typeBits | last.OpponentAction<<1 | last.Action) % contexts
	p.known = min(p.known+p.roundBits, contextBits)
}

func (p *planner) choose(ownType int) int {
	for i, f := range p.forecasts {
		f.predict(&p.chances[i])
	}
	for range sweeps {
		p.sweep()
	}
	worth := p.worth[ownType][p.context]
	claim, chance := p.mine.claim[ownType], 0.0
	for _, d := range p.draws {
		if d.ownType == ownType {
			chance += d.probability
		}
	}
	if worth[1-claim]-worth[claim] > claimBias*chance {
		return 1 - claim
	}
	return claim
}

// sweep looks one round further ahead from every context.
func (p *planner) sweep() {
	clear(p.worth)
	for i, d := range p.draws {
		f, typeBits := p.sees(i)
		chances, worth := &p.chances[f], &p.worth[d.ownType]
		// Contexts that differ only in the bits about to be forgotten have the same successors.
		kept := contexts >> p.roundBits
		for recent := range kept {
			next := p.values[recent<<p.roundBits|typeBits:]
			for action, payoffs := range d.payoffs {
				ifFirst := float64(d.probability * (payoffs[0] + float64(discount*next[action])))
				ifSecond := float64(d.probability * (payoffs[1] + float64(discount*next[2|action])))
				for context := recent; context < contexts; context += kept {
					worth[context][action] += ifFirst + float64(chances[context]*(ifSecond-ifFirst))
				}
			}
		}
	}
	clear(p.values[:])
	for t := range p.worth {
		for context, worth := range &p.worth[t] {
			p.values[context] += max(worth[0], worth[1])
		}
	}
}
