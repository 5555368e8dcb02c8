package store

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"sync"
)

// write runs one transaction. It takes no context, since what is finished must be stored even after Ctrl-C.
func (db *DB) write(f func(*writer)) error {
	tx, err := db.sql.Begin()
	if err != nil {
		return explain(db.Path, err)
	}
	defer tx.Rollback()
	w := &writer{tx: tx, prepared: map[string]*sql.Stmt{}}
	f(w)
	if w.err != nil {
		return explain(db.Path, w.err)
	}
	err = tx.Commit()
	if err == nil && db.log != nil {
		db.log.trim(db.sql)
	}
	return explain(db.Path, err)
}

// writeDurably is write, for a transaction that must outlast a power cut.
func (db *DB) writeDurably(f func(*writer)) error {
	if db.log != nil {
		if _, err := db.sql.Exec("PRAGMA synchronous = full"); err != nil {
			return explain(db.Path, err)
		}
		defer db.sql.Exec("PRAGMA synchronous = normal")
	}
	return db.write(f)
}

// A writer prepares each statement once, and does nothing after its first error, which rolls the transaction back.
type writer struct {
	tx       *sql.Tx
	prepared map[string]*sql.Stmt
	err      error
}

func (w *writer) prepare(query string) *sql.Stmt {
	if w.err == nil && w.prepared[query] == nil {
		w.prepared[query], w.err = w.tx.Prepare(query)
	}
	return w.prepared[query]
}

// exec returns the number of rows changed.
func (w *writer) exec(query string, args ...any) int64 {
	statement := w.prepare(query)
	if w.err != nil {
		return 0
	}
	var result sql.Result
	if result, w.err = statement.Exec(args...); w.err != nil {
		return 0
	}
	changed, _ := result.RowsAffected()
	return changed
}

// number returns the one value that a query gives.
func (w *writer) number(query string, args ...any) (n int64) {
	if statement := w.prepare(query); w.err == nil {
		w.err = statement.QueryRow(args...).Scan(&n)
	}
	return n
}

// each scans every row into the same places, and calls f, which must not use the database.
func (db *DB) each(ctx context.Context, query string, args, into []any, f func() error) error {
	statement, prepared := db.queries.Load(query)
	if !prepared {
		fresh, err := db.sql.Prepare(query)
		if err != nil {
			return explain(db.Path, err)
		}
		statement, _ = db.queries.LoadOrStore(query, fresh)
	}
	// Not with the context: the driver drops a connection that it interrupts, and a reader's transaction with it.
	rows, err := statement.(*sql.Stmt).Query(args...)
	if err != nil {
		return explain(db.Path, err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return db.Damaged(err)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := f(); err != nil {
			return err
		}
	}
	return explain(db.Path, rows.Err())
}

// queryValue returns the one value that a query gives, or zero if it gives no row.
func queryValue[T any](ctx context.Context, db *DB, query string, args ...any) (value T, err error) {
	err = db.each(ctx, query, args, []any{&value}, func() error { return nil })
	return value, err
}

// queryRow scans the row that a query must give. what names it, as in "a point".
func (db *DB) queryRow(ctx context.Context, what string, fields []any, query string, args ...any) error {
	found := false
	err := db.each(ctx, query, args, fields, func() error { found = true; return nil })
	if err == nil && !found {
		return db.Damaged(errors.New(what + " is missing"))
	}
	return err
}

// queryList returns a value for each row of a query, which it scans into the fields of row.
func queryList[T any](ctx context.Context, db *DB, row *T, fields []any, query string, args ...any) (all []T, err error) {
	err = db.each(ctx, query, args, fields, func() error {
		all = append(all, *row)
		return nil
	})
	return all, err
}

// longLog is far past the size at which SQLite starts a log again, if readers let it.
const longLog = 64 << 20

// A writeAheadLog watches the size of SQLite's -wal file, which would grow for as long as readers overlap.
type writeAheadLog struct {
	path string

	mu    sync.Mutex
	limit int64
}

// trim empties a long log. It waits briefly for the readers that need it, and holds up no new ones.
// If one stays, it tries again at twice the size.
func (l *writeAheadLog) trim(conn *sql.DB) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.size() > l.limit {
		conn.Exec("PRAGMA busy_timeout = 2000; PRAGMA wal_checkpoint(truncate)")
		conn.Exec("PRAGMA busy_timeout = 60000")
		l.limit = max(longLog, 2*l.size())
	}
}

func (l *writeAheadLog) size() int64 {
	if info, err := os.Stat(l.path); err == nil {
		return info.Size()
	}
	return 0
}
