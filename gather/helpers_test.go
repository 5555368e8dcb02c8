package gather_test

import (
	"testing"

	"github.com/agon/agon/gather"
)

// A script is a player made of a function.
type script func(*gather.View) gather.Move

func (s script) Move(v *gather.View) gather.Move { return s(v) }

func always(m gather.Move) script { return func(*gather.View) gather.Move { return m } }

func wander(v *gather.View) gather.Move { return gather.Move(v.Random().IntN(int(gather.NumMoves))) }

func teamOf(players ...gather.Player) (team []func() gather.Player) {
	for _, p := range players {
		team = append(team, func() gather.Player { return p })
	}
	return team
}

// at pairs up coordinates: x, y, x, y and so on.
func at(xy ...int) (points []gather.Point) {
	for i := 0; i < len(xy); i += 2 {
		points = append(points, gather.Point{X: xy[i], Y: xy[i+1]})
	}
	return points
}

func board(n, l, w int) gather.Board { return gather.Board{N: n, L: l, W: w} }

func newGame(t testing.TB, b gather.Board) *gather.Game {
	game, err := gather.NewGame(b)
	if err != nil {
		t.Fatal(err)
	}
	return game
}

func play(t testing.TB, game *gather.Game, team []func() gather.Player, setup gather.Setup) gather.Result {
	result, err := game.Play(t.Context(), team, setup)
	if err != nil {
		t.Fatal(err)
	}
	return result
}
