package store

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"path/filepath"
	"time"
)

// An Experiment describes the experiment file that a database was last asked to run.
type Experiment struct {
	Title, File, Source   string
	Family, Command, Seed string
	// Axes lists the swept settings and their values, and Inputs what the file's paths lead to, as JSON.
	Axes, Inputs string
	// Digest is the same for two databases only if they have the same points and lanes.
	Digest string
	// Shards is 0 unless the database is one shard.
	Shard, Shards int
}

// A Point is one combination of the swept settings. Its text is JSON.
type Point struct {
	// ID counts from 0, with the last axis changing fastest.
	ID              int64
	Sweep, Metadata string
	Repeats         int64
	Lanes           []Lane
}

// A Lane is a series of jobs. Its text is JSON.
type Lane struct {
	// ID is given by the database.
	ID                         int64
	Key                        []byte
	Settings, Labels, Entrants string
}

// Experiment returns nil if none has been stored yet.
func (db *DB) Experiment(ctx context.Context) (found *Experiment, err error) {
	var e Experiment
	err = db.each(ctx, "SELECT title, file, source, family, command, seed, axes, inputs, digest, shard, shards FROM experiment", nil,
		[]any{&e.Title, &e.File, &e.Source, &e.Family, &e.Command, &e.Seed, &e.Axes, &e.Inputs, &e.Digest, &e.Shard, &e.Shards},
		func() error { found = &e; return nil })
	return found, err
}

// SetExperiment replaces the experiment. If its digest is new, it asks for the
// points, and replaces those too. The jobs of other lanes stay.
func (db *DB) SetExperiment(e Experiment, points func(add func(Point) error) error) error {
	return db.write(func(w *writer) {
		same := w.number("SELECT count(*) FROM experiment WHERE digest = ?", e.Digest) > 0
		w.exec("REPLACE INTO experiment VALUES (1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", e.Title, e.File, e.Source, e.Family, e.Command, e.Seed, e.Axes, e.Inputs, e.Digest, e.Shard, e.Shards)
		if same {
			return
		}
		w.exec("DELETE FROM point_lane")
		w.exec("DELETE FROM point")
		next := w.number("SELECT coalesce(max(id), 0) + 1 FROM lane")
		err := points(func(p Point) error {
			w.exec("INSERT INTO point VALUES (?, ?, ?, ?)", p.ID, p.Sweep, p.Repeats, p.Metadata)
			ids := w.laneIDs(p.Lanes)
			for position, l := range p.Lanes {
				if ids[position] != 0 {
					continue
				}
				if w.exec("INSERT OR IGNORE INTO lane VALUES (?, ?, ?, ?, ?)", next, l.Key, l.Settings, l.Labels, l.Entrants) > 0 {
					ids[position] = next
					next++
				} else {
					ids[position] = w.number("SELECT id FROM lane WHERE key = ?", l.Key)
				}
			}
			list, _ := json.Marshal(ids)
			w.exec("INSERT INTO point_lane SELECT ?, key, value FROM json_each(?)", p.ID, string(list))
			return w.err
		})
		w.err = cmp.Or(err, w.err)
	})
}

// laneIDs finds in one statement the lanes that are stored already, as most are when one entrant has changed.
// It gives 0 for any other, and for all if they are too few to repay it.
func (w *writer) laneIDs(lanes []Lane) []int64 {
	ids := make([]int64, len(lanes))
	statement := w.prepare(`SELECT json_group_array(coalesce((SELECT id FROM lane WHERE lane.key = unhex(wanted.value)), 0) ORDER BY wanted.key) FROM json_each(?) AS wanted`)
	if len(lanes) < 8 || w.err != nil {
		return ids
	}
	keys := make([]string, len(lanes))
	for i, l := range lanes {
		keys[i] = hex.EncodeToString(l.Key)
	}
	list, _ := json.Marshal(keys)
	if w.err = statement.QueryRow(string(list)).Scan(&list); w.err == nil {
		w.err = json.Unmarshal(list, &ids)
	}
	return ids
}

