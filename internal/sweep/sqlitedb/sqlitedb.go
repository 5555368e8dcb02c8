// Package sqlitedb opens and migrates SQLite files, for the experiment store and for classes.
package sqlitedb

import (
	"database/sql"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver
)

// Open returns a pool of one connection to a file, whatever characters its path has. It does not touch the file yet.
// Each connection has the driver's parameters and the pragmas, waits a minute for a lock, and does not trust the schema.
func Open(path string, parameters url.Values, pragmas ...string) (*sql.DB, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	query := url.Values{"_pragma": append([]string{"busy_timeout(60000)", "trusted_schema(0)"}, pragmas...)}
	maps.Copy(query, parameters)
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(abs), "/"), RawQuery: query.Encode()}
	db, err := sql.Open("sqlite", uri.String())
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return db, err
}

// Migrate runs the scripts migrations/0001.sql and so on that lead from one version to a later one.
// Each runs in one transaction, which also marks the file's header with the application and the new version.
// After an error the caller must close the database, which rolls that transaction back.
func Migrate(db *sql.DB, scripts fs.FS, application, from, to int) error {
	for version := from + 1; version <= to; version++ {
		script, err := fs.ReadFile(scripts, fmt.Sprintf("migrations/%04d.sql", version))
		if err != nil {
			return err
		}
		_, err = db.Exec(fmt.Sprintf("BEGIN; %s PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT", script, application, version))
		if err != nil {
			return err
		}
	}
	return nil
}
