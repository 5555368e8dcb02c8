package classroom

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agon/agon/internal/classroom/classdb"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/input"
)

// TLSFolder is where in [DataFolder] the server keeps its certificates.
const TLSFolder = "tls"

// Backup copies a class's file, database, rounds and certificates to a new folder, whole or not at all.
// Another process may be serving the class, but this one must not have it open.
func Backup(folder, to string) error {
	if _, err := os.Lstat(to); err == nil {
		return input.Place{Source: to}.Errorf("this exists already; name a new folder for the backup")
	}
	if _, err := os.Stat(filepath.Join(folder, DataFolder, databaseFile)); err != nil {
		return input.Place{Source: folder}.Errorf("this class has no %s yet, so there is nothing to back up", DataFolder)
	}
	if err := os.MkdirAll(filepath.Dir(filepath.Clean(to)), 0o777); err != nil {
		return input.FileError(to, "write", err)
	}
	unfinished, err := os.MkdirTemp(filepath.Dir(filepath.Clean(to)), ".agon-backup-")
	if err != nil {
		return input.FileError(to, "write", err)
	}
	defer os.RemoveAll(unfinished)
	// The database goes first, so that every round that it knows has all the games that it counts.
	for _, part := range []string{classfile.Name, filepath.Join(DataFolder, databaseFile), filepath.Join(DataFolder, roundsFolder), filepath.Join(DataFolder, TLSFolder)} {
		err := filepath.WalkDir(filepath.Join(folder, part), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !isTransient(entry.Name()) {
				relative, _ := filepath.Rel(folder, path)
				err = copyFile(path, filepath.Join(unfinished, relative))
			}
			if errors.Is(err, fs.ErrNotExist) { // a file that was being replaced, or no round or certificate yet
				return nil
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return os.Rename(unfinished, to)
}

func isTransient(name string) bool {
	return slices.ContainsFunc([]string{".db-wal", ".db-shm", ".db-journal", ".db.lock", ".db.new"}, func(end string) bool { return strings.HasSuffix(name, end) })
}

func copyFile(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	if name := filepath.Base(from); name == databaseFile || name == "round.db" {
		return classdb.Copy(from, to)
	}
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, info.Mode().Perm())
}
