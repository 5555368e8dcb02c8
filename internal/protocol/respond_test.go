package protocol

import (
	"fmt"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
)

// BenchmarkRespond measures one move of a built-in strategy on a laptop.
func BenchmarkRespond(b *testing.B) {
	c := catalog.Builtin()
	start := testutil.Must(AgentStarter(b.Context(), testutil.Must(c.Agents.Get("reluctant")), testutil.Must(c.Games.Get("bos"))))
	respond := testutil.Must(start([]byte(`{"game":1,"seed":"1","role":"row"}`)))
	line := []byte(`{"type":"move","game":1,"round":2,"my_type":null,"last":{"action":"stubborn","opponent_action":"stubborn","my_type":null,"opponent_type":null,"payoff":0,"opponent_payoff":0}}`)
	for b.Loop() {
		testutil.Must(respond(nil, line))
	}
}

func TestTheCacheOfMovesChangesNothing(t *testing.T) {
	side := EncodeSide(testutil.Must(catalog.Builtin().Games.Get("bos-moods")).Side(game.Column))
	cached := moveReader{EncodedSide: side, known: map[string]moveMessage{}}
	stream := random.NewSeed(1).Stream()
	for round := range 500 {
		want := moveMessage{ownType: stream.IntN(len(side.types)), hasLast: stream.IntN(9) > 0}
		if want.hasLast {
			want.last = game.Play{
				Action: stream.IntN(len(side.actions)), OpponentAction: stream.IntN(len(side.opponentActions)),
				Type: stream.IntN(len(side.types)), OpponentType: stream.IntN(len(side.opponentTypes)),
			}
		}
		line := fmt.Appendf(nil, `{"type":"move","game":1,"round":%d,"my_type":%s`, round, side.types[want.ownType])
		line = append(side.appendLast(line, want.last, want.hasLast), '}')
		if got, err := cached.read(line); got != want || err != nil {
			t.Fatalf("%s was read as %+v, %v", line, got, err)
		}
	}
}
