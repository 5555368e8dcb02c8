package store

import (
	"path/filepath"
	"testing"
)

func TestOnlyScratchNeverWaitsForTheDisk(t *testing.T) {
	for scratch, want := range map[bool]int{false: 1, true: 0} {
		db, err := Open(t.Context(), filepath.Join(t.TempDir(), "x.db"), Options{Scratch: scratch})
		if err != nil {
			t.Fatal(err)
		}
		var synchronous int
		var journal string
		err = db.sql.QueryRow("SELECT * FROM pragma_synchronous, pragma_journal_mode").Scan(&synchronous, &journal)
		db.Close()
		if err != nil || synchronous != want || journal != "wal" {
			t.Errorf("scratch %v: synchronous is %d, and the journal %s; %v", scratch, synchronous, journal, err)
		}
	}
}
