package store

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	sqlitelib "modernc.org/sqlite/lib"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/sweep/sqlitedb"
)

// Format is the schema's version: the number of migrations.
const Format = 1

// applicationID is "agon", in the place that SQLite's header keeps for it.
const applicationID = 0x61676f6e

//go:embed migrations/*.sql
var migrations embed.FS

// formatOf returns 0 for a file that is absent or empty.
func formatOf(path string) (int, error) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return 0, nil
	case err != nil:
		return 0, input.FileError(path, "read", err)
	case !info.Mode().IsRegular():
		return 0, input.Place{Source: path}.Errorf("this is not an ordinary file; name a database, such as results.db")
	case info.Size() == 0:
		return 0, nil
	}
	application, format, err := readHeader(path)
	switch code := codeOf(err); {
	case code == sqlitelib.SQLITE_CANTOPEN:
		return 0, input.Place{Source: path}.Errorf("cannot read this file (%v); check its permissions", err)
	case err != nil && code != sqlitelib.SQLITE_NOTADB:
		return 0, explain(path, err)
	case application != applicationID, format < 1:
		return 0, foreign(path)
	case format > Format:
		return 0, newer(path, format)
	}
	return format, nil
}

// readHeader goes through SQLite, since for anything else in this process to close
// the file would drop the locks of every connection to it. As an immutable file it is
// neither locked nor written to. A writable schema excuses a length that a writer is changing.
func readHeader(path string) (application, format int, err error) {
	conn, err := sqlitedb.Open(path, url.Values{"mode": {"ro"}, "immutable": {"1"}}, "writable_schema(1)")
	if err != nil {
		return 0, 0, err
	}
	defer conn.Close()
	if err = conn.QueryRow("PRAGMA application_id").Scan(&application); err == nil {
		err = conn.QueryRow("PRAGMA user_version").Scan(&format)
	}
	return application, format, err
}

func foreign(path string) error {
	return input.Place{Source: path}.Errorf("this is not a database of agon's, and it was left as it is; name one that agon run wrote, or a new one")
}

func newer(path string, format int) error {
	return input.Place{Source: path}.Errorf("this database has format %d and this agon reads up to %d, so it was left as it is; use a newer agon", format, Format)
}

// upgrade brings a locked database to the newest format. A new one is made
// under another name, so that no crash leaves a file without its header.
func upgrade(ctx context.Context, path string, scratch bool) error {
	format, err := formatOf(path)
	if err != nil || format == Format {
		return err
	}
	if format > 0 {
		return explain(path, migrate(ctx, path, format, "journal_mode(delete)"))
	}
	fresh := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".new")
	defer os.Remove(fresh)
	// A log that outlived its database must not be played into the new one.
	for _, stale := range []string{fresh, fresh + "-journal", path + "-journal", path + "-wal", path + "-shm"} {
		os.Remove(stale)
	}
	pragmas := []string{"journal_mode(off)"}
	if scratch {
		pragmas = append(pragmas, "synchronous(off)")
	}
	if err := migrate(ctx, fresh, 0, pragmas...); err != nil {
		return explain(path, err)
	}
	return os.Rename(fresh, path)
}

func migrate(ctx context.Context, path string, from int, pragmas ...string) error {
	conn, err := connect(ctx, path, "rwc", pragmas...)
	if err != nil {
		return err
	}
	err = sqlitedb.Migrate(conn, migrations, applicationID, from, Format)
	return cmp.Or(err, conn.Close())
}
