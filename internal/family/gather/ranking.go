package gather

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/stats"
	"github.com/agon/agon/internal/tournament"
)

// A ranking uses [stats.Effects] for at most so many entrants, and so many pairs of them over all settings.
const (
	maxDenseEntrants = 250
	maxDensePairs    = 2_500_000
)

// A teamRanking scores by own effects if all teams are mixed, and else by means.
type teamRanking struct {
	*teamTally
	played []int64 // by entrant
	tournament.FirstFaults
	seedGames tournament.SeedCounts
}

// NewRanking makes Format a [tournament.Format].
func (Format) NewRanking(metadata []byte) (tournament.Ranking, error) {
	f, err := parseTeamMetadata(metadata)
	if err != nil {
		return nil, err
	}
	entrants := len(f.Agents)
	allMixed := entrants > 1 && f.count(mixedTeams) == len(f.Settings)
	f.Worst = 0
	r := &teamRanking{newTeamTally(f), make([]int64, entrants), make(tournament.FirstFaults, len(f.Arguments)), tournament.NewSeedCounts(f.LaterSeeds)}
	for i := range r.tallies {
		v := &r.tallies[i]
		v.scoresOnly = true
		switch {
		case !allMixed:
			v.effects = nil
		case !f.SparseEffects && entrants*entrants*len(f.Settings) <= maxDensePairs:
			v.effects = stats.NewEffects(entrants)
		default:
			v.effects = stats.NewSparseEffects(entrants)
		}
	}
	return r, nil
}

func (r *teamRanking) Add(lane int, repeat int64, record []byte) error {
	g, err := r.parse(lane, repeat, record)
	if err != nil {
		return err
	}
	r.seat(r.played, g.lane, g.Team)
	if g.Fault != nil {
		r.Note(g.culprit(r.team(g.lane, &g.teamGame)), tournament.PlacedFault{Error: g.Fault, Lane: lane, Seat: g.Culprit - 1, Repeat: repeat})
	}
	if r.seedGames != nil {
		r.seedGames.Count(r.seedNumber(repeat, g.Seed))
	}
	r.add(g)
	return nil
}

// seat counts a game for each entrant in it. The team is that of a mixed lane.
func (r *teamRanking) seat(games []int64, l teamLane, team []int) {
	if l.entrant != everyone {
		games[l.entrant]++
		return
	}
	for _, s := range r.share(team) {
		games[s.Member]++
	}
}

// scheduled counts each entrant's games.
func (r *teamRanking) scheduled() []int64 {
	games := make([]int64, len(r.Agents))
	for _, l := range r.lanes {
		if l.entrant != everyone {
			games[l.entrant] += int64(r.Games)
			continue
		}
		d := r.newDealer(l)
		for game := range r.Games {
			r.seat(games, l, d.team(game))
		}
	}
	return games
}

func (r *teamRanking) Seats(lane, entrant int) bool {
	return r.lanes[lane].entrant == entrant || r.lanes[lane].entrant == everyone
}

func (r *teamRanking) Standings() tournament.Standings {
	top := scope{overall: len(r.tallies) > 1}
	for i := range r.tallies {
		top.results = append(top.results, r.result(i))
	}
	rows := make([]playerStanding, len(r.Agents))
	for entrant := range rows {
		rows[entrant] = top.score(entrant)
	}
	byEffect := slices.ContainsFunc(rows, func(p playerStanding) bool { return p.Effect != nil })
	all := tournament.Standings{Measure: turnsMeasure, SeedGames: r.seedGames}
	if byEffect {
		all.Measure = effectMeasure
	}
	if top.overall {
		all.Measure += ", in multiples of the all-knowing bound"
	}
	for entrant, games := range r.scheduled() {
		p := &rows[entrant]
		s := tournament.Standing{Name: r.Agents[entrant], Score: p.rounded, CI95: p.CI95, Games: r.played[entrant], Missed: games - r.played[entrant], FaultRecord: p.FaultRecord}
		if byEffect {
			s.Score, s.CI95 = p.Effect, p.EffectCI
		}
		all.Entrants = append(all.Entrants, s)
	}
	all.Notes = r.notes(byEffect, slices.ContainsFunc(all.Entrants, func(s tournament.Standing) bool { return s.Score == nil }))
	return all
}

func (r *teamRanking) notes(byEffect, unscored bool) (notes []string) {
	say := func(applies bool, note string) {
		if applies {
			notes = append(notes, note)
		}
	}
	say(byEffect, "An effect is what a team's score changes by when a seat goes to this player, and not to the average entrant.")
	say(r.tallies[0].effects != nil && !byEffect, "The games so far do not tell the entrants' own effects apart, so these are their teams' scores; play more games.")
	say(byEffect && unscored, fmt.Sprintf("A player has no score with under %d games in a setting; play more games.", stats.LeastGames))
	say(!byEffect && unscored, "A player has no score if no game counted for it in some setting.")
	say(r.teammateFaults > 0, fmt.Sprintf("A teammate of the house faulted in %s, which the scores leave out.", report.Count(r.teammateFaults, "game")))
	return notes
}

func (r *teamRanking) Parts(entrant int) (parts []tournament.Part) {
	for i := range r.tallies {
		v := &r.tallies[i]
		if games := v.entrants[entrant].turns.Len(); games > 0 {
			name := fmt.Sprintf("%d on %d x %d", v.N, v.L, v.W)
			if r.count(v.Teams) < len(r.Settings) {
				name += ", " + v.Teams
			}
			mean := new(big.Rat).SetFrac(v.entrants[entrant].turns.Sum(), big.NewInt(games))
			parts = append(parts, tournament.Part{Name: name, Mean: num.Float(mean), Games: games})
		}
	}
	return parts
}
