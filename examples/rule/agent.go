package main

import (
	"github.com/agon/agon/game"
	"github.com/agon/agon/repeated"
)

// A patient agent keeps to one action until it has earned less than its
// opponent for some rounds in a row, and then tries the next. It plays any game.
type patient struct{ limit, behind, action int }

// newPatient returns the strategy, which makes a fresh agent for every match.
func newPatient(limit int) repeated.Strategy {
	return repeated.StrategyFunc(func(game.Side) repeated.Agent { return &patient{limit: limit} })
}

func (p *patient) Act(v *repeated.View) int {
	if last, ok := v.Last(); ok && v.Payoff(last) < v.OpponentPayoff(last) {
		p.behind++
	} else {
		p.behind = 0
	}
	if p.behind == p.limit {
		p.behind, p.action = 0, (p.action+1)%v.NumActions()
	}
	return p.action
}
