package store

import (
	"bytes"
	"context"
	"embed"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/agon/agon/internal/input"
)

// Format is the schema's version: the number of migrations.
const Format = 1

// applicationID is "agon", in the place that SQLite's header keeps for it.
const applicationID = 0x61676f6e

//go:embed migrations/*.sql
var migrations embed.FS

// formatOf returns 0 for a file that is absent or empty. It reads the header
// itself, because merely to open a database SQLite may write to it.
func formatOf(path string) (int, error) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return 0, nil
	case err == nil && !info.Mode().IsRegular():
		return 0, input.Place{Source: path}.Errorf("this is not an ordinary file; name a database, such as results.db")
	}
	f, err := os.Open(path)
	if err != nil {
		return 0, input.FileError(path, "read", err)
	}
	defer f.Close()
	var header [100]byte
	if _, err := io.ReadFull(f, header[:]); err == io.EOF {
		return 0, nil
	}
	format := int(binary.BigEndian.Uint32(header[60:]))
	switch {
	case !bytes.HasPrefix(header[:], []byte("SQLite format 3\x00")), binary.BigEndian.Uint32(header[68:]) != applicationID, format < 1:
		return 0, foreign(path)
	case format > Format:
		return 0, newer(path, format)
	}
	return format, nil
}

func foreign(path string) error {
	return input.Place{Source: path}.Errorf("this is not a database of agon's, and it was left as it is; name one that agon run wrote, or a new one")
}

func newer(path string, format int) error {
	return input.Place{Source: path}.Errorf("this database has format %d and this agon reads up to %d, so it was left as it is; use a newer agon", format, Format)
}

// upgrade brings a locked database to the newest format. A new one is made
// under another name, so that no crash leaves a file without its header.
func upgrade(ctx context.Context, path string) error {
	format, err := formatOf(path)
	if err != nil || format == Format {
		return err
	}
	if format > 0 {
		return explain(path, migrate(ctx, path, format, "delete"))
	}
	fresh := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".new")
	defer os.Remove(fresh)
	// A log that outlived its database must not be played into the new one.
	for _, stale := range []string{fresh, fresh + "-journal", path + "-journal", path + "-wal", path + "-shm"} {
		os.Remove(stale)
	}
	if err := migrate(ctx, fresh, 0, "off"); err != nil {
		return explain(path, err)
	}
	return os.Rename(fresh, path)
}

func migrate(ctx context.Context, path string, from int, journal string) error {
	conn, err := connect(ctx, path, "rwc", "journal_mode("+journal+")")
	if err != nil {
		return err
	}
	defer conn.Close()
	for format := from + 1; format <= Format; format++ {
		script, err := migrations.ReadFile(fmt.Sprintf("migrations/%04d.sql", format))
		if err != nil {
			return err
		}
		if _, err := conn.Exec(fmt.Sprintf("BEGIN; %s PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT", script, applicationID, format)); err != nil {
			return err
		}
	}
	return conn.Close()
}
