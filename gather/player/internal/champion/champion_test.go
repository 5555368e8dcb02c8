package champion

import (
	"slices"
	"testing"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
)

func play(t *testing.T, b gather.Board, setup gather.Setup, team ...func() gather.Player) gather.Result {
	t.Helper()
	game := testutil.Must(gather.NewGame(b))
	result, err := game.Play(t.Context(), team, setup)
	if err != nil || result.Fault != nil {
		t.Fatalf("%+v: %v, %#v", b, err, result.Fault)
	}
	return result
}

// walking returns the maker of a stranger that always makes one move.
func walking(m gather.Move) func() gather.Player {
	return func() gather.Player { return gather.PlayerFunc(func(*gather.View) gather.Move { return m }) }
}

// watched returns the maker of champions that note the first turn in which one gives up its plan.
func watched(b gather.Board, p plan, gaveUp *int) func() gather.Player {
	fresh := seat(newLayout(b), p)
	return func() gather.Player {
		c := fresh().(*player)
		return gather.PlayerFunc(func(v *gather.View) gather.Move {
			m := c.Move(v)
			if c.part == nil && *gaveUp == 0 {
				*gaveUp = v.Turn()
			}
			return m
		})
	}
}

// The rehearsal has its own quick model of the rules, and the game is its plain twin.
func TestARehearsalAgreesWithTheGame(t *testing.T) {
	stream, compared := random.NewSeed(1).Stream(), 0
	for range 40 {
		b := gather.Board{N: 2, L: 1 + stream.IntN(13), W: 1 + stream.IntN(13)}
		scripts := openings(b)[stream.IntN(3)]
		for range stream.IntN(4) {
			scripts[stream.IntN(2)].vary(max(b.L, b.W), stream)
		}
		r := newRehearsal(b)
		want, got := r.run(scripts), 0
		if len(r.worlds) > 0 {
			continue // some starts are left to the hunt
		}
		compared++
		fresh := seat(newLayout(b), r.tree)
		for cell := range b.L * b.W {
			got += play(t, b, gather.Setup{Starts: []gather.Point{{}, {X: cell % b.L, Y: cell / b.L}}}, fresh).Turns
		}
		if got != want {
			t.Errorf("%+v, %v: the games took %d turns, and the rehearsal %d", b, scripts, got, want)
		}
	}
	if compared < 30 {
		t.Errorf("only %d rehearsals finished from every start", compared)
	}
}

func TestInterceptSkipsNoTurn(t *testing.T) {
	b, stream := gather.Board{N: 2, L: 23, W: 14}, random.NewSeed(1).Stream()
	g := newGaps(b)
	for range 2000 {
		var route []spot
		var p gather.Point
		for heading := gather.Move(stream.IntN(9)); len(route) == 0 || stream.IntN(10) > 0; p = b.Step(p, heading) {
			route = append(route, g.spot(p))
		}
		start := g.spot(gather.Point{X: stream.IntN(b.L), Y: stream.IntN(b.W)})
		apart := func(turn int) int { return g.distance(start + route[min(turn, len(route)-1)]) }
		turns := 0
		for apart(turns) > turns+1 {
			turns++
		}
		if got, want := g.intercept(start, route), 1+2*turns+max(apart(turns)-turns, 0); got != want {
			t.Fatalf("from %d to %v: got %d, want %d", start, route, got, want)
		}
	}
}

// A false alarm costs a whole hunt, so it must be very rare.
func TestTeammatesAreNotTakenForStrangers(t *testing.T) {
	for _, b := range []gather.Board{{N: 4, L: 57, W: 11}, {N: 3, L: 13, W: 28}, {N: 6, L: 4, W: 30}, {N: 12, L: 25, W: 25}} {
		alarms, p := 0, armPlans(b)[0]
		for seed := range uint64(300) {
			gaveUp := 0
			play(t, b, gather.Setup{Seed: random.NewSeed(seed)}, watched(b, p, &gaveUp))
			alarms += min(gaveUp, 1)
		}
		if alarms > 1 {
			t.Errorf("%T on %+v was given up in %d games of 300", p, b, alarms)
		}
	}
}

func TestStrangersGiveThemselvesAway(t *testing.T) {
	b := gather.Board{N: 2, L: 40, W: 40}
	rehearsal := newRehearsal(b)
	rehearsal.run(openings(b)[0])
	for _, c := range []struct {
		sign  string
		plan  plan
		start gather.Point // of the leader, who is the stranger
		move  gather.Move
		by    int
	}{
		{"a row of marks", twoArms{b, across(b), 37}, gather.Point{X: 20, Y: 12}, gather.East, 9},
		{"a row of marks", oneArm{b, 0}, gather.Point{X: 20, Y: 12}, gather.East, 9},
		{"a sight never rehearsed", rehearsal.tree, gather.Point{X: 20, Y: 12}, gather.East, 10},
		{"no mark at all", oneArm{b, 0}, gather.Point{X: 10, Y: 10}, gather.NorthEast, 63},
	} {
		gaveUp := 0
		play(t, b, gather.Setup{Starts: []gather.Point{c.start, {X: 16, Y: 20}}, MaxTurns: 100}, walking(c.move), watched(b, c.plan, &gaveUp))
		if gaveUp == 0 || gaveUp > c.by {
			t.Errorf("%T gave up on %s in turn %d, want by %d", c.plan, c.sign, gaveUp, c.by)
		}
	}
}

func TestAnAuditionPicksTheQuickest(t *testing.T) {
	long, square := gather.Board{N: 6, L: 8, W: 40}, gather.Board{N: 8, L: 24, W: 24}
	for b, best := range map[gather.Board]plan{long: oneArm{long, 4}, square: twoArms{square, across(square), 21}} {
		plans := []plan{nil, mingle{b, 1}, oneArm{b, 4}, twoArms{b, across(b), max(b.L, b.W) - 3}}
		if got, err := audition(t.Context(), newLayout(b), plans); got != best || err != nil {
			t.Errorf("%+v: got %#v, %v", b, got, err)
		}
	}
}

func TestAHuntEndsWithAChartSmallerThanTheBoard(t *testing.T) {
	if g := newLayout(gather.Board{N: 64, L: 4096, W: 4096}); 64*g.sheet.L*g.sheet.W > teamCells {
		t.Errorf("64 charts of %+v are too large", g.sheet)
	}
	b, sheet := gather.Board{N: 2, L: 32, W: 24}, gather.Board{N: 2, L: 16, W: 12}
	fresh := seat(&layout{b, sheet, newSwaths(sheet)}, nil)
	var turns []int
	for seed := range uint64(40) {
		turns = append(turns, play(t, b, gather.Setup{Seed: random.NewSeed(seed)}, fresh, walking(gather.Stay)).Turns)
	}
	if worst := slices.Max(turns); worst > 3*b.L*b.W {
		t.Errorf("a game took %d turns", worst)
	}
}
