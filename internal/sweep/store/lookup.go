package store

import (
	"context"
	"database/sql"
	"encoding/json"

	"github.com/agon/agon/internal/input"
)

// These find single points, lanes and jobs, in a time that does not depend on how many others there are.

// Point returns a point without its lanes.
func (db *DB) Point(ctx context.Context, id int64) (p Point, _ error) {
	err := db.queryRow(ctx, "a point", []any{&p.ID, &p.Sweep, &p.Repeats, &p.Metadata}, "SELECT id, sweep, repeats, facts FROM point WHERE id = ?", id)
	return p, err
}

// Lanes counts a point's lanes.
func (db *DB) Lanes(ctx context.Context, point int64) (int64, error) {
	return queryValue[int64](ctx, db, "SELECT coalesce(max(position) + 1, 0) FROM point_lane WHERE point = ?", point)
}

// Lane returns the lane at a position in a point.
func (db *DB) Lane(ctx context.Context, point int64, position int) (l Lane, _ error) {
	err := db.queryRow(ctx, "a lane", []any{&l.ID, &l.Key, &l.Settings, &l.Labels, &l.Entrants},
		"SELECT id, key, settings, labels, entrants FROM point_lane JOIN lane ON id = lane WHERE point = ? AND position = ?", point, position)
	return l, err
}

// LaneRecords calls f in order for a lane's finished jobs: those among some repeats, or all if that is nil.
// f must not keep the record.
func (db *DB) LaneRecords(ctx context.Context, p Point, position int, repeats []int64, f func(repeat int64, record []byte) error) error {
	var repeat int64
	var record sql.RawBytes
	query, args := "SELECT repeat, record FROM point_lane JOIN job USING (lane) WHERE point = ? AND position = ? AND repeat < ?", []any{p.ID, position, p.Repeats}
	if repeats != nil {
		list, _ := json.Marshal(repeats)
		query += " AND repeat IN (SELECT value FROM json_each(?))"
		args = append(args, string(list))
	}
	return db.each(ctx, query+" ORDER BY repeat", args, []any{&repeat, &record}, func() error { return f(repeat, record) })
}

// A JobWithFile is a finished job with the hash of one of its files, which is "" if it kept none of that name.
type JobWithFile struct {
	Repeat int64
	Record []byte
	Hash   string
}

// JobsWithFile returns in order a lane's finished jobs from first up to end.
func (db *DB) JobsWithFile(ctx context.Context, lane, first, end int64, name string) ([]JobWithFile, error) {
	var j JobWithFile
	return queryList(ctx, db, &j, []any{&j.Repeat, &j.Record, &j.Hash}, `
		SELECT job.repeat, record, coalesce(hash, '') FROM job LEFT JOIN kept ON kept.lane = job.lane AND kept.repeat = job.repeat AND name = ?
		WHERE job.lane = ? AND job.repeat >= ? AND job.repeat < ? ORDER BY job.repeat`, name, lane, first, end)
}

// InputFile returns the path and content of an input that is one file. Of a built-in that has changed, it is the last.
// The file must be text.
func (db *DB) InputFile(ctx context.Context, name string) (path string, data []byte, err error) {
	var hash string
	err = db.queryRow(ctx, "the input "+name, []any{&path, &hash}, "SELECT path, hash FROM input WHERE name = ? ORDER BY rowid DESC LIMIT 1", name)
	if err != nil {
		return "", nil, err
	}
	data, err = db.Blob(ctx, hash)
	return path, input.Migrate(data), err
}
