package store

import (
	"context"
	"encoding/json"
)

// Labelled calls f for each lane, set aside or not, whose labels hold some text. It gives no key or settings.
func (db *DB) Labelled(ctx context.Context, text string, f func(Lane) error) error {
	var l Lane
	return db.each(ctx, "SELECT id, labels, entrants FROM lane WHERE instr(labels, ?)", []any{text}, []any{&l.ID, &l.Labels, &l.Entrants}, func() error { return f(l) })
}

// A Part is all of a lane's jobs, or those whose record has a member in its list "team".
type Part struct {
	Lane int64
	// Member is [Anyone] for all.
	Member int
}

// Anyone is the member of a whole lane.
const Anyone = -1

// seats is true of the jobs of the member in ?2.
const seats = "(?2 < 0 OR EXISTS (SELECT 1 FROM json_each(record, '$.team') WHERE value = ?2))"

// Forget removes some jobs with their files, and if asked the experiment's jobs in which an entrant faulted.
// Not even a power cut brings them back.
func (db *DB) Forget(parts []Part, faults bool) error {
	return db.writeDurably(func(w *writer) error {
		for _, p := range parts {
			w.exec("DELETE FROM kept WHERE lane = ?1 AND repeat IN (SELECT repeat FROM job WHERE lane = ?1 AND "+seats+")", p.Lane, p.Member)
			w.exec("DELETE FROM job WHERE lane = ?1 AND "+seats, p.Lane, p.Member)
		}
		if faults {
			w.exec(`DELETE FROM job WHERE lane IN (SELECT lane FROM point_lane) AND record LIKE '%fault":%'
				AND EXISTS (SELECT 1 FROM json_each(record) WHERE key IN ('fault', 'row_fault', 'column_fault'))`)
			w.exec("DELETE FROM kept WHERE NOT EXISTS (SELECT 1 FROM job WHERE job.lane = kept.lane AND job.repeat = kept.repeat)")
		}
		return nil
	})
}

// Prune removes all that the experiment does not use, given the names of its inputs. Later jobs reuse the space.
func (db *DB) Prune(inputs []string) error {
	names, err := json.Marshal(append([]string{}, inputs...))
	if err != nil {
		return err
	}
	return db.write(func(w *writer) error {
		w.exec("CREATE TEMP TABLE wanted (id INTEGER PRIMARY KEY, repeats INTEGER)")
		w.exec("INSERT INTO wanted SELECT lane, repeats FROM point_lane JOIN point ON id = point WHERE true ON CONFLICT DO UPDATE SET repeats = max(repeats, excluded.repeats)")
		for _, table := range []string{"job", "kept", "failure", "checkpoint"} {
			w.exec("DELETE FROM " + table + " WHERE repeat >= coalesce((SELECT repeats FROM wanted WHERE id = lane), 0)")
		}
		w.exec("DELETE FROM lane WHERE id NOT IN (SELECT id FROM wanted)")
		w.exec("DROP TABLE wanted")
		w.exec("DELETE FROM run WHERE id NOT IN (SELECT run FROM job)")
		w.exec("DELETE FROM input WHERE name NOT IN (SELECT value FROM json_each(?))", string(names))
		w.exec("DELETE FROM blob WHERE rowid IN (SELECT rowid FROM blob WHERE hash NOT IN (SELECT hash FROM kept UNION ALL SELECT hash FROM input))")
		return nil
	})
}
