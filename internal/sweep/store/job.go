package store

import (
	"context"
	"database/sql"
)

// A Job is a finished job, or one that failed.
type Job struct {
	Lane, Repeat int64
	// Record is JSON, or nil if the job failed.
	Record  []byte
	Files   map[string][]byte
	Failure string
}

// Size is about how many bytes the job takes.
func (j Job) Size() int {
	size := 100 + len(j.Record)
	for _, data := range j.Files {
		size += len(data)
	}
	return size
}

// AddJobs stores jobs, all or none, and returns how many were new. A job that is there already stays as it is.
func (db *DB) AddJobs(run int64, jobs []Job) (added int64, err error) {
	err = db.write(func(w *writer) {
		checkpoints := w.number("SELECT EXISTS (SELECT 1 FROM checkpoint)") > 0
		for _, j := range jobs {
			if j.Record == nil {
				w.exec("REPLACE INTO failure VALUES (?, ?, ?)", j.Lane, j.Repeat, j.Failure)
				continue
			}
			if w.exec("INSERT OR IGNORE INTO job VALUES (?, ?, ?, ?)", j.Lane, j.Repeat, run, string(j.Record)) == 0 {
				continue
			}
			added++
			for name, data := range j.Files {
				w.exec("INSERT INTO kept VALUES (?, ?, ?, ?)", j.Lane, j.Repeat, name, w.blob(data))
			}
			if checkpoints {
				w.exec("DELETE FROM checkpoint WHERE lane = ? AND repeat = ?", j.Lane, j.Repeat)
			}
		}
	})
	return added, err
}

// A LaneProgress is how far a lane of the experiment has got.
type LaneProgress struct {
	Lane int64
	Key  []byte
	// Point and Position find the lane in the point that repeats it most.
	Point, Repeats int64
	Position       int
	// Done counts its finished jobs, all of which are below End.
	Done, End int64
}

// Progress calls f once for each lane of the experiment, in order of point and position.
func (db *DB) Progress(ctx context.Context, f func(LaneProgress) error) error {
	var s LaneProgress
	into := []any{&s.Lane, &s.Key, &s.Point, &s.Position, &s.Repeats, &s.Done, &s.End}
	return db.each(ctx, `
		SELECT l.lane, key, point, position, repeats,
			(SELECT count(*) FROM job WHERE lane = l.lane AND repeat < repeats),
			(SELECT coalesce(max(repeat) + 1, 0) FROM job WHERE lane = l.lane AND repeat < repeats)
		FROM (SELECT lane, point, position, max(repeats) AS repeats FROM point_lane JOIN point ON id = point GROUP BY lane) AS l
		JOIN lane ON id = l.lane ORDER BY point, position`,
		nil, into, func() error { return f(s) })
}

// Done returns in order a lane's finished repeats from first up to end.
func (db *DB) Done(ctx context.Context, lane, first, end int64) ([]int64, error) {
	var repeat int64
	return queryList(ctx, db, &repeat, []any{&repeat},
		"SELECT repeat FROM job WHERE lane = ? AND repeat >= ? AND repeat < ? ORDER BY repeat", lane, first, end)
}

// CountSetAside counts the jobs whose lanes are not the experiment's.
func (db *DB) CountSetAside(ctx context.Context) (int64, error) {
	return queryValue[int64](ctx, db, "SELECT count(*) FROM job WHERE lane IN (SELECT id FROM lane EXCEPT SELECT lane FROM point_lane)")
}

// Records calls f for each of a point's jobs, by repeat and then by the lane's position. f must not keep the record.
func (db *DB) Records(ctx context.Context, p Point, f func(position int, repeat int64, record []byte) error) error {
	if len(p.Lanes) == 1 {
		return db.RecordsByLane(ctx, p, f)
	}
	var position int
	var repeat int64
	var record sql.RawBytes
	// A slice of the repeats at a time, so that SQLite sorts in memory.
	slice := max(1, 20_000/int64(max(1, len(p.Lanes))))
	for first := int64(0); first < p.Repeats; first += slice {
		found := false
		err := db.each(ctx, "SELECT position, repeat, record FROM point_lane JOIN job USING (lane) WHERE point = ? AND repeat >= ? AND repeat < ? ORDER BY repeat, position",
			[]any{p.ID, first, min(first+slice, p.Repeats)}, []any{&position, &repeat, &record}, func() error {
				found = true
				return f(position, repeat, record)
			})
		if err == nil && !found {
			found, err = queryValue[bool](ctx, db, "SELECT 1 FROM point_lane JOIN job USING (lane) WHERE point = ? AND repeat >= ? LIMIT 1", p.ID, first)
		}
		if err != nil || !found {
			return err
		}
	}
	return nil
}

// RecordsByLane is [DB.Records] by the lane's position and then by repeat, which needs no sorting, and none of the point's lanes.
func (db *DB) RecordsByLane(ctx context.Context, p Point, f func(position int, repeat int64, record []byte) error) error {
	var position, repeat int64
	var record sql.RawBytes
	return db.each(ctx, "SELECT position, repeat, record FROM point_lane JOIN job USING (lane) WHERE point = ? AND repeat < ? ORDER BY position, repeat",
		[]any{p.ID, p.Repeats}, []any{&position, &repeat, &record}, func() error { return f(int(position), repeat, record) })
}

// A Kept is a file that a job kept.
type Kept struct {
	Repeat     int64
	Name, Hash string
}

// Kept lists the files of a lane's first repeats.
func (db *DB) Kept(ctx context.Context, lane, repeats int64) ([]Kept, error) {
	var k Kept
	return queryList(ctx, db, &k, []any{&k.Repeat, &k.Name, &k.Hash},
		"SELECT repeat, name, hash FROM kept WHERE lane = ? AND repeat < ? ORDER BY repeat, name", lane, repeats)
}

// A Failure is a job that could not be played. Its sweep and labels are JSON.
type Failure struct {
	Sweep, Labels string
	Repeat        int64
	Message       string
}

// Failures lists the jobs that failed in the last run.
func (db *DB) Failures(ctx context.Context) ([]Failure, error) {
	var f Failure
	return queryList(ctx, db, &f, []any{&f.Sweep, &f.Labels, &f.Repeat, &f.Message}, `
		SELECT sweep, labels, repeat, message FROM failure JOIN point_lane USING (lane) JOIN point ON point.id = point JOIN lane ON lane.id = lane
		WHERE repeat < repeats AND NOT EXISTS (SELECT 1 FROM job WHERE job.lane = failure.lane AND job.repeat = failure.repeat)
		ORDER BY point, position, repeat`)
}

// CountDone counts the finished jobs among the first repeats of the lane with a key.
func (db *DB) CountDone(ctx context.Context, key []byte, repeats int64) (int64, error) {
	return queryValue[int64](ctx, db, "SELECT count(*) FROM lane JOIN job ON lane = id WHERE key = ? AND repeat < ?", key, repeats)
}

// CountKept counts the files that the experiment's jobs kept.
func (db *DB) CountKept(ctx context.Context) (int64, error) {
	return queryValue[int64](ctx, db, "SELECT count(*) FROM point_lane JOIN kept USING (lane) JOIN point ON id = point WHERE repeat < repeats")
}
