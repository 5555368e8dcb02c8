package experiment

import (
	"context"
	"slices"
	"strconv"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/remote"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/stats"
	"github.com/agon/agon/random"
)

const (
	singleTeams = "single"
	mixedTeams  = "mixed"
	// spareProcesses is how many a job of mixed teams keeps for later games.
	spareProcesses = 8
)

// A TeamTournament is a tournament of gather. With no players named, all in the catalogue enter.
type TeamTournament struct {
	Gather
	Games       int
	Teams       string
	RetireAfter int
}

// NewTeamTournament returns a tournament with the default settings.
func NewTeamTournament() *TeamTournament {
	return &TeamTournament{Gather: defaultGather(), Games: 200, Teams: singleTeams, RetireAfter: defaultRetireAfter}
}

// Settings makes TeamTournament an [Experiment].
func (t *TeamTournament) Settings() []*setting.Setting {
	return append(t.settings(
		setting.Int(&t.Games, "games", 1, maxRepeats, "games for each entrant in single teams, or in all in mixed teams"),
		setting.Choice(&t.Teams, "teams", []string{singleTeams, mixedTeams}, "whether a team is all one entrant's, or dealt at random"),
	), t.Outside.FreshSetting(), retireAfterSetting(&t.RetireAfter))
}

// A season is a team tournament in progress.
type season struct {
	*TeamTournament
	players    []*player
	names      []string
	results    []teamResults // by entrant
	discipline *discipline
	host       *remote.Host
	gameSeeds  random.Seed
	// lanes is the number of entrants in single teams, which each play every game, and else 1.
	lanes int64
}

type teamResults struct {
	turns      stats.Sample
	unfinished int64
}

// Run plays the tournament.
func (t *TeamTournament) Run(ctx context.Context, rt Runtime) (_ report.Report, err error) {
	if len(t.Players) == 0 {
		t.Players = rt.Catalog.Players.Names()
	}
	if t.Players, err = entrants(t.Players); err != nil {
		return nil, err
	}
	s := &season{TeamTournament: t, gameSeeds: t.Seed.Derive("game"), lanes: 1}
	if s.players, err = t.enter(ctx, rt); err != nil {
		return nil, err
	}
	for _, p := range s.players {
		s.names = append(s.names, p.name)
	}
	s.names = distinguish(rt.Monitor, s.names, t.Players, rt.Catalog.Players.Has)
	if t.Teams == singleTeams {
		s.lanes = int64(len(s.players))
	}
	processes := 0
	for entrant := range int(s.lanes) {
		processes = max(processes, min(t.Board.N, s.processes(entrant)))
	}
	if s.host, err = openTournament(ctx, &rt, t.Outside, remote.Gather, deal(s.players, len(s.players)), processes); err != nil {
		return nil, err
	}
	s.results, s.discipline = make([]teamResults, len(s.players)), newDiscipline(len(s.players), t.RetireAfter)
	rt.Monitor.Begin(s.lanes*int64(t.Games), "games")
	simulated := 0.0
	err = runJobs(ctx, rt, s.discipline, s.lanes*int64((t.Games+batchGames-1)/batchGames), s.play,
		func(j *seasonJob) *conduct { return &j.conduct },
		func(_ int64, j *seasonJob) {
			for entrant, r := range j.results {
				s.results[entrant].turns.Merge(&r.turns)
				s.results[entrant].unfinished += r.unfinished
			}
			simulated += float64(j.turns) * float64(t.Board.N)
		})
	if err != nil {
		return nil, err
	}
	rt.Monitor.End(simulated, "player-turns")
	return s.standings(), nil
}

// processes returns the most that could be of use to an entrant's job in single teams, or to any job in mixed teams.
func (s *season) processes(entrant int) int {
	each := func(p *player) int {
		if p.program == nil {
			return 0
		}
		return s.Outside.Processes(deal([]*player{p}, s.Board.N))
	}
	if s.Teams == singleTeams {
		return each(s.players[entrant])
	}
	all := 0
	for _, p := range s.players {
		all += each(p)
	}
	return min(all, s.Board.N+spareProcesses)
}

// A seasonJob is one block of games. In single teams, all entrants play a block before any plays the next.
type seasonJob struct {
	*season
	results map[int]*teamResults
	conduct conduct
	batch   *remote.Batch
	turns   int64
}

