// Package classdb keeps a class in SQLite: its members, every submission, and its rounds' standings.
// A change is on the disk when its method returns.
package classdb

import (
	"cmp"
	"database/sql"
	"database/sql/driver"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/sweep/sqlitedb"
)

const (
	// format is the schema's version: the number of migrations.
	format = 2
	// applicationID is "agcl", in the place that SQLite's header keeps for it.
	applicationID = 0x6167636c
	// readers is how many queries may run at once.
	readers = 4
)

//go:embed migrations/*.sql
var migrations embed.FS

// A DB is one class's database. It is safe for concurrent use. Reading never waits for a write.
type DB struct {
	path           string
	writer, reader *sql.DB
}

// Open opens the database at an absolute path, and makes or migrates it if need be. Only one process may do so at a time.
func Open(path string) (*DB, error) {
	times := url.Values{"_time_format": {"sqlite"}}
	// An acknowledged submission must outlast a power cut, which on macOS takes fullfsync.
	writer, writerErr := sqlitedb.Open(path, times, "synchronous(full)", "fullfsync(1)", "foreign_keys(1)")
	reader, readerErr := sqlitedb.Open(path, times, "query_only(1)")
	if err := cmp.Or(writerErr, readerErr); err != nil {
		return nil, err
	}
	reader.SetMaxOpenConns(readers)
	reader.SetMaxIdleConns(readers)
	db := &DB{path: path, writer: writer, reader: reader}
	if err := db.migrate(); err != nil {
		db.Close()
		return nil, err
	}
	os.Chmod(path, 0o600) // not every file system has modes
	return db, nil
}

func (db *DB) migrate() error {
	var id, version, tables int
	place := input.Place{Source: db.path}
	err := db.writer.QueryRow("SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version").Scan(&id, &version, &tables)
	switch {
	case err != nil:
		return place.Errorf("cannot open the class's database (%v); check its permissions, or restore it from a backup", err)
	case id != applicationID && (tables > 0 || id != 0 || version != 0):
		return place.Errorf("this is not a class's database, and it was left as it is; move it away")
	case version > format:
		return place.Errorf("this class has format %d and this agon reads up to %d, so it was left as it is; use a newer agon", version, format)
	}
	if err := sqlitedb.Migrate(db.writer, migrations, applicationID, version, format); err != nil {
		return db.explain(err)
	}
	return db.exec("PRAGMA journal_mode = wal")
}

// Close leaves the database as one file.
func (db *DB) Close() error { return errors.Join(db.reader.Close(), db.writer.Close()) }

// Copy writes any SQLite database as it stands now to a new file, also while another process writes to it.
func Copy(from, to string) error {
	db, err := sqlitedb.Open(from, nil)
	if err != nil {
		return err
	}
	defer db.Close()
	if _, err := db.Exec("VACUUM INTO ?", to); err != nil {
		return fmt.Errorf("cannot copy %s: %w", from, err)
	}
	os.Chmod(to, 0o600) // not every file system has modes
	return nil
}

func (db *DB) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", db.path, err)
}

// A transaction runs statements until one fails, and keeps that error.
type transaction struct {
	tx  *sql.Tx
	err error
}

func (t *transaction) exec(statement string, args ...any) {
	if t.err == nil {
		_, t.err = t.tx.Exec(statement, args...)
	}
}

// write commits all of some statements, or none.
func (db *DB) write(statements func(*transaction)) error {
	tx, err := db.writer.Begin()
	if err != nil {
		return db.explain(err)
	}
	defer tx.Rollback()
	t := &transaction{tx: tx}
	statements(t)
	if t.err != nil {
		return db.explain(t.err)
	}
	return db.explain(tx.Commit())
}

func (db *DB) exec(statement string, args ...any) error {
	_, err := db.writer.Exec(statement, args...)
	return db.explain(err)
}

// all returns a value for each row, whose columns go to the places that into gives.
func all[T any](db *DB, into func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := db.reader.Query(query, args...)
	if err != nil {
		return nil, db.explain(err)
	}
	defer rows.Close()
	var values []T
	for rows.Next() {
		var value T
		if err := rows.Scan(into(&value)...); err != nil {
			return nil, db.explain(err)
		}
		values = append(values, value)
	}
	return values, db.explain(rows.Err())
}

// An asJSON stores a value in a column as JSON. To scan such a column, give it a pointer.
type asJSON struct{ value any }

func (j asJSON) Value() (driver.Value, error) {
	text, err := json.Marshal(j.value)
	return string(text), err
}

func (j asJSON) Scan(column any) error {
	text, _ := column.(string)
	return json.Unmarshal([]byte(text), j.value)
}
