package runner

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/game"
	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/repeated"
)

// A telltale faults in its third round or turn, with words that only its author may read.
type telltale struct{}

func (telltale) Act(v *repeated.View) int        { return -(v.Played() / 2) }
func (telltale) Move(v *gather.View) gather.Move { return gather.Move(-(v.Turn() / 3)) }
func (telltale) State() string                   { return "private state" }
func (telltale) Err() error {
	return &fault.Error{Kind: fault.Crashed, Turn: 3, Detail: "private detail", Log: "private log", Sent: `{"seed":"1234567","private":1}`}
}

// replayJSON is a replay of either family, as a page reads it.
type replayJSON struct {
	Game
	Rounds []struct {
		Actions, Chosen [2]string
		Payoffs         [2]json.Number
	}
	Gather struct {
		L, W, Turns int
		Players     []string
		Start       [][2]int
		Moves       [][][2]int
		Finished    bool
	}
}

func (s *testClass) replay(folder, entrant, id string) (out replayJSON, _ error) {
	r, err := s.Replay(s.t.Context(), folder, entrant, id, slices.Clone)
	if err != nil {
		return out, err
	}
	err = json.Unmarshal(testutil.Must(json.Marshal(r)), &out)
	return out, err
}

// replaysOf returns all of an entrant's games, and checks them against its list.
func (s *testClass) replaysOf(folder, entrant string) (all []replayJSON) {
	s.t.Helper()
	games, total, err := s.Games(s.t.Context(), folder, entrant, Query{Count: 500})
	if err != nil || total != len(games) {
		s.t.Fatalf("%d of %d games: %v", len(games), total, err)
	}
	for _, g := range games {
		r, err := s.replay(folder, entrant, g.ID)
		listed := r.Game
		if f := listed.Fault; f != nil {
			listed.Fault = &fault.Error{Kind: f.Kind, Turn: f.Turn, Detail: f.Detail}
		}
		if err != nil || !reflect.DeepEqual(listed, g) {
			s.t.Fatalf("%+v is replayed as %+v: %v", g, r.Game, err)
		}
		all = append(all, r)
	}
	return all
}

// checkPrivacy wants the telltale to see its own words, and the other to see neither those nor the telltale's other games.
func (s *testClass) checkPrivacy(folder, teller, other string) {
	s.t.Helper()
	own, others := s.replaysOf(folder, teller), s.replaysOf(folder, other)
	if text, _ := json.Marshal(others); strings.Contains(string(text), "private") || strings.Contains(string(text), "seed") || !strings.Contains(string(text), `"other_fault":"crashed"`) {
		s.t.Errorf("%s sees %s", other, text)
	}
	if text, _ := json.Marshal(own); !strings.Contains(string(text), "private log") || strings.Contains(string(text), "1234567") {
		s.t.Errorf("%s sees %s", teller, text)
	}
	ids, faults := []string{"", "-", "0-0", "../round.db", others[0].ID + "999", others[0].ID + " ", strings.Replace(others[0].ID, "-", "-+", 1)}, 0
	for _, r := range own {
		if !slices.Contains(r.Others, other) {
			ids = append(ids, r.ID)
		}
		if r.Fault != nil {
			faults++
		}
	}
	for _, id := range ids {
		if _, err := s.replay(folder, other, id); !errors.Is(err, ErrNoGame) {
			s.t.Errorf("%s asks for %q: got %v", other, id, err)
		}
	}
	for name, want := range map[string]int{teller: faults, other: 0, "entrant": 0, "": 0} {
		if _, total, err := s.Games(s.t.Context(), folder, name, Query{Faults: true, Count: 1}); total != want || err != nil {
			s.t.Errorf("%q has %d faults, not %d: %v", name, total, want, err)
		}
	}
}

func TestMatchesAsAnEntrantSeesThem(t *testing.T) {
	t.Parallel()
	s, rules := newTestClass(t), bosRules(classfile.Practice, 2, "telltale", "equilibrium", "mood-swinger")
	s.Catalog.Agents.Add("telltale", "", repeated.StrategyFunc(func(game.Side) repeated.Agent { return telltale{} }))
	rules.Game, rules.Settings["noise"], rules.Settings["self-play"] = "bos-moods", "0.2", "true"
	folder := s.frozen(rules)
	s.played(Round{Folder: folder})
	s.checkPrivacy(folder, "telltale", "equilibrium")

	seats, noisy := map[string]int{}, false
	for _, r := range s.replaysOf(folder, "equilibrium") {
		var totals [2]float64
		for _, turn := range r.Rounds {
			for i, payoff := range turn.Payoffs {
				value, _ := payoff.Float64()
				totals[i] += value
			}
			noisy = noisy || turn.Actions != turn.Chosen
		}
		seats[r.Seat]++
		if len(r.Rounds) != 20 || fmt.Sprint(totals[0], totals[1]) != r.Score.String()+" "+r.Theirs.String() {
			t.Errorf("%+v has %d rounds that pay %v", r.Game, len(r.Rounds), totals)
		}
		if r.Seat == "both" {
			continue
		}
		mirror, err := s.replay(folder, r.Others[0], r.ID)
		if err != nil || mirror.Score != *r.Theirs || mirror.Seat == r.Seat || mirror.Rounds[7].Actions[1] != r.Rounds[7].Actions[0] {
			t.Errorf("the opponent sees %+v as %+v: %v", r.Game, mirror.Game, err)
		}
	}
	if !noisy || seats["both"] != 2 || seats["row"] == 0 || seats["column"] == 0 {
		t.Errorf("the seats are %v, and noise struck: %v", seats, noisy)
	}
}

