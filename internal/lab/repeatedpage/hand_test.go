package repeatedpage_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/lab"
	"github.com/agon/agon/internal/lab/repeatedpage"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
)

func TestPlayByHandTellsOnlyWhatTheRulesAllow(t *testing.T) {
	c := newClient(t)
	type round struct{ Types, Chosen, Actions [2]string }
	const members = `"game": "bos-moods", "opponent": "fictitious-play", "moves": [%s], ` + noisyRules + `, "role": %q}`
	moves := strings.Split("0,1,1,0,0,0,1,0,1,1,0,1", ",")
	for role, seat := range []string{"row", "column"} {
		whole := decode[struct{ Rounds []round }](t, c.ask("hand", members, strings.Join(moves, ","), seat).Result).Rounds
		for n, next := range whole {
			a := c.ask("hand", members, strings.Join(moves[:n], ","), seat)
			if past := decode[struct{ Rounds []round }](t, a.Result).Rounds; len(past) != n || n > 0 && !reflect.DeepEqual(past, whole[:n]) {
				t.Errorf("after %d moves as %s: %v is not the start of %v", n, seat, past, whole)
			}
			if own := next.Types[role]; (a.Type == nil) != (own == "") || a.Type != nil && *a.Type != own {
				t.Errorf("after %d moves as %s: the type shown is not the next round's own, %q", n, seat, own)
			}
			if want := map[string]string{"0": "stubborn", "1": "compromise"}[moves[n]]; next.Chosen[role] != want {
				t.Errorf("move %d as %s is %s, not %s", n+1, seat, next.Chosen[role], want)
			}
		}
	}
}

// A handServer keeps its matches from one request to the next. Its agent "counter" counts its moves, and faults in round 6.
type handServer struct {
	t       *testing.T
	route   lab.Route
	library *lab.Library
	acts    atomic.Int64
}

func newHandServer(t *testing.T) *handServer {
	s, c := &handServer{t: t, route: repeatedpage.Routes()["/api/repeated/hand"]}, catalog.Builtin()
	c.Agents.Add("counter", "Counts its moves", repeated.StrategyFunc(func(game.Side) repeated.Agent {
		return repeated.AgentFunc(func(v *repeated.View) int {
			s.acts.Add(1)
			return v.Random().IntN(2) + 2*(v.Played()/5)
		})
	}))
	s.library = lab.NewLibrary(c)
	return s
}

// A handQuery is a request to play by hand.
type handQuery struct {
	Game     string            `json:"game"`
	Opponent string            `json:"opponent"`
	Mine     string            `json:"mine"`
	Moves    []int             `json:"moves"`
	Settings map[string]string `json:"settings"`
}

func (s *handServer) ask(q handQuery) string {
	result, err := s.route(s.t.Context(), s.library, lab.Request{Body: bytes.NewReader(testutil.Must(json.Marshal(q)))})
	if err != nil {
		s.t.Errorf("%+v: %v", q, err)
	}
	return string(testutil.Must(json.Marshal(result)))
}

func TestAMoveByHandPlaysOneRound(t *testing.T) {
	s := newHandServer(t)
	expect := func(what string, acts int64, seed int, moves ...int) {
		t.Helper()
		s.ask(handQuery{Game: "bos", Opponent: "counter", Moves: moves, Settings: map[string]string{"seed": fmt.Sprint(seed)}})
		if got := s.acts.Swap(0); got != acts {
			t.Errorf("%s: the opponent moved %d times, want %d", what, got, acts)
		}
	}
	expect("the start", 0, 0)
	expect("the first move", 1, 0, 1)
	expect("the second move", 1, 0, 1, 0)
	expect("two quick moves", 2, 0, 1, 0, 0, 1)
	expect("a reload", 0, 0, 1, 0, 0, 1)
	expect("an undo", 3, 0, 1, 0, 0)
	const kept = 16
	for seed := 1; seed <= kept; seed++ {
		expect("another match", 1, seed, 1)
	}
	expect("the oldest match that is kept", 1, 1, 1, 1)
	expect("a match that was dropped", 4, 0, 1, 0, 0, 0)
}

func TestAKeptMatchAnswersAsAFreshOneDoes(t *testing.T) {
	s, r := newHandServer(t), random.NewSeed(1).Stream()
	pick := func(options ...string) string { return options[r.IntN(len(options))] }
	q := handQuery{Game: "bos", Opponent: "@mine", Mine: ditherer, Settings: map[string]string{"seed": "1", "rounds": "8"}}
	for range 300 {
		switch r.IntN(16) {
		case 0:
			q.Game = pick("bos", "bos-moods")
		case 1:
			q.Opponent = pick("@mine", "counter", "fictitious-play")
		case 2:
			q.Mine = strings.NewReplacer("1/3", "1", "2/3", "0").Replace(ditherer)
		case 3:
			q.Mine = ditherer
		case 4:
			q.Settings["seed"] = pick("1", "2")
		case 5:
			q.Settings["noise"] = pick("0", "1/3")
		case 6:
			q.Settings["role"] = pick("row", "column")
		case 7:
			q.Settings["rounds"] = pick("8", "9")
		case 8, 9:
			q.Moves = q.Moves[:r.IntN(len(q.Moves)+1)]
		default:
			q.Moves = append(q.Moves[:min(len(q.Moves), 7)], r.IntN(2))
		}
		want := newHandServer(t).ask(q)
		// Two tabs may send the same request at once.
		var tabs sync.WaitGroup
		for range 1 + r.IntN(2) {
			tabs.Go(func() {
				if got := s.ask(q); got != want {
					t.Errorf("%+v: got %s, want %s", q, got, want)
				}
			})
		}
		tabs.Wait()
	}
}
