// Package register keeps a class in SQLite: its members, every submission, and its rounds' standings.
// A change is on the disk when its method returns.
package register

import (
	"database/sql"
	"database/sql/driver"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"

	_ "modernc.org/sqlite" // the driver

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/sweep/store"
)

const (
	// format is the schema's version: the number of migrations.
	format = 2
	// applicationID is "agcl", in the place that SQLite's header keeps for it.
	applicationID = 0x6167636c
)

//go:embed migrations/*.sql
var migrations embed.FS

// A Register is safe for concurrent use. Reading never waits for a write.
type Register struct {
	path           string
	writer, reader *sql.DB
}

// Open opens the register at an absolute path, and makes or migrates it if need be. Only one process may do so at a time.
func Open(path string) (*Register, error) {
	r := &Register{path: path}
	// An acknowledged submission must outlast a power cut, which on macOS takes fullfsync.
	r.writer = connect(path, 1, "synchronous(full)", "fullfsync(1)", "foreign_keys(1)")
	r.reader = connect(path, 4, "query_only(1)")
	if err := r.migrate(); err != nil {
		r.Close()
		return nil, err
	}
	os.Chmod(path, 0o600) // not every file system has modes
	return r, nil
}

func connect(path string, connections int, pragmas ...string) *sql.DB {
	query := url.Values{"_time_format": {"sqlite"}, "_pragma": append([]string{"busy_timeout(60000)", "trusted_schema(0)"}, pragmas...)}
	db, _ := sql.Open("sqlite", store.URI(path, query)) // it fails only for an unknown driver
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db
}

func (r *Register) migrate() error {
	var id, version, tables int
	place := input.Place{Source: r.path}
	err := r.writer.QueryRow("SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version").Scan(&id, &version, &tables)
	switch {
	case err != nil:
		return place.Errorf("cannot open the class's database (%v); check its permissions, or restore it from a backup", err)
	case id != applicationID && (tables > 0 || id != 0 || version != 0):
		return place.Errorf("this is not a class's database, and it was left as it is; move it away")
	case version > format:
		return place.Errorf("this class has format %d and this agon reads up to %d, so it was left as it is; use a newer agon", version, format)
	}
	for version++; version <= format; version++ {
		script, err := migrations.ReadFile(fmt.Sprintf("migrations/%04d.sql", version))
		if err != nil {
			return err
		}
		if err := r.write(func(tx *sql.Tx) error {
			_, err := tx.Exec(fmt.Sprintf("%s PRAGMA application_id = %d; PRAGMA user_version = %d", script, applicationID, version))
			return err
		}); err != nil {
			return err
		}
	}
	return r.exec("PRAGMA journal_mode = wal")
}

// Close leaves the register as one file.
func (r *Register) Close() error { return errors.Join(r.reader.Close(), r.writer.Close()) }

// Copy writes any SQLite database as it stands now to a new file, also while another process writes to it.
func Copy(from, to string) error {
	db := connect(from, 1)
	defer db.Close()
	if _, err := db.Exec("VACUUM INTO ?", to); err != nil {
		return fmt.Errorf("cannot copy %s: %w", from, err)
	}
	os.Chmod(to, 0o600) // not every file system has modes
	return nil
}

func (r *Register) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", r.path, err)
}

func (r *Register) write(f func(*sql.Tx) error) error {
	tx, err := r.writer.Begin()
	if err != nil {
		return r.explain(err)
	}
	defer tx.Rollback()
	if err := f(tx); err != nil {
		return r.explain(err)
	}
	return r.explain(tx.Commit())
}

func (r *Register) exec(statement string, args ...any) error {
	_, err := r.writer.Exec(statement, args...)
	return r.explain(err)
}

// all returns a value for each row, whose columns go to the places that into gives.
func all[T any](r *Register, into func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := r.reader.Query(query, args...)
	if err != nil {
		return nil, r.explain(err)
	}
	defer rows.Close()
	var values []T
	for rows.Next() {
		var value T
		if err := rows.Scan(into(&value)...); err != nil {
			return nil, r.explain(err)
		}
		values = append(values, value)
	}
	return values, r.explain(rows.Err())
}

// asJSON makes a column of a value, or to scan one of a pointer to it.
type asJSON struct{ value any }

func (j asJSON) Value() (driver.Value, error) {
	text, err := json.Marshal(j.value)
	return string(text), err
}

func (j asJSON) Scan(column any) error {
	text, _ := column.(string)
	return json.Unmarshal([]byte(text), j.value)
}
