package gather

import (
	"maps"
	"slices"

	"github.com/agon/agon/internal/stats"
)

// These say when a sample speaks for itself.
const (
	// enoughGames almost surely show a team that runs to the cap one time in five, as sweepers can.
	enoughGames = 15
	// enoughAlone is a number of mixed games in which one entrant held every seat.
	enoughAlone = 3
	// enoughScores is how many different ones it takes to show how far scores spread.
	enoughScores = 4
)

// A teamRisk is what an entrant's games at a setting may have failed to show, in turns.
type teamRisk struct {
	// nextGame is how far from the mean one more game might well score.
	nextGame stats.Reach
	// If rare mixed teams run to the cap, the entrant's mean lacks meanBias,
	// and its seats in them account for seatBias in the mean of all games.
	meanBias, seatBias float64
}

// selfReliant lists the built-in players that finish without the help of another kind.
func selfReliant() []string {
	return []string{"random", "handshake", "hunter", "collector", "cross", "diagonal", "champion"}
}

// listSuspects returns, in order, the entrants that are not known to be [selfReliant].
func (m *teamMetadata) listSuspects() (suspects []int) {
	for entrant := range m.Agents {
		if slices.Contains(m.Outside, entrant) || !slices.Contains(selfReliant(), m.Arguments[entrant]) {
			suspects = append(suspects, entrant)
		}
	}
	return suspects
}

func (t *teamTally) isSuspect(entrant int) bool {
	_, found := slices.BinarySearch(t.suspects, entrant)
	return found
}

// countRiskyTeam counts a game of a mixed team that is all one entrant, or all suspects.
func (t *teamTally) countRiskyTeam(v *settingTally, team []stats.Share) {
	if len(team) == 1 {
		v.entrants[team[0].Member].alone++
	}
	if !slices.ContainsFunc(team, func(s stats.Share) bool { return !t.isSuspect(s.Member) }) {
		v.suspectGames++
	}
}

// risk weighs what an entrant's games show against what is known of the entrant.
func (t *teamTally) risk(v *settingTally, entrant int) (r teamRisk) {
	e := &v.entrants[entrant]
	alwaysOverAtOnce := v.N == 1 || v.L*v.W == 1
	if e.turns.Len() == 0 || alwaysOverAtOnce {
		return r
	}
	sum, _ := e.turns.Sum().Float64()
	mean, longest := sum/float64(e.turns.Len()), slices.Max(slices.Collect(maps.Keys(e.histogram)))
	toCap := float64(v.MaxTurns) - mean
	mixed, suspect := v.Teams == mixedTeams, t.isSuspect(entrant)
	switch {
	case e.unfinished > 0, suspect && !mixed && e.turns.Len() < enoughGames:
		r.nextGame = stats.Reach{Down: mean, Up: toCap}
	case len(e.histogram) < enoughScores:
		r.nextGame = stats.Reach{Down: mean, Up: max(longest, 1)}
	default:
		r.nextGame.Up = longest - mean
	}

	// allowFor takes the teams that some entrants can form, this one among them.
	// Those were dealt in a number of games, and one more might have run to the cap.
	allowFor := func(entrants int, games int64) {
		excess := toCap / float64(games+1)
		chance := v.chanceOfOnly(entrants)
		chanceToPlay := 1 - v.chanceOfOnly(len(v.entrants)-1)
		r.meanBias = max(r.meanBias, excess*(chance-v.chanceOfOnly(entrants-1))/chanceToPlay)
		r.seatBias = max(r.seatBias, excess*chance/float64(entrants))
	}
	if mixed && suspect && e.alone < enoughAlone {
		allowFor(1, e.alone)
	}
	if mixed && suspect && len(t.suspects) > 1 && v.suspectGames < enoughGames {
		allowFor(len(t.suspects), v.suspectGames)
	}
	return r
}

// chanceOfOnly returns the chance that the [dealer] fills a team from a given set of so many entrants.
func (v *settingTally) chanceOfOnly(entrants int) float64 {
	chance := 1.0
	for seat := range v.N {
		chance = chance * float64(max(0, entrants*v.N-seat)) / float64(len(v.entrants)*v.N-seat)
	}
	return chance
}

// addRisksToEffects allows for rare teams that run to the cap. They would raise
// the effects of their members, and lower the others' by as much in all.
func (t *teamTally) addRisksToEffects(v *settingResult) {
	// An effect is the covariance of an entrant's seats with the score, over a
	// variance that the deck fixes. That leaves this factor on a seatBias.
	weight := float64(len(v.entrants)*v.N-1) / float64(v.N)
	var all, most float64
	for _, r := range v.risks {
		all, most = all+r.seatBias, max(most, r.seatBias)
	}
	for entrant, j := range v.effects {
		if j == nil {
			continue
		}
		own := v.risks[entrant].seatBias
		others := min(all-own, 2*most) // if more than two stalled, some game would likely have shown it
		j.Bias = stats.Reach{Down: weight * others / float64(max(1, len(v.entrants)-1)), Up: weight * own}
		if t.isSuspect(entrant) {
			// Its teams may slow steeply with each seat that it holds, and those with most are the rarest.
			j.Unseen.Up = max(j.Unseen.Up, 2*j.Seen().Up)
		}
	}
}

// differenceRisk is that of the first entrant's scores less the second's. There is
// none if many of those differ and all games finished, since they show their own spread and skew.
func (v *settingResult) differenceRisk() teamRisk {
	games, unequal := v.pair.differences.Len(), v.pair.sooner+v.pair.later
	unfinished := v.entrants[0].unfinished + v.entrants[1].unfinished
	if unfinished == 0 && games >= enoughGames && unequal >= min(games/2, enoughGames) {
		return teamRisk{}
	}
	first, second := v.risks[0].nextGame, v.risks[1].nextGame
	return teamRisk{nextGame: first.Max(stats.Reach{Down: second.Up, Up: second.Down})}
}
