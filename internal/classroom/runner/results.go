package runner

import (
	"context"
	"path/filepath"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/sweep/store"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/internal/tournament/moves"
)

// A results value is a tournament's database as it stood when it was opened, with its records summed up.
type results struct {
	tournament.Ranking
	db    *store.DB
	point store.Point
	lanes int64
	// done counts the records.
	done int64
}

// withResults reads the database in a folder, also while it is being played.
func withResults(ctx context.Context, folder string, format tournament.Format, use func(*results) error) error {
	db, err := store.Read(ctx, filepath.Join(folder, databaseFile))
	if err != nil {
		return err
	}
	defer db.Close()
	res := &results{db: db}
	if res.point, err = db.Point(ctx, 0); err != nil {
		return err
	}
	if res.lanes, err = db.Lanes(ctx, res.point.ID); err != nil {
		return err
	}
	if res.Ranking, err = format.NewRanking([]byte(res.point.Metadata)); err != nil {
		return db.Damaged(err)
	}
	err = db.RecordsByLane(ctx, res.point, func(lane int, repeat int64, record []byte) error {
		if err := res.Add(lane, repeat, record); err != nil {
			return db.Damaged(err)
		}
		res.done++
		return nil
	})
	if err != nil {
		return err
	}
	return use(res)
}

func (res *results) games() int64 { return res.point.Repeats * res.lanes }

// failure returns the first of the jobs that the host could not play, or nil.
func (res *results) failure(ctx context.Context) error {
	failures, err := res.db.Failures(ctx)
	if err != nil || len(failures) == 0 {
		return err
	}
	return hostFailure(failures[0].Message)
}

// faultWithLog returns a fault with its log, which only the game's moves have.
func (res *results) faultWithLog(ctx context.Context, f *tournament.PlacedFault) (*fault.Error, error) {
	lane, err := res.db.Lane(ctx, res.point.ID, f.Lane)
	if err != nil {
		return nil, err
	}
	kept, err := res.db.Kept(ctx, lane.ID, f.Repeat+1)
	if err != nil {
		return nil, err
	}
	for _, k := range kept {
		if k.Repeat != f.Repeat || k.Name != moves.Name {
			continue
		}
		data, err := res.db.Blob(ctx, k.Hash)
		if err != nil {
			return nil, err
		}
		file, err := moves.Parse(data)
		if err != nil {
			return nil, res.db.Damaged(err)
		}
		if found := file.Fault(f.Seat); found != nil {
			return &found.Error, nil
		}
	}
	return f.Error, nil
}