func TestMixedTeamsAsAnEntrantSeesThem(t *testing.T) {
	t.Parallel()
	s := newTestClass(t)
	s.Catalog.Players.Add("telltale", "", gather.StrategyFunc(func(gather.Board) gather.Player { return telltale{} }))
	folder, entrants := s.frozen(gatherRules(classfile.Trial, "mixed", 3)), s.builtins("telltale", "hunter", "random", "sweeper")
	table, _ := s.played(Round{Folder: folder, Entrants: entrants[:3]})
	s.checkPrivacy(folder, "entrant-1-v1", "entrant-2-v1")
	ids := map[string]bool{}
	for _, e := range entrants[:3] {
		for _, r := range s.replaysOf(folder, e.Name) {
			g := r.Gather
			ids[r.ID] = true
			if !slices.Contains(g.Players, e.Name) || len(g.Start) != 3 || len(g.Moves) != g.Turns ||
				g.Finished && r.Score.String() != fmt.Sprint(g.Turns) || r.Seat != fmt.Sprintf("3 on %d x %d", g.L, g.W) || r.Theirs != nil {
				t.Errorf("%s sees %+v with %+v", e.Name, r.Game, g)
			}
		}
	}
	if int64(len(ids)) != table.Games {
		t.Errorf("the entrants see %d of %d games", len(ids), table.Games)
	}
	// A new entrant changes every team.
	s.played(Round{Folder: folder, Entrants: entrants})
	for id := range ids {
		if _, err := s.replay(folder, "entrant-2-v1", id); !errors.Is(err, ErrNoGame) {
			t.Errorf("the old game %s: got %v", id, err)
		}
	}
}

func TestGamesOfARollingRound(t *testing.T) {
	t.Parallel()
	s := newTestClass(t)
	folder, entrants := s.frozen(bosRules(classfile.Practice, 2, "follower")), s.machines(3)
	name := entrants[2].Name
	_, err := s.replay(folder, name, "0-0")
	if a, failure := s.Verify(t.Context(), folder); len(s.replaysOf(folder, name)) > 0 || !errors.Is(err, ErrNoGame) || a.Games != 0 || failure != nil {
		t.Errorf("before any game: got %v, and %+v: %v", err, a, failure)
	}
	s.played(Round{Folder: folder, Entrants: entrants[1:]})
	before := s.replaysOf(folder, name)
	page, total, err := s.Games(t.Context(), folder, name, Query{Skip: 3, Count: 2})
	if err != nil || total != len(before) || len(page) != 2 || page[0].ID != before[3].ID || page[1].ID != before[4].ID {
		t.Errorf("a page has %+v of %d: %v", page, total, err)
	}
	table, _ := s.played(Round{Folder: folder, Entrants: entrants})
	for _, old := range before {
		if now, err := s.replay(folder, name, old.ID); err != nil || !reflect.DeepEqual(now, old) {
			t.Errorf("%+v became %+v: %v", old.Game, now.Game, err)
		}
	}

	if a, err := s.Verify(t.Context(), folder); err != nil || a.Games != table.Games || a.Wrong != 0 || a.Seed != "7" {
		t.Errorf("got %+v: %v", a, err)
	}
	db, _ := sql.Open("sqlite", filepath.Join(folder, databaseFile))
	defer db.Close()
	if _, err := db.Exec("UPDATE job SET record = json_set(record, '$.row_score', 1000) WHERE lane = 1 AND repeat = 0; DELETE FROM job WHERE lane = 2 AND repeat = 1"); err != nil {
		t.Fatal(err)
	}
	if a, err := s.Verify(t.Context(), folder); err != nil || a.Wrong != 2 || a.Missing != 1 || len(a.Findings) != 2 {
		t.Errorf("after tampering: got %+v: %v", a, err)
	}
}

func TestAProgramsLogHasItsOwnPathsOnly(t *testing.T) {
	testutil.Long(t)
	testutil.NeedProgram(t, "python3")
	s := newTestClass(t)
	spec := s.put("agents/1/mine.py", "from agon import Agent\n\nclass Mine(Agent):\n    def act(self, match):\n        raise ValueError(__file__)\n")
	folder := s.frozen(bosRules(classfile.Final, 1, "follower"))
	s.played(Round{Folder: folder, Entrants: []Entrant{{"entrant-1-v1", spec}}})
	for _, r := range s.replaysOf(folder, "entrant-1-v1") {
		if f := r.Fault; f == nil || !strings.Contains(f.Log, `File "mine.py", line 5`) || strings.Contains(f.Detail+f.Log, "agents") || !strings.Contains(f.Sent, `"seed":null`) {
			t.Errorf("got %#v", f)
		}
	}
	if a, err := s.Verify(t.Context(), folder); err != nil || a.Games == 0 || a.Wrong != 0 {
		t.Errorf("got %+v: %v", a, err)
	}
}
