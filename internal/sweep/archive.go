package sweep

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep/store"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/internal/tournament/moves"
)

// An Archive finds one entrant's games in a tournament of one point, as it stood when it was opened.
// Unlike [Results] it reads nobody else's. One goroutine may use it.
type Archive struct {
	db     *store.DB
	inputs map[string]inputRef
	point  store.Point
	log    tournament.GameLog
}

// OpenArchive returns nil if the database holds no experiment yet. Otherwise the caller must call Close.
func OpenArchive(ctx context.Context, path string) (a *Archive, err error) {
	db, err := store.Read(ctx, path)
	if err != nil {
		return nil, err
	}
	defer func() {
		if a == nil {
			db.Close()
		}
	}()
	e, err := db.Experiment(ctx)
	if e == nil || err != nil {
		return nil, err
	}
	cmd, known := findCommand(e.Family, e.Command)
	if !known {
		return nil, db.Damaged(errors.New("its command is unknown"))
	}
	p, err := db.Point(ctx, 0)
	if err != nil {
		return nil, err
	}
	log, err := gameLogOf(ctx, db, cmd, p)
	if err != nil {
		return nil, err
	}
	var inputs map[string]inputRef
	if err := json.Unmarshal([]byte(e.Inputs), &inputs); err != nil {
		return nil, db.Damaged(err)
	}
	return &Archive{db: db, inputs: inputs, point: p, log: log}, nil
}

// Close lets go of the database.
func (a *Archive) Close() error { return a.db.Close() }

// A Game is one stored game.
type Game struct {
	// ID comes from its lane's labels and its repeat, so it outlasts changes to other lanes, and tells nothing of the seed.
	ID    string
	Seats []tournament.Seat

	position int
	job      store.JobWithFile
}

// idPrefix starts the ID of each of a lane's games.
func (a *Archive) idPrefix(position int) string {
	labels, _ := report.Marshal(a.log.Labels(position)) // of names and numbers
	sum := sha256.Sum256(labels)
	return fmt.Sprintf("%x-", sum[:8])
}

// Games returns up to count of an entrant's games after skipping some, and how many there are.
// With faults, they are only those in which it faulted.
func (a *Archive) Games(ctx context.Context, entrant string, faults bool, skip, count int) (games []Game, total int, _ error) {
	faulted := func(s tournament.Seat) bool { return s.Name == entrant && s.Fault != nil }
	for position, repeats := range a.log.GamesOf(entrant) {
		err := a.db.LaneRecords(ctx, a.point, position, repeats, func(repeat int64, record []byte) (err error) {
			g := Game{position: position}
			wanted := total >= skip && len(games) < count
			if wanted || faults {
				if g.Seats, err = a.log.Seats(position, record); err != nil {
					return a.db.Damaged(err)
				}
			}
			if faults && !slices.ContainsFunc(g.Seats, faulted) {
				return nil
			}
			total++
			if wanted {
				g.ID = a.idPrefix(position) + report.Int(repeat)
				games = append(games, g)
			}
			return nil
		})
		if err != nil {
			return nil, 0, err
		}
	}
	return games, total, nil
}

// Game returns nil unless the ID is that of a stored game of the entrant's.
func (a *Archive) Game(ctx context.Context, entrant, id string) (*Game, error) {
	_, number, _ := strings.Cut(id, "-")
	repeat, err := strconv.ParseInt(number, 10, 64)
	if err != nil || repeat < 0 || repeat >= a.point.Repeats {
		return nil, nil
	}
	for position, repeats := range a.log.GamesOf(entrant) {
		if id != a.idPrefix(position)+report.Int(repeat) || repeats != nil && !slices.Contains(repeats, repeat) {
			continue
		}
		g := &Game{ID: id, position: position}
		l, err := a.db.Lane(ctx, a.point.ID, position)
		if err != nil {
			return nil, err
		}
		jobs, err := a.db.JobsWithFile(ctx, l.ID, repeat, repeat+1, moves.Name)
		if err != nil || len(jobs) == 0 {
			return nil, err
		}
		g.job = jobs[0]
		if g.Seats, err = a.log.Seats(position, g.job.Record); err != nil {
			return nil, a.db.Damaged(err)
		}
		return g, nil
	}
	return nil, nil
}

// Replay is as in [tournament.GameLog], for a game from [Archive.Game]. It gives the game's seats their whole faults.
func (a *Archive) Replay(ctx context.Context, g *Game, seat int, names []string) (moves report.Field, _ error) {
	stored, err := readGame(ctx, a.db, g.position, g.job)
	if err == nil {
		moves, err = a.log.Replay(ctx, stored, seat, names)
	}
	if err != nil {
		return moves, fmt.Errorf("the game %s cannot be shown: %w", g.ID, err)
	}
	for _, f := range stored.Moves.Faults {
		g.Seats[f.Seat].Fault = &f.Error
	}
	return moves, nil
}

// Paths returns those in the experiment's file that lead to a seat's entrant, or a copy of it. A built-in has none.
func (a *Archive) Paths(ctx context.Context, g *Game, seat int) (paths []string) {
	var entrants []string
	l, err := a.db.Lane(ctx, a.point.ID, g.position)
	if err != nil || json.Unmarshal([]byte(l.Entrants), &entrants) != nil || g.Seats[seat].Entrant >= len(entrants) {
		return nil
	}
	for path, p := range a.inputs {
		if p.Name == entrants[g.Seats[seat].Entrant] {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}
