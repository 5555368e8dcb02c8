package sweep

import (
	"database/sql"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/agon/agon/game"
	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/sweep/store"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/internal/tournament/moves"
	"github.com/agon/agon/repeated"
)

const (
	moodyTournament = "{family: repeated, seed: 5, repeats: 4, keep: moves, settings: {game: bos-moods, rounds: 30, noise: 0.1, agents: [flaky, mood-swinger, reluctant-moods]}}"
	mixedTeams      = "{family: gather, seed: 5, repeats: 12, keep: moves, settings: {n: 3, l: 7, w: 6, max-turns: 60, teams: mixed, players: [flaky, hunter, random]}}"
)

// flakyFixture has an agent and a player that draw from their streams, and now and then fault.
func flakyFixture(t testing.TB) *fixture {
	l := newFixture(t)
	l.catalog.Agents.Add("flaky", "", repeated.StrategyFunc(func(game.Side) repeated.Agent {
		return repeated.AgentFunc(func(v *repeated.View) int { return v.Random().IntN(41) / 20 })
	}))
	l.catalog.Players.Add("flaky", "", gather.StrategyFunc(func(gather.Board) gather.Player {
		return gather.PlayerFunc(func(v *gather.View) gather.Move { return gather.Move(v.Random().IntN(28) / 3) })
	}))
	return l
}

// sql runs a statement as another program would, and returns the first value that it gives.
func (l *fixture) sql(db, statement string, args ...any) (value string) {
	l.Helper()
	conn := testutil.Must(sql.Open("sqlite", l.path(db)))
	defer conn.Close()
	if strings.HasPrefix(statement, "SELECT") {
		l.must(conn.QueryRow(statement, args...).Scan(&value))
	} else {
		testutil.Must(conn.Exec("PRAGMA synchronous = off; "+statement, args...))
	}
	return value
}

func (l *fixture) verify(db string) (*Audit, error) {
	r := l.open(db)
	defer r.Close()
	return r.Verify(l.Context(), experiment.Silent{})
}

func TestHonestTournamentsAreVerified(t *testing.T) {
	t.Parallel()
	l := flakyFixture(t)
	l.write("thirds.yaml", "actions: [a, b, c]\npayoffs: [[[0, 0], [7e30, 1/3], [1, 1]], [[3, 2/7], [0, -1], [2, 2]], [[1, 0], [0, 1], [5, 5]]]")
	for i, text := range []string{
		moodyTournament, mixedTeams,
		"{family: repeated, repeats: 2, keep: [moves, replay], settings: {game: thirds.yaml, noise: 1/7, rounds: 9, agents: [random, flaky]}, sweep: {seed: [1, 2]}}",
		"{family: repeated, seed: 1, repeats: 3, keep: moves, settings: {game: ipd, rounds: 9000, self-play: false, agents: [flaky, tit-for-tat]}}",
		"{family: gather, seed: 1, repeats: 4, keep: [moves, replay], settings: {n: [1, 4], boards: [30x30, 1x1], max-turns: 1500, players: [random, flaky]}}",
		"{family: gather, command: compare, seed: 1, repeats: 4, keep: moves, settings: {n: 4, l: 5, w: 5, among: [flaky, hunter], seats: 2, players: [random, hunter]}}",
	} {
		db := fmt.Sprint(i, ".db")
		jobs := l.run(text, db, Shard{})
		if a, err := l.verify(db); err != nil || a.Games != jobs || a.Failure() != nil {
			t.Errorf("%s: got %+v: %v", text, a, err)
		}
	}
	jobs := l.run(moodyTournament, "shard.db", Shard{1, 2})
	if a, err := l.verify("shard.db"); err != nil || a.Games != jobs || a.Wrong != 0 {
		t.Errorf("a shard of %d jobs: got %+v: %v", jobs, a, err)
	}
}

func TestKeepingMovesChangesNoGame(t *testing.T) {
	t.Parallel()
	l := flakyFixture(t)
	for i, text := range []string{moodyTournament, mixedTeams} {
		kept, plain := fmt.Sprint(i, "kept.db"), fmt.Sprint(i, "plain.db")
		l.run(text, kept, Shard{})
		l.run(strings.Replace(text, "keep: moves,", "", 1), plain, Shard{})
		if l.results(kept) != l.results(plain) {
			t.Errorf("%s has other results without its moves", text)
		}
		if _, err := l.verify(plain); !input.IsBad(err) || !strings.Contains(err.Error(), "keep: moves") {
			t.Errorf("with no moves: got %v", err)
		}
	}
}

