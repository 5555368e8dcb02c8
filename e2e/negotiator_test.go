package e2e

import (
	"bytes"
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/agon/agon"
	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/repeated"
	"github.com/agon/agon/repeated/machine"
	"github.com/agon/agon/repeated/strategy"
)

// leadOfEntrant plays a round robin between s and the built-ins, and returns its
// mean less the best of the others that play both roles.
func leadOfEntrant(t *testing.T, s repeated.Strategy, name string, oneRoleToo bool, flags string) float64 {
	t.Helper()
	c := catalog.Builtin()
	g, err := c.Games.Get(name)
	if err != nil {
		t.Fatal(err)
	}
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
	m, err := machine.Load("../examples/machines/diplomat.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"bos", "bos-moods"} {
		if lead := leadOfEntrant(t, m, name, false, "--repeats=30"); lead <= 0 {
			t.Errorf("%s: it leads by %.3f", name, lead)
		}
	}
}
