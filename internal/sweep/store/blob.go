package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"fmt"
	"slices"
)

// partSize keeps a row far below SQLite's limit of a gigabyte.
const partSize = 64 << 20

// Hash returns the name under which some content is stored.
func Hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// partsOf returns at least one part, and none that is nil, which would be stored as NULL.
func partsOf(data []byte) [][]byte {
	if len(data) == 0 {
		return [][]byte{{}}
	}
	return slices.Collect(slices.Chunk(data, partSize))
}

func (w *writer) blob(data []byte) (hash string) {
	hash = Hash(data)
	for part, data := range partsOf(data) {
		w.exec("INSERT OR IGNORE INTO blob VALUES (?, ?, ?)", hash, part, data)
	}
	return hash
}

func (db *DB) joinParts(ctx context.Context, query string, args ...any) (whole []byte, err error) {
	var part sql.RawBytes
	err = db.each(ctx, query, args, []any{&part}, func() error {
		whole = append(whole, part...)
		return nil
	})
	return whole, err
}

// Blob returns the content with a hash.
func (db *DB) Blob(ctx context.Context, hash string) ([]byte, error) {
	data, err := db.joinParts(ctx, "SELECT data FROM blob WHERE hash = ? ORDER BY part", hash)
	if err == nil && Hash(data) != hash {
		return nil, db.Damaged(fmt.Errorf("it lacks the content %.12s", hash))
	}
	return data, err
}

// An Input is one file of a game, agent, pattern or graph.
type Input struct {
	// Name is that of the whole, as lanes refer to it, and Path the file's within it.
	Name, Path string
	Hash       string
	Executable bool
}

// AddInput stores a file, which it reads only if its content is new.
func (db *DB) AddInput(in Input, read func() ([]byte, error)) error {
	return db.write(func(w *writer) {
		if w.number("SELECT count(*) FROM blob WHERE hash = ?", in.Hash) == 0 {
			data, err := read()
			w.err = cmp.Or(err, w.err)
			w.blob(data)
		}
		w.exec("INSERT OR IGNORE INTO input VALUES (?, ?, ?, ?)", in.Name, in.Path, in.Hash, in.Executable)
	})
}

// Inputs lists every file that any run has used.
func (db *DB) Inputs(ctx context.Context) ([]Input, error) {
	var in Input
	return queryList(ctx, db, &in, []any{&in.Name, &in.Path, &in.Hash, &in.Executable},
		"SELECT name, path, hash, executable FROM input ORDER BY 1, 2, 3")
}

// Checkpoint returns a job's checkpoint, or nil.
func (db *DB) Checkpoint(ctx context.Context, lane, repeat int64) ([]byte, error) {
	return db.joinParts(ctx, "SELECT data FROM checkpoint WHERE lane = ? AND repeat = ? ORDER BY part", lane, repeat)
}

// SetCheckpoint replaces the checkpoint of a job that is not finished.
func (db *DB) SetCheckpoint(lane, repeat int64, checkpoint []byte) error {
	return db.write(func(w *writer) {
		if w.number("SELECT count(*) FROM job WHERE lane = ? AND repeat = ?", lane, repeat) == 0 {
			w.exec("DELETE FROM checkpoint WHERE lane = ? AND repeat = ?", lane, repeat)
			for part, data := range partsOf(checkpoint) {
				w.exec("INSERT INTO checkpoint VALUES (?, ?, ?, ?)", lane, repeat, part, data)
			}
		}
	})
}

// Checkpointed returns the repeats that have checkpoints, by lane.
func (db *DB) Checkpointed(ctx context.Context) (map[int64][]int64, error) {
	var lane, repeat int64
	all := map[int64][]int64{}
	return all, db.each(ctx, "SELECT lane, repeat FROM checkpoint WHERE part = 0", nil, []any{&lane, &repeat}, func() error {
		all[lane] = append(all[lane], repeat)
		return nil
	})
}
