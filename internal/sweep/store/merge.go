package store

import "path/filepath"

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
	return db.write(func(w *writer) error {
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
		return nil
	})
}
