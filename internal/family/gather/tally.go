package gather

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"slices"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/stats"
	"github.com/agon/agon/internal/tournament"
)

// Effects are estimated for at most so many entrants, and so many pairs of them
// over all settings. That takes about a second a setting, and 200 MB in all.
const (
	maxEffects     = 200
	maxEffectPairs = 500_000
)

// A teamTally sums up a team tournament, in memory that does not grow with its
// games. The lanes may take turns game by game, or a block of games at a time.
type teamTally struct {
	teamMetadata
	lanes   []teamLane
	tallies []settingTally
	retired []bool // by entrant
	// suspects lists the entrants that may fail to gather without another kind of player.
	suspects []int
	// teammateFaults counts the games that an unranked teammate's fault left without a score.
	teammateFaults int64
	// playerTurns counts the moves in the games that no fault stopped.
	playerTurns float64
	// seats, by entrant, and shares are scratch.
	seats  []int
	shares []stats.Share
}

// A settingTally sums up the games in one setting.
type settingTally struct {
	teamSetting
	reference *big.Rat
	entrants  []entrantTally
	effects   effectsFit // of mixed teams, unless there are too many entrants
	pair      *pairTally // of just two entrants that play the same games
	// suspectGames counts those of mixed teams in which suspects held every seat.
	suspectGames int64
	// scoresOnly leaves out what a ranking does not need: the turns over the bound, and most of the histogram.
	scoresOnly bool
}

// An effectsFit is [stats.Effects] or [stats.SparseEffects].
type effectsFit interface {
	Observe(repeat int64, team []stats.Share, score int64)
	Lose(repeat int64, s stats.Share)
	Estimate(worst float64) []*stats.Jackknife
}

// An entrantTally sums up one entrant's games in one setting.
type entrantTally struct {
	turns, overBound stats.Series
	histogram        stats.Histogram
	unfinished       int64
	// alone counts the games of mixed teams in which it held every seat.
	alone int64
	tournament.FaultRecord
	firstFault int64 // the repeat of First
	worst      []playedGame
}

// A playedGame is a record with its place in the tournament.
type playedGame struct {
	teamGame
	lane   teamLane
	repeat int64
}

// Tally makes TeamTournament a [experiment.Planner].
func (*TeamTournament) Tally(metadata []byte) (experiment.Tally, error) {
	f, err := parseTeamMetadata(metadata)
	if err != nil {
		return nil, err
	}
	return newTeamTally(f), nil
}

func newTeamTally(f teamMetadata) *teamTally {
	entrants := len(f.Agents)
	t := &teamTally{teamMetadata: f, lanes: f.listLanes(), retired: make([]bool, entrants), seats: make([]int, entrants)}
	t.suspects = f.listSuspects()
	fits := entrants > 1 && entrants <= maxEffects && entrants*entrants*f.count(mixedTeams) <= maxEffectPairs
	references := map[gather.Board]*big.Rat{}
	for _, v := range f.Settings {
		if references[v.board()] == nil {
			references[v.board()] = v.reference()
		}
		vt := settingTally{teamSetting: v, reference: references[v.board()], entrants: make([]entrantTally, entrants)}
		if v.Teams == mixedTeams && fits {
			vt.effects = stats.NewEffects(entrants)
		}
		if v.Teams != mixedTeams && entrants == 2 {
			vt.pair = &pairTally{}
		}
		t.tallies = append(t.tallies, vt)
	}
	return t
}

// count returns how many settings have these teams.
func (m *teamMetadata) count(teams string) (n int) {
	for _, v := range m.Settings {
		if v.Teams == teams {
			n++
		}
	}
	return n
}

func (t *teamTally) Add(lane int, repeat int64, record []byte) error {
	g, err := t.parse(lane, repeat, record)
	if err == nil {
		t.add(g)
	}
	return err
}

func (t *teamTally) parse(lane int, repeat int64, record []byte) (*playedGame, error) {
	var g teamGame
	if lane < 0 || lane >= len(t.lanes) || repeat < 0 || json.Unmarshal(record, &g) != nil || !g.fits(t.Settings[t.lanes[lane].setting], len(t.Agents)) {
		return nil, fmt.Errorf("the stored record of a game of gather is damaged: %s", input.Quote(string(record)))
	}
	return &playedGame{g, t.lanes[lane], repeat}, nil
}

