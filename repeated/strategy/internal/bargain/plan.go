package bargain

import (
	"math/bits"

	"github.com/agon/agon/game"
)

const (
	// discount is what a payoff is worth if it comes one round later.
	discount = 0.9
	// sweeps of value iteration a round. Few are needed, as values carry over.
	sweeps = 3
	// optimism times a context's novelty is the hope that it pays the most
	// possible. It is halved by round curiousRounds.
	optimism      = 3.0
	curiousRounds = 30.0
	// claimBias is the gain for which it leaves its claim, as a share of the
	// range of payoffs. A learner who sees it give way asks for more.
	claimBias = 0.05
)

// A planner learns a forecast and replies to it, by value iteration over the
// contexts. It sees what its own moves lead to, rounds ahead.
type planner struct {
	*Terms
	heedsTypes bool
	// forecasts and guesses are by the opponent's type if it heeds types.
	forecasts []*forecast
	guesses   [][contexts]guess
	// surprise is a fading sum of the probabilities given to what did not happen.
	surprise       float64
	context, known int
	roundBits      int
	values         [contexts]float64
}

func newPlanner(t *Terms, heedsTypes bool) *planner {
	p := &planner{Terms: t, heedsTypes: heedsTypes, roundBits: 2, guesses: make([][contexts]guess, 1)}
	if heedsTypes {
		p.roundBits += bits.Len(uint(len(t.draws) - 1))
		p.guesses = make([][contexts]guess, len(t.theirs.claim))
	}
	for range p.guesses {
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
	p.surprise = float64(p.surprise*0.98) + float64(miss*miss)
	p.context = (p.context<<p.roundBits | typeBits | last.OpponentAction<<1 | last.Action) % contexts
	p.known = min(p.known+p.roundBits, contextBits)
}

func (p *planner) choose(ownType, round int) int {
	for i, f := range p.forecasts {
		f.predict(&p.guesses[i])
	}
	hope := optimism * curiousRounds / (curiousRounds + float64(round))
	for range sweeps {
		for context := range p.values {
			value := 0.0
			for t := range p.mine.claim {
				first, second := p.worth(context, t, hope)
				value += max(first, second)
			}
			p.values[context] = value
		}
	}
	var worth [2]float64
	worth[0], worth[1] = p.worth(p.context, ownType, 0)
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

// worth returns the value of each action in a context, times the probability of the own type.
func (p *planner) worth(context, ownType int, hope float64) (first, second float64) {
	n := len(p.theirs.claim)
	for i := ownType * n; i < (ownType+1)*n; i++ {
		f, typeBits := p.sees(i)
		d, g, next := &p.draws[i], p.guesses[f][context], uint(context<<p.roundBits|typeBits)
		bonus := min(1, hope*g.novelty)
		after := (*[4]float64)(p.values[next%contexts:])
		first += float64(d.probability * (between(between(d.payoffs[0][0], d.payoffs[0][1], g.second), 1, bonus) + float64(discount*between(after[0], after[2], g.second))))
		second += float64(d.probability * (between(between(d.payoffs[1][0], d.payoffs[1][1], g.second), 1, bonus) + float64(discount*between(after[1], after[3], g.second))))
	}
	return first, second
}

// between returns the point that lies a share of the way from a to b.
func between(a, b, share float64) float64 { return a + float64(share*(b-a)) }
