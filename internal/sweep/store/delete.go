package store

import (
	"context"
	"encoding/json"
)

// LanesWithLabel calls f for each lane, set aside or not, whose labels hold some text. It gives no key or settings.
func (db *DB) LanesWithLabel(ctx context.Context, text string, f func(Lane) error) error {
	var l Lane
	return db.each(ctx, "SELECT id, labels, entrants FROM lane WHERE instr(labels, ?)", []any{text}, []any{&l.ID, &l.Labels, &l.Entrants}, func() error { return f(l) })
}

// A Selection is all of a lane's jobs, or those whose record has a member in its list "team".
type Selection struct {
	Lane int64
	// Member is negative for all.
	Member int
}

// inTeam is true of the jobs of the member in ?2.
const inTeam = "(?2 < 0 OR EXISTS (SELECT 1 FROM json_each(record, '$.team') WHERE value = ?2))"

// sharedProcesses is true of a lane in which the same processes play ?1 jobs in a row. That number
// ends its key. A laptop's games and those with fresh processes are each apart from the others.
const sharedProcesses = `hex(substr(key, -1)) = printf('%02X', ?1) AND NOT instr(entrants, '"live:') AND json_extract(settings, '$.fresh') IS NOT 'true'`

// DeleteJobs removes some jobs with their files, and if asked the experiment's jobs in which an entrant faulted.
// The later jobs of the same processes go too, which play batch in a row, since an agent may remember
// what came before. Not even a power cut brings them back.
func (db *DB) DeleteJobs(selections []Selection, faults bool, batch int) error {
	return db.writeDurably(func(w *writer) {
		w.exec("CREATE TEMP TABLE deleted (lane INTEGER, repeat INTEGER, PRIMARY KEY (lane, repeat) ON CONFLICT IGNORE) WITHOUT ROWID")
		for _, s := range selections {
			w.exec("INSERT INTO deleted SELECT lane, repeat FROM job WHERE lane = ?1 AND "+inTeam, s.Lane, s.Member)
		}
		if faults {
			w.exec(`INSERT INTO deleted SELECT lane, repeat FROM job WHERE lane IN (SELECT lane FROM point_lane)
				AND EXISTS (SELECT 1 FROM json_each(record) WHERE key = 'fault' OR key GLOB '*_fault')`)
		}
		w.exec(`INSERT INTO deleted SELECT job.lane, job.repeat
			FROM (SELECT lane, min(repeat) AS first FROM deleted GROUP BY lane, repeat / ?1) AS cut
			CROSS JOIN lane ON lane.id = cut.lane AND `+sharedProcesses+`
			CROSS JOIN job ON job.lane = cut.lane AND job.repeat > first AND job.repeat < (first / ?1 + 1) * ?1`, batch)
		for _, table := range []string{"kept", "job"} {
			w.exec("DELETE FROM " + table + " WHERE (lane, repeat) IN (SELECT lane, repeat FROM deleted)")
		}
		w.exec("DROP TABLE deleted")
	})
}

// Prune removes all that the experiment does not use, given the names of its inputs. Later jobs reuse the space.
func (db *DB) Prune(inputs []string) error {
	names, _ := json.Marshal(append([]string{}, inputs...)) // strings cannot fail
	return db.write(func(w *writer) {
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
	})
}
