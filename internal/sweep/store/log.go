package store

import (
	"database/sql"
	"os"
	"sync"
)

// longLog is far past the size at which SQLite starts a log again, if readers let it.
const longLog = 64 << 20

// A writeAheadLog watches the size of SQLite's -wal file, which would grow for as long as readers overlap.
type writeAheadLog struct {
	path string

	mu    sync.Mutex
	limit int64
}

func newWriteAheadLog(database string) *writeAheadLog {
	return &writeAheadLog{path: database + "-wal", limit: longLog}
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
