package agent

import (
	"fmt"
	"strings"
)

// An Agent plays one match of a repeated game. It may also have these methods:
//
//	Label() string // a few words to show in the trace beside the action just chosen
//	End(*Match)    // called when the match is over, with the last round in its history
type Agent interface {
	// Act returns your action for this round: one of the match's MyActions.
	Act(*Match) string
}

// A labeler is an agent that has the optional method Label.
type labeler interface{ Label() string }

// A matchEnder is an agent that has the optional method End.
type matchEnder interface{ End(*Match) }

// A Round is a round that is over. Its actions are those played, which noise may
// have changed from those chosen.
type Round struct {
	MyAction, OpponentAction string
	MyType, OpponentType     string
	MyPayoff, OpponentPayoff float64
}

// A Match is all that your agent may know, from its own side. The kit keeps it up
// to date, so only read it.
//
// Actions and types are names, such as "stubborn" and "good". A type is what a
// player alone knows in a round, like Bob's mood in bos-moods. A player with
// nothing to hide has the one type "". The methods panic on an unknown name.
type Match struct {
	// Game is the name of the game, such as "bos".
	Game string
	// IsRow tells whether you are the row player. In a symmetric game, which
	// looks the same from both sides, both agents are told that they are.
	IsRow, IsSymmetric bool

	MyActions, OpponentActions []string
	MyTypes, OpponentTypes     []string

	// Round is the number of this round, from 1. You are not told how many there will be.
	Round int
	// MyType is your type in this round. You learn the opponent's only afterwards.
	MyType string
	// History holds the rounds so far, oldest first.
	History                []Round
	MyScore, OpponentScore float64
	// Random holds your own random numbers for this match.
	Random *RandomStream

	me, opponent side
	payoffs      [][][][][2]float64
}

// Last returns the round before this one. In round 1 it returns an empty Round and false.
func (m *Match) Last() (Round, bool) {
	if len(m.History) == 0 {
		return Round{}, false
	}
	return m.History[len(m.History)-1], true
}

// MyTypeProbability returns how likely you are to be of this type in a round.
func (m *Match) MyTypeProbability(myType string) float64 {
	return m.me.chances[m.me.findType(myType)]
}

// OpponentTypeProbability returns how likely the opponent is to be of this type in a round.
func (m *Match) OpponentTypeProbability(opponentType string) float64 {
	return m.opponent.chances[m.opponent.findType(opponentType)]
}

// MyPayoff returns what these actions would pay you in this round, on average
// over the opponent's types.
func (m *Match) MyPayoff(myAction, opponentAction string) float64 {
	return m.mean(0, myAction, opponentAction)
}

// OpponentPayoff returns what these actions would pay the opponent in this round,
// on average over its types.
func (m *Match) OpponentPayoff(myAction, opponentAction string) float64 {
	return m.mean(1, myAction, opponentAction)
}

// MyPayoffGiven returns what these actions would pay you, given both types.
func (m *Match) MyPayoffGiven(myAction, opponentAction, myType, opponentType string) float64 {
	return m.pair(myAction, opponentAction, myType, opponentType)[0]
}

// OpponentPayoffGiven returns what these actions would pay the opponent, given both types.
func (m *Match) OpponentPayoffGiven(myAction, opponentAction, myType, opponentType string) float64 {
	return m.pair(myAction, opponentAction, myType, opponentType)[1]
}

func (m *Match) mean(whose int, myAction, opponentAction string) (mean float64) {
	for i, opponentType := range m.opponent.types {
		// The conversion stops a fused multiply-add, which rounds differently.
		mean += float64(m.opponent.chances[i] * m.pair(myAction, opponentAction, m.MyType, opponentType)[whose])
	}
	return mean
}

func (m *Match) pair(myAction, opponentAction, myType, opponentType string) [2]float64 {
	table := m.payoffs[m.me.findType(myType)][m.opponent.findType(opponentType)]
	return table[m.me.findAction(myAction)][m.opponent.findAction(opponentAction)]
}

// A side is the kit's own copy of one player's names, which an agent that
// shuffles MyActions cannot disturb.
type side struct {
	whose          string
	actions, types []string
	chances        []float64
}

func (s *side) findAction(name string) int { return s.find(name, s.actions, "actions") }
func (s *side) findType(name string) int   { return s.find(name, s.types, "types") }

func (s *side) find(name string, names []string, what string) int {
	for i, known := range names {
		if strings.EqualFold(known, name) {
			return i
		}
	}
	panic(fmt.Sprintf("%q is not one of %s %s, which are %q", name, s.whose, what, names))
}
