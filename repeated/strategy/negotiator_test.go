package strategy_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/agon/agon"
	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
	"github.com/agon/agon/repeated/machine"
	"github.com/agon/agon/repeated/strategy"
)

// negotiatorGame returns a built-in game, or parses one that is written out.
func negotiatorGame(t testing.TB, text string) *game.Game {
	t.Helper()
	g, err := catalog.Builtin().Games.Get(text)
	if strings.Contains(text, "payoffs") {
		g, err = game.Parse("variant.yaml", []byte(text))
	}
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// negotiate returns a function that plays a match between negotiators, and gives their means a round.
func negotiate(t testing.TB, g *game.Game, rules repeated.Rules) func(seed uint64) [2]float64 {
	t.Helper()
	match, err := repeated.NewMatch(g, rules)
	var seats [2]func() repeated.Agent
	for role := 0; role < 2 && err == nil; role++ {
		seats[role], err = strategy.Negotiator{}.Prepare(t.Context(), g.Side(game.Role(role)))
	}
	if err != nil {
		t.Fatal(err)
	}
	return func(seed uint64) (means [2]float64) {
		r, err := match.Play(t.Context(), random.NewSeed(seed), seats[0](), seats[1]())
		if err != nil || r.Faults[0] != nil || r.Faults[1] != nil {
			t.Fatal(err, r.Faults)
		}
		for role, score := range r.Scores {
			total, _ := score.Float64()
			means[role] = total / float64(r.Rounds)
		}
		return means
	}
}

// leadOfEntrant plays a round robin between s and the built-ins, and returns its
// mean less the best of the others that play both roles.
func leadOfEntrant(t *testing.T, s repeated.Strategy, name string, oneRoleToo bool, flags string) float64 {
	t.Helper()
	c, g := catalog.Builtin(), negotiatorGame(t, name)
	args := append([]string{"repeated", "tournament", name, "entrant", "--seed=2718", "--format=csv"}, strings.Fields(flags)...)
	for _, rival := range c.Agents.Names() {
		r, _ := c.Agents.Get(rival)
		_, asRow := r.Prepare(t.Context(), g.Side(game.Row))
		_, asColumn := r.Prepare(t.Context(), g.Side(game.Column))
		if rival != "negotiator" && (asRow == nil && asColumn == nil || oneRoleToo && (asRow == nil || asColumn == nil)) {
			args = append(args, rival)
		}
	}
	c.Agents.Add("entrant", "The strategy under test", s)
	var out bytes.Buffer
	code := agon.Run(t.Context(), c, args, &out, io.Discard)
	rows, err := csv.NewReader(&out).ReadAll()
	if code != 0 || err != nil {
		t.Fatal(args, code, err)
	}
	own, best := 0.0, 0.0
	for _, row := range rows[1:] {
		field := func(name string) string { return row[slices.Index(rows[0], name)] }
		if mean, _ := strconv.ParseFloat(field("mean"), 64); field("agent") == "entrant" {
			own = mean
		} else if field("role") == "both" {
			best = max(best, mean)
		}
	}
	return own - best
}

func TestNegotiatorComesFirst(t *testing.T) {
	for _, c := range []struct {
		game       string
		oneRoleToo bool
		flags      string
		lead       float64
	}{
		{"bos", false, "", 0.3},
		{"bos", false, "--noise=0.02", 0.2},
		{"bos", false, "--self-play=false --repeats=40", 0}, // docs/researchers/negotiator.md says why it is close
		{"bos-moods", false, "", 0.1},
		{"bos-moods", false, "--noise=0.02", 0.05},
		{"bos-moods", false, "--self-play=false", 0.1},
		{"bos-moods", true, "", 0.1},
	} {
		if lead := leadOfEntrant(t, strategy.Negotiator{}, c.game, c.oneRoleToo, c.flags); lead <= c.lead {
			t.Errorf("%+v: it leads by %.3f", c, lead)
		}
	}
}

func TestDiplomatComesFirst(t *testing.T) {
	m, err := machine.Load("../../examples/machines/diplomat.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"bos", "bos-moods"} {
		if lead := leadOfEntrant(t, m, name, false, "--repeats=30"); lead <= 0 {
			t.Errorf("%s: it leads by %.3f", name, lead)
		}
		t.Logf("%s: %.3f of the best replies' sum", name, shareOfBest(t, m, negotiatorGame(t, name), 2718, 300))
	}
}

func TestNegotiatorSharesWithItself(t *testing.T) {
	for _, c := range []struct {
		game  string
		rules repeated.Rules
		least float64 // in each seat
	}{
		{"bos", repeated.Rules{}, 4.7},
		{"bos", repeated.Rules{Noise: big.NewRat(1, 50)}, 4},
		{"bos-classic", repeated.Rules{}, 4.7},
		{"bos-moods", repeated.Rules{}, 3.5},
		{"{actions: [yield, insist], payoffs: [[[-9, -9], [10, 20]], [[20, 10], [0, 0]]]}", repeated.Rules{}, 14},
	} {
		play, sums := negotiate(t, negotiatorGame(t, c.game), c.rules), [2]float64{}
		for seed := range uint64(200) {
			means := play(seed)
			sums[0], sums[1] = sums[0]+means[0]/200, sums[1]+means[1]/200
		}
		t.Logf("%s, noise %v: %.3f", c.game, c.rules.Noise, sums)
		if min(sums[0], sums[1]) < c.least {
			t.Errorf("%s: want at least %v", c.game, c.least)
		}
	}
}

// The constants were tuned on the machines of seed 1.
func TestNegotiatorLearnsRandomMachines(t *testing.T) {
	for _, name := range []string{"bos", "bos-moods"} {
		share := shareOfBest(t, strategy.Negotiator{}, negotiatorGame(t, name), 2718, 300)
		t.Logf("%s: %.3f of the best replies' sum", name, share)
		if share < 0.9 || share > 1 {
			t.Errorf("%s: want from 0.9 to 1", name)
		}
	}
}

func TestNegotiatorRefusesOtherGames(t *testing.T) {
	for _, name := range []string{"ipd", "stag-hunt", "matching-pennies", "rock-paper-scissors", "{actions: [a, b], payoffs: [[[1, 1], [1, 1]], [[1, 1], [1, 1]]]}"} {
		for _, role := range []game.Role{game.Row, game.Column} {
			if _, err := (strategy.Negotiator{}).Prepare(t.Context(), negotiatorGame(t, name).Side(role)); !input.IsBad(err) {
				t.Errorf("%s as %v: %v", name, role, err)
			}
		}
	}
}

// BenchmarkNegotiator plays against random, which keeps it planning in every round.
func BenchmarkNegotiator(b *testing.B) {
	for _, name := range []string{"bos", "bos-moods"} {
		for _, rounds := range []int{100, 1_000_000} {
			b.Run(fmt.Sprint(name, "/", rounds), func(b *testing.B) {
				g := negotiatorGame(b, name)
				match, _ := repeated.NewMatch(g, repeated.Rules{Rounds: rounds})
				row, _ := strategy.Random{}.Prepare(b.Context(), g.Side(game.Row))
				column, _ := strategy.Negotiator{}.Prepare(b.Context(), g.Side(game.Column))
				for seed := uint64(0); b.Loop(); seed++ {
					if _, err := match.Play(b.Context(), random.NewSeed(seed), row(), column()); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
