package classdb

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/sweep/sqlitedb"
	"github.com/agon/agon/internal/testutil"
)

func TestWhatIsNotThisFormatIsRefusedAndLeftAlone(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	for name, c := range map[string]struct {
		ours             bool
		statement, words string
		damage           func([]byte) []byte
	}{
		"newer":             {ours: true, statement: "PRAGMA user_version = 99", words: "use a newer agon"},
		"foreign":           {statement: "CREATE TABLE mine (x)", words: "not a class's database"},
		"foreign and empty": {statement: "PRAGMA application_id = 7", words: "not a class's database"},
		"cut short":         {ours: true, words: "backup", damage: func(b []byte) []byte { return b[:len(b)/2] }},
		"text":              {ours: true, words: "backup", damage: func([]byte) []byte { return bytes.Repeat([]byte("id,name\n"), 99) }},
	} {
		path := filepath.Join(t.TempDir(), "class.db")
		if c.ours {
			must(testutil.Must(Open(path)).Close())
		}
		if c.statement != "" {
			db := testutil.Must(sqlitedb.Open(path, nil))
			testutil.Must(db.Exec(c.statement))
			must(db.Close())
		}
		before := testutil.Must(os.ReadFile(path))
		if c.damage != nil {
			before = c.damage(before)
			must(os.WriteFile(path, before, 0o600))
		}
		if _, err := Open(path); !input.IsBad(err) || !strings.Contains(err.Error(), c.words) {
			t.Errorf("%s: %v", name, err)
		}
		if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
			t.Errorf("%s: the file was changed", name)
		}
	}
}
