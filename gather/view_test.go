package gather_test

import (
	"fmt"
	"iter"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/gather"
)

// Two games that differ only in what player 1 may not know must look the same
// to it, however it prints its view and whatever it has kept.
func TestAViewShowsOnlyItsNinePlaces(t *testing.T) {
	diary := func(starts []gather.Point) (lines []string) {
		var kept []any
		spy := script(func(v *gather.View) gather.Move {
			// In an unexported field, a value is printed without its own methods.
			type box struct{ view gather.View }
			kept = append(kept, v, *v, box{*v}, v.Units(), v.Marks(gather.Stay), v.Players(gather.West))
			for _, thing := range kept {
				for _, verb := range []string{"%v", "%+v", "%#v", "%s"} {
					lines = append(lines, fmt.Sprintf(verb, thing))
				}
			}
			lines = append(lines, fmt.Sprint(look(v)))
			return gather.East
		})
		team := teamOf(spy, always(gather.North), always(gather.Stay))
		play(t, newGame(board(3, 30, 30)), team, gather.Setup{Starts: starts, MaxTurns: 4})
		return lines
	}
	address := regexp.MustCompile(`0x[0-9a-f]{5,12}\b`)
	apart, together := diary(at(2, 3, 20, 20, 9, 25)), diary(at(28, 11, 15, 22, 15, 21))
	for i := range apart {
		if address.ReplaceAllString(apart[i], "") != address.ReplaceAllString(together[i], "") {
			t.Fatalf("%s\ndiffers from\n%s", apart[i], together[i])
		}
	}
}

func TestViewsAndSetsPointAtNothing(t *testing.T) {
	var check func(reflect.Type)
	check = func(part reflect.Type) {
		switch part.Kind() {
		case reflect.Struct:
			for field := range part.Fields() {
				check(field.Type)
			}
		case reflect.Array:
			check(part.Elem())
		case reflect.Int, reflect.Uint64, reflect.Func:
		default:
			t.Errorf("fmt or reflection could follow a %v", part)
		}
	}
	check(reflect.TypeFor[gather.View]())
	check(reflect.TypeFor[gather.Set]())
}

func TestAKeptViewShowsOnlyThePresent(t *testing.T) {
	var first gather.View
	keeper := script(func(v *gather.View) gather.Move {
		if v.Turn() == 1 {
			first = *v
		}
		if got, want := look(&first), look(v); !reflect.DeepEqual(got, want) {
			t.Errorf("the kept view shows %+v, want %+v", got, want)
		}
		return gather.East
	})
	game, setup := newGame(board(2, 20, 20)), gather.Setup{Starts: at(0, 0, 0, 1), MaxTurns: 5}
	play(t, game, teamOf(keeper, always(gather.Stay)), setup)

	late := script(func(*gather.View) gather.Move { first.Units(); return gather.Stay })
	if got := play(t, game, teamOf(always(gather.Stay), late), setup); got.Culprit != 2 || got.Fault.Kind != fault.Crashed {
		t.Errorf("a view from the last game gave %+v", got)
	}
}

func TestALoopOverOthersEndsWithItsTurn(t *testing.T) {
	var next func() (int, gather.Move, bool)
	var ids []int
	slow := script(func(v *gather.View) gather.Move {
		if v.Turn() == 1 {
			var stop func()
			next, stop = iter.Pull2(v.Others())
			t.Cleanup(stop)
		}
		if id, _, ok := next(); ok {
			ids = append(ids, id)
		}
		return gather.Stay
	})
	// Player 2 leaves the view, and meets player 3 out of sight.
	team := teamOf(slow, always(gather.East), always(gather.Stay))
	play(t, newGame(board(3, 20, 20)), team, gather.Setup{Starts: at(0, 0, 1, 0, 2, 0), MaxTurns: 3})
	if !slices.Equal(ids, []int{2}) {
		t.Errorf("saw players %v, want only 2", ids)
	}
}

func TestOverwritingAViewChangesNothing(t *testing.T) {
	vandal := script(func(v *gather.View) gather.Move { *v = gather.View{}; return gather.Stay })
	got := play(t, newGame(board(2, 9, 1)), teamOf(vandal, always(gather.East)), gather.Setup{Starts: at(4, 0, 0, 0)})
	if want := (gather.Result{Turns: 4, Finished: true}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
