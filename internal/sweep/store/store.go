// Package store keeps experiments and their results in SQLite.
//
// Jobs belong to lanes, and a lane's key is a hash of all that decides them.
// When an experiment changes it gets other lanes, and the old jobs stay.
// docs/researchers/database.md has the schema.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	"modernc.org/sqlite"
	sqlitelib "modernc.org/sqlite/lib"

	"github.com/agon/agon/internal/fsutil"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/sweep/sqlitedb"
)

// A DB is one database. It is safe for concurrent use.
type DB struct {
	Path string
	sql  *sql.DB
	// unlock is nil for a reader.
	unlock func()
	served bool
	// log is nil unless this writes with a write-ahead log.
	log *writeAheadLog
	// queries holds a *sql.Stmt for each, since most take longer to prepare than to run.
	queries sync.Map
}

// Options say how to open a database for writing.
type Options struct {
	// Networked does without the write-ahead log, whose shared memory a network file system lacks.
	Networked bool
	// Served keeps the log between runs. To start it again a run would wait for
	// every reader to finish, while new ones waited for the run.
	Served bool
	// Scratch never waits for the disk, so a power cut may ruin the database.
	Scratch bool
	// Note hears that another process is being waited for.
	Note func(string)
}

// Open opens a database for this process alone to write, and makes or migrates it if need be.
func Open(ctx context.Context, path string, o Options) (_ *DB, err error) {
	if _, err := formatOf(path); err != nil {
		return nil, err
	}
	db := &DB{Path: path, served: o.Served}
	path = followLinks(path)
	if db.unlock, err = lock(ctx, path, o.Note); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			db.unlock()
		}
	}()
	if err := upgrade(ctx, path, o.Scratch); err != nil {
		return nil, err
	}
	// With a log, NORMAL can lose the last commits in a power cut, but never the database.
	pragmas := []string{"journal_mode(wal)", "synchronous(normal)"}
	if o.Networked {
		pragmas = []string{"journal_mode(delete)", "synchronous(full)"}
	} else {
		db.log = &writeAheadLog{path: path + "-wal", limit: longLog}
	}
	if o.Scratch {
		// In one text, since the driver sorts pragmas, and to start the log would wait for the disk.
		pragmas = []string{"synchronous(off); PRAGMA " + pragmas[0]}
	}
	if db.sql, err = connect(ctx, path, "rw", pragmas...); err != nil {
		return nil, explain(path, err)
	}
	return db, nil
}

// followLinks also follows a link to a file that is yet to be made.
func followLinks(path string) string {
	for range 40 {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(target) {
			target = filepath.Join(folder, target)
		}
		path = target
	}
	return path
}

// Read opens a database to read as it stands now, also while a run writes to it.
// A process may have many readers and the writer. It must not open the file in any other way, since to close it drops their locks.
func Read(ctx context.Context, path string) (*DB, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, input.FileError(path, "read", err)
	}
	switch format, err := formatOf(path); {
	case err != nil:
		return nil, err
	case format == 0:
		return nil, foreign(path)
	case format < Format:
		db, err := Open(ctx, path, Options{Networked: true})
		if err != nil {
			return nil, err
		}
		db.Close()
	}
	// Not mode ro, which could not roll back the journal of a run that was killed.
	conn, err := connect(ctx, path, "rw", "query_only(1)")
	if err != nil {
		return nil, explain(path, err)
	}
	// The one connection stays in this transaction, so every query sees the same jobs.
	if _, err := conn.ExecContext(ctx, "BEGIN"); err != nil {
		conn.Close()
		return nil, explain(path, err)
	}
	return &DB{Path: path, sql: conn}, nil
}

func connect(ctx context.Context, path, mode string, pragmas ...string) (*sql.DB, error) {
	conn, err := sqlitedb.Open(path, url.Values{"mode": {mode}}, append(pragmas, "cache_size(-16384)")...)
	if err != nil {
		return nil, err
	}
	var format int
	if err = conn.QueryRowContext(ctx, "PRAGMA user_version").Scan(&format); err == nil && format > Format {
		err = newer(path, format)
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// Close leaves the database as one file, if nobody else is reading it.
func (db *DB) Close() error {
	if db.unlock != nil {
		defer db.unlock()
		db.unlock = nil
		if !db.served {
			db.sql.Exec("PRAGMA busy_timeout = 0; PRAGMA journal_mode = delete")
		}
	}
	return explain(db.Path, db.sql.Close())
}

// Damaged reports content that agon would not have written.
func (db *DB) Damaged(cause error) error { return damaged(db.Path, cause) }

func damaged(path string, cause error) error {
	return input.Place{Source: path}.Errorf("this database is damaged or incomplete (%v); copy it again, with any file beside it that ends in -wal or -journal", cause)
}

// codeOf returns SQLite's primary code for an error, or 0 if it is not SQLite's.
func codeOf(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff
	}
	return 0
}

func explain(path string, err error) error {
	switch codeOf(err) {
	case 0:
		return err
	case sqlitelib.SQLITE_FULL, sqlitelib.SQLITE_IOERR:
		return fmt.Errorf("%s: the disk is full or failing (%w). What was stored is safe; make room, and run the same command again", path, err)
	case sqlitelib.SQLITE_CORRUPT, sqlitelib.SQLITE_NOTADB:
		return damaged(path, err)
	case sqlitelib.SQLITE_BUSY:
		return fmt.Errorf("%s: another program has kept this database locked for a minute; close it there, and run the same command again", path)
	case sqlitelib.SQLITE_READONLY, sqlitelib.SQLITE_CANTOPEN:
		return input.Place{Source: path}.Errorf("cannot write here (%v); check the permissions of the file and its folder", err)
	}
	return fmt.Errorf("%s: %w", path, err)
}

// lockTimeout outlasts a run that is being stopped, as when a scheduler requeues it.
const lockTimeout = 5 * time.Second

// lock makes this process a database's only writer. The system lets go of the
// lock however the process ends. It is on a file of its own, since a network
// file system cannot tell it from SQLite's locks.
func lock(ctx context.Context, path string, note func(string)) (unlock func(), err error) {
	for began, first := time.Now(), true; time.Since(began) < lockTimeout; first = false {
		if unlock, err = fsutil.TryLock(path + ".lock"); err != nil {
			return nil, input.FileError(path, "write", err)
		} else if unlock != nil {
			return unlock, nil
		}
		if first && note != nil {
			note("Waiting for another agon to finish with " + input.Line(path))
		}
		if err := parallel.Sleep(ctx, 50*time.Millisecond); err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("%s: another agon is writing to this database; let it finish, or watch it with agon results", path)
}