// Points calls f for each point in order, with its lanes' IDs, keys and labels. f may use the database.
func (db *DB) Points(ctx context.Context, f func(Point) error) error {
	const page = 256
	for first := int64(0); ; first += page {
		var p Point
		points, err := queryList(ctx, db, &p, []any{&p.ID, &p.Sweep, &p.Repeats, &p.Metadata},
			"SELECT id, sweep, repeats, facts FROM point WHERE id >= ? AND id < ? ORDER BY id", first, first+page)
		if err != nil || len(points) == 0 {
			return err
		}
		if last := len(points) - 1; points[last].ID != first+int64(last) {
			return db.Damaged(errors.New("a point is missing"))
		}
		var l Lane
		err = db.each(ctx, "SELECT point, id, key, labels FROM point_lane JOIN lane ON id = lane WHERE point >= ? AND point < ? ORDER BY point, position",
			[]any{first, first + int64(len(points))}, []any{&p.ID, &l.ID, &l.Key, &l.Labels}, func() error {
				points[p.ID-first].Lanes = append(points[p.ID-first].Lanes, l)
				return nil
			})
		for _, p := range points {
			if err == nil {
				err = f(p)
			}
		}
		if err != nil {
			return err
		}
	}
}

// A Build identifies the agon program that played some jobs.
type Build struct{ Version, ID string }

// BeginRun notes that a run has work to do, forgets old failures, and returns the run's number.
func (db *DB) BeginRun(b Build, source string) (run int64, err error) {
	err = db.write(func(w *writer) {
		w.exec("DELETE FROM failure")
		run = w.number("INSERT INTO run VALUES (NULL, ?, ?, ?, ?) RETURNING id", time.Now().UTC().Format(time.RFC3339), b.Version, b.ID, source)
	})
	return run, err
}

// LatestRun returns text that tells the last run that had work to do from every other, or "" if there was none.
func (db *DB) LatestRun(ctx context.Context) (string, error) {
	return queryValue[string](ctx, db, "SELECT id || ' ' || started FROM run ORDER BY id DESC LIMIT 1")
}

// Builds returns the builds that played the experiment's jobs, except for the one with an ID, which may be "".
// If no run was of another build, it looks at no job: the + keeps SQLite from starting with the subquery.
func (db *DB) Builds(ctx context.Context, except string) ([]Build, error) {
	var b Build
	return queryList(ctx, db, &b, []any{&b.Version, &b.ID},
		"SELECT DISTINCT version, build FROM run WHERE build != ? AND +id IN (SELECT run FROM point_lane JOIN job USING (lane)) ORDER BY 1, 2", except)
}

// MergeShard copies all that a shard holds, or nothing, and makes its experiment this database's, as a whole.
func (db *DB) MergeShard(shard string) error {
	path, err := filepath.Abs(shard) // or a name such as "file:x" would be taken for an address
	if err != nil {
		return err
	}
	if _, err := db.sql.Exec("ATTACH ? AS shard", path); err != nil {
		return explain(shard, err)
	}
	defer db.sql.Exec("DETACH shard")
	const mapped = " JOIN shard.lane AS theirs ON theirs.id = lane JOIN main.lane AS ours USING (key)"
	return db.write(func(w *writer) {
		runs := w.number("SELECT coalesce(max(id), 0) FROM main.run")
		w.exec("INSERT INTO main.run SELECT id + ?, started, version, build, source FROM shard.run", runs)
		w.exec("INSERT OR IGNORE INTO main.blob SELECT * FROM shard.blob")
		w.exec("INSERT OR IGNORE INTO main.input SELECT * FROM shard.input")
		w.exec("INSERT OR IGNORE INTO main.lane SELECT NULL, key, settings, labels, entrants FROM shard.lane ORDER BY id")
		w.exec("INSERT OR IGNORE INTO main.job SELECT ours.id, repeat, run + ?, record FROM shard.job"+mapped, runs)
		w.exec("INSERT OR IGNORE INTO main.kept SELECT ours.id, repeat, name, hash FROM shard.kept" + mapped)
		w.exec("REPLACE INTO main.failure SELECT ours.id, repeat, message FROM shard.failure" + mapped)
		if w.number("SELECT count(*) FROM main.experiment JOIN shard.experiment USING (digest)") == 0 {
			w.exec("DELETE FROM main.point_lane")
			w.exec("DELETE FROM main.point")
			w.exec("INSERT INTO main.point SELECT * FROM shard.point")
			w.exec("INSERT INTO main.point_lane SELECT point, position, ours.id FROM shard.point_lane" + mapped)
		}
		w.exec("REPLACE INTO main.experiment SELECT id, title, file, source, family, command, seed, axes, inputs, digest, 0, 0 FROM shard.experiment")
	})
}