func (s *season) play(ctx context.Context, job int64, board **gather.Game, progress Monitor) (j *seasonJob, err error) {
	if *board == nil {
		if *board, err = gather.NewGame(s.Board); err != nil {
			return nil, err
		}
	}
	j = &seasonJob{season: s, results: map[int]*teamResults{}, conduct: conduct{discipline: s.discipline}}
	dealer := dealer{seed: s.Seed, entrants: len(s.players), seats: s.Board.N}
	seats := []int{int(job % s.lanes)}
	if j.batch, err = s.host.Open(ctx, remote.Gather, s.processes(seats[0])); err != nil {
		return nil, err
	}
	defer j.batch.Close()
	first := int(job/s.lanes) * batchGames
	for number := first; number < min(first+batchGames, s.Games); number++ {
		if s.Teams == mixedTeams {
			seats = dealer.team(number)
		}
		if err := j.playGame(ctx, *board, seats, s.gameSeeds.Plus(uint64(number))); err != nil {
			return nil, err
		}
		progress.Advance(1)
	}
	return j, nil
}

// present returns each entrant in some seats once.
func present(seats []int) []int {
	if len(seats) == 1 {
		return seats
	}
	return slices.Compact(slices.Sorted(slices.Values(seats)))
}

// substitute lets retired entrants forfeit. In mixed teams it deals their seats
// to others, so that the rest still have a game. It returns nil if there is none.
func (j *seasonJob) substitute(seats []int, seed random.Seed) []int {
	forfeited := false
	for _, entrant := range present(seats) {
		if j.conduct.forfeits(entrant) {
			j.score(entrant, gather.Result{Turns: j.MaxTurns})
			forfeited = true
		}
	}
	if !forfeited {
		return seats
	}
	var active []int
	for entrant := range j.players {
		if j.Teams == mixedTeams && !j.conduct.retired(entrant) {
			active = append(active, entrant)
		}
	}
	if active == nil {
		return nil
	}
	seats, stream := slices.Clone(seats), seed.Derive("substitutes").Stream()
	for i, entrant := range seats {
		if j.conduct.retired(entrant) {
			seats[i] = active[stream.IntN(len(active))]
		}
	}
	return seats
}

func (j *seasonJob) playGame(ctx context.Context, board *gather.Game, seats []int, seed random.Seed) error {
	if seats = j.substitute(seats, seed); seats == nil {
		return nil
	}
	team := make([]*player, len(seats))
	for i, entrant := range seats {
		team[i] = j.players[entrant]
	}
	result, err := playTeam(ctx, j.batch, board, j.Board.N, team, gather.Setup{Seed: seed, MaxTurns: j.MaxTurns})
	if err != nil {
		return err
	}
	if result.Fault != nil {
		culprit, names := seats[(result.Culprit-1)%len(seats)], make([]string, len(seats))
		for seat, entrant := range seats {
			names[seat] = j.names[entrant]
		}
		j.conduct.faulted(culprit, &incident{result.Fault, names, seed})
		j.score(culprit, result)
		return nil
	}
	j.turns += int64(result.Turns)
	for _, entrant := range present(seats) {
		j.score(entrant, result)
	}
	return nil
}

func (j *seasonJob) score(entrant int, result gather.Result) {
	r := j.results[entrant]
	if r == nil {
		r = &teamResults{}
		j.results[entrant] = r
	}
	if r.turns.Add(int64(result.Turns)); !result.Finished {
		r.unfinished++
	}
}

// A dealer fills the seats of mixed teams from shuffled decks. A deck holds a
// whole team of each entrant, so after each deck all have had as many seats,
// and any team is possible.
type dealer struct {
	seed            random.Seed
	entrants, seats int
	number          int // of the deck in hand
	deck            []int
}

func (d *dealer) team(game int) []int {
	if number := game / d.entrants; d.deck == nil || number != d.number {
		d.number, d.deck = number, d.deck[:0]
		for card := range d.entrants * d.seats {
			d.deck = append(d.deck, card%d.entrants)
		}
		d.seed.Derive("deck", strconv.Itoa(number)).Stream().Shuffle(len(d.deck), func(i, j int) { d.deck[i], d.deck[j] = d.deck[j], d.deck[i] })
	}
	return d.deck[game%d.entrants*d.seats:][:d.seats]
}