func TestTamperingIsFound(t *testing.T) {
	t.Parallel()
	l := flakyFixture(t)
	l.run(moodyTournament, "matches.db", Shard{})
	l.run(mixedTeams, "teams.db", Shard{})
	const (
		clean   = " WHERE (lane, repeat) = (SELECT lane, repeat FROM job WHERE record NOT LIKE '%fault%' AND record NOT LIKE '%false%' AND record NOT LIKE '%\"turns\":0%' ORDER BY 1, 2)"
		faulted = " WHERE (lane, repeat) = (SELECT lane, repeat FROM job WHERE record LIKE '%fault%' ORDER BY 1 DESC, 2)"
	)
	add := func(key string) string {
		return fmt.Sprintf("UPDATE job SET record = json_set(record, '$.%s', (record ->> '%[1]s') + 1)", key)
	}
	// A forger would also mend the hash.
	forge := func(which string, change func(f *moves.File, move int) int) func() {
		return func() {
			f := testutil.Must(moves.Parse([]byte(l.sql("x.db", "SELECT data FROM kept JOIN blob USING (hash)"+which))))
			r, w := f.Reader(), moves.NewWriter(f.Seats, 1<<f.Bits)
			for range f.Seats * f.Turns {
				w.Add(change(f, r.Next()))
			}
			data := w.Finish(f.Faults...)
			l.sql("x.db", "REPLACE INTO blob VALUES (?1, 0, ?2); UPDATE kept SET hash = ?1"+which, store.Hash(data), data)
		}
	}
	still := forge(clean, func(*moves.File, int) int { return 0 })
	for _, c := range []struct {
		only   string
		change any
		want   string
		all    bool
	}{
		{"", "UPDATE job SET record = json_set(record, '$.seed', '12')" + clean, "its seed is not", false},
		{"", "UPDATE job SET record = json_remove(record, '$.fault', '$.culprit', '$.row_fault', '$.column_fault')" + faulted, "about a fault", false},
		{"", "UPDATE job SET record = 'x'" + clean, "cannot be read", false},
		{"", "DELETE FROM job" + clean, "never played", false},
		{"", "DELETE FROM kept" + clean, "moves are missing", false},
		{"", "UPDATE blob SET data = data || 'x' WHERE hash = (SELECT hash FROM kept" + clean + ")", "their hash", false},
		{"", "UPDATE experiment SET seed = '6'", "experiment's seed", true},
		{"", "UPDATE experiment SET seed = '6'; UPDATE point SET facts = json_set(facts, '$.seed', '6')", "its seed is not", true},
		{"", "UPDATE lane SET labels = '{}'", "in the place of", true},
		{"matches.db", add("row_score") + clean, "its moves give", false},
		{"matches.db", add("column_score") + faulted, "its moves give", false},
		{"matches.db", "UPDATE job SET record = json_set(record, '$.row_exact', '900/1')" + clean, "stored as 900/1", false},
		{"matches.db", still, "its moves give", false},
		{"matches.db", forge(faulted, func(f *moves.File, move int) int { f.Faults[0].After = f.Turns; return move }), "its moves give", false},
		{"teams.db", add("turns") + clean, "is said to score", false},
		{"teams.db", add("bound") + clean, "its starts give", false},
		{"teams.db", "UPDATE job SET record = json_set(record, '$.team[0]', ((record ->> '$.team[0]') + 1) % 3)" + clean, "its team", false},
		{"teams.db", "UPDATE job SET record = json_set(record, '$.culprit', coalesce(record ->> 'culprit', 0) % 3 + 1)" + faulted, "about a fault", false},
		{"teams.db", still, "nobody holding every unit", false},
		{"teams.db", forge(clean, func(*moves.File, int) int { return 15 }), "not those of such a game", false},
	} {
		for _, db := range []string{"matches.db", "teams.db"} {
			if c.only != "" && c.only != db {
				continue
			}
			data := testutil.Must(os.ReadFile(l.path(db)))
			l.write("x.db", string(data))
			if statement, ok := c.change.(string); ok {
				l.sql("x.db", statement)
			} else {
				c.change.(func())()
			}
			a := testutil.Must(l.verify("x.db"))
			if c.all && a.Wrong != a.Games || !c.all && a.Wrong != 1 || !strings.Contains(a.Findings[0], c.want) || (a.Missing == 1) != (c.want == "never played") {
				t.Errorf("%s: got %+v, want %q", db, a, c.want)
			}
		}
	}
	l.sql("matches.db", "UPDATE point SET repeats = 3")
	if _, err := l.verify("matches.db"); err == nil {
		t.Error("a repeat was hidden")
	}
}
