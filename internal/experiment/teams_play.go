package experiment

import (
	"context"
	"slices"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/protocol"
)

// An arena keeps a board's memory for the next games on the same board.
type arena struct {
	board gather.Board
	game  *gather.Game
}

func (a *arena) use(b gather.Board) (err error) {
	if a.game == nil || a.board != b {
		a.board = b
		a.game, err = gather.NewGame(b)
	}
	return err
}

func (s *season) Play(ctx context.Context, b Batch, done func(Outcome) error) error {
	var a arena
	for block, end := b, b.First+b.Count; block.First < end; block.First += block.Count {
		block.Count = min(end-block.First, batchGames-block.First%batchGames)
		err := s.playBlock(ctx, &a, nil, block, func(repeat int64, g teamGame) error {
			return done(Outcome{Repeat: repeat, Record: g, Files: g.files})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// A teamBlock is games of one lane that may share processes.
type teamBlock struct {
	*season
	lane    teamLane
	venue   venue
	players []*player
	game    *gather.Game
	batch   *protocol.Batch
	// conduct is nil if nobody is ever retired.
	conduct *conduct
	keep    []string
}

func (s *season) playBlock(ctx context.Context, a *arena, c *conduct, b Batch, done func(repeat int64, g teamGame) error) error {
	lane := s.lanes[b.Lane]
	k := &teamBlock{season: s, lane: lane, venue: s.Venues[lane.venue], conduct: c, keep: b.Keep}
	host, err := s.openHost(ctx)
	if err != nil {
		return err
	}
	if k.players, err = s.ready(ctx, lane); err != nil {
		return err
	}
	if err := a.use(k.venue.board()); err != nil {
		return err
	}
	k.game = a.game
	if err := host.try(ctx, s.programs(s.seated(b))); err != nil {
		return err
	}
	if k.batch, err = host.Open(ctx, protocol.Gather, s.processes(lane)); err != nil {
		return err
	}
	defer k.batch.Close()
	dealer, seeds := dealer{seed: s.Seed, entrants: len(s.Agents), seats: k.venue.N}, gameSeeds(s.LaterSeeds.current(s.Seed))
	return playRepeats(b, k.batch, s.programs(s.cast(lane)), func(repeat int64) (teamGame, error) {
		g := teamGame{Seed: seeds.Plus(uint64(repeat))}
		if lane.entrant == everyone {
			g.Team = dealer.team(int(repeat))
		}
		err := k.play(ctx, &g)
		return g, err
	}, done)
}

// seated returns the players that a batch may need started, some perhaps more than once.
func (s *season) seated(b Batch) (players []int) {
	lane := s.lanes[b.Lane]
	if lane.entrant != everyone || s.Outside == nil {
		return s.cast(lane)
	}
	dealer := dealer{seed: s.Seed, entrants: len(s.Agents), seats: s.Venues[lane.venue].N}
	for repeat := b.First - b.First%ProcessGames; repeat < b.First+b.Count; repeat++ {
		players = append(players, dealer.team(int(repeat))...)
	}
	return players
}

// play completes the record of a game that has its seed, and its team if that is mixed.
func (k *teamBlock) play(ctx context.Context, g *teamGame) error {
	board := k.venue.board()
	setup := gather.Setup{Seed: g.Seed, Starts: board.Starts(g.Seed), MaxTurns: k.venue.MaxTurns}
	g.Bound = board.Bound(setup.Starts)
	if k.conduct != nil {
		k.substitute(g)
	}
	if g.unplayed {
		return nil
	}
	team := k.team(k.lane, g)
	var kept *keeper
	if len(k.keep) > 0 {
		kept = newKeeper(k.keep, board, setup, k.names(team))
		setup.Observer = kept.observe
	}
	result, err := playTeam(ctx, k.batch, k.game, board.N, pick(k.players, team), setup)
	if err != nil {
		return err
	}
	g.Turns, g.Finished, g.Fault, g.Culprit = result.Turns, result.Finished, result.Fault, result.Culprit
	if kept != nil {
		if g.files, err = kept.files(result); err != nil {
			return err
		}
	}
	if g.Fault != nil && k.conduct != nil && g.culprit(team) < len(k.Agents) {
		k.conduct.faulted(g.culprit(team), &incident{Error: g.Fault}) // the tally keeps the first incident
	}
	return nil
}

// substitute lets retired entrants forfeit. In mixed teams it deals their seats
// to others, so that the rest still have a game.
func (k *teamBlock) substitute(g *teamGame) {
	if k.lane.entrant != everyone {
		if g.unplayed = k.conduct.retired(k.lane.entrant); g.unplayed {
			g.forfeits = []int{k.lane.entrant}
		}
		return
	}
	if !slices.ContainsFunc(g.Team, k.conduct.retired) {
		return
	}
	active, stream := slices.DeleteFunc(k.cast(k.lane), k.conduct.retired), g.Seed.Derive("substitutes").Stream()
	g.unplayed = len(active) == 0
	for seat, entrant := range g.Team {
		if !k.conduct.retired(entrant) {
			continue
		}
		g.forfeits = append(g.forfeits, entrant)
		if !g.unplayed {
			g.Team[seat] = active[stream.IntN(len(active))]
		}
	}
}