func (t *teamTally) add(p *playedGame) {
	v := &t.tallies[p.lane.setting]
	for _, share := range t.share(p.forfeits) {
		v.entrants[share.Member].Forfeits++
		v.lose(share, p)
	}
	if !p.Fault.Forfeits() {
		t.playerTurns += float64(p.Turns) * float64(v.N)
	}
	if p.Fault != nil {
		t.addFault(v, p)
	}
	switch {
	case p.unplayed, p.Fault.Forfeits():
	case v.Teams == mixedTeams:
		shares := t.share(p.Team)
		for _, share := range shares {
			v.score(share.Member, p, p.Turns, p.Finished)
			v.entrants[share.Member].remember(p, t.Worst)
		}
		t.countRiskyTeam(v, shares)
		if v.effects != nil {
			v.effects.Observe(p.repeat, shares, int64(p.Turns))
		}
	default:
		v.score(p.lane.entrant, p, p.Turns, p.Finished)
		v.entrants[p.lane.entrant].remember(p, t.Worst)
	}
}

func (t *teamTally) addFault(v *settingTally, p *playedGame) {
	team := t.team(p.lane, &p.teamGame)
	culprit := p.culprit(team)
	if culprit >= len(t.Agents) {
		if p.Fault.Forfeits() {
			t.teammateFaults++
		}
		return
	}
	e := &v.entrants[culprit]
	e.Faults++
	if e.First == nil {
		e.First, e.firstFault = &tournament.Incident{Error: p.Fault, Entrants: t.names(team), Seed: p.Seed}, p.repeat
	}
	if p.Fault.AtEnd {
		return
	}
	v.lose(t.share(slices.DeleteFunc(slices.Clone(team), func(player int) bool { return player != culprit }))[0], p)
	e.remember(p, t.Worst)
}

// share counts each entrant's seats. The result lasts until the next call.
func (t *teamTally) share(seats []int) []stats.Share {
	t.shares = t.shares[:0]
	for _, entrant := range seats {
		t.seats[entrant]++
		if t.seats[entrant] == 1 {
			t.shares = append(t.shares, stats.Share{Member: entrant})
		}
	}
	for i, s := range t.shares {
		t.shares[i].Seats, t.seats[s.Member] = t.seats[s.Member], 0
	}
	return t.shares
}

// lose scores the cap for an entrant that faulted or forfeited.
func (v *settingTally) lose(s stats.Share, p *playedGame) {
	v.score(s.Member, p, v.MaxTurns, false)
	if v.effects != nil {
		v.effects.Lose(p.repeat, s)
	}
}

func (v *settingTally) score(entrant int, p *playedGame, turns int, finished bool) {
	e := &v.entrants[entrant]
	if e.histogram == nil {
		e.histogram = stats.Histogram{}
	}
	e.histogram[float64(turns)]++
	e.turns.Observe(p.repeat, int64(turns))
	if !finished {
		e.unfinished++
	}
	if !v.scoresOnly {
		e.overBound.Observe(p.repeat, int64(turns-p.Bound))
	} else if len(e.histogram) > enoughScores {
		// A risk asks only for the longest game, and whether there are enough scores.
		lowest := float64(turns)
		for score := range e.histogram {
			lowest = min(lowest, score)
		}
		delete(e.histogram, lowest)
	}
	if v.pair != nil {
		v.pair.add(entrant, p.repeat, turns)
	}
}

// remember keeps a game if it is among the worst.
func (e *entrantTally) remember(p *playedGame, most int) {
	place := len(e.worst)
	for place > 0 && cmp.Or(cmp.Compare(e.worst[place-1].Turns, p.Turns), tieBreak(p, &e.worst[place-1])) < 0 {
		place--
	}
	if place < most {
		e.worst = slices.Insert(e.worst[:min(len(e.worst), most-1)], place, *p)
	}
}

// tieBreak orders games that scored as badly: faults first, and then the earliest.
func tieBreak(a, b *playedGame) int {
	return cmp.Or(cmp.Compare(min(b.Culprit, 1), min(a.Culprit, 1)), cmp.Compare(a.repeat, b.repeat))
}
