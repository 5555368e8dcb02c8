package proc

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
)

// The test binary is also an agent that defects in one game. Its argument goes between an answer's keys.
func TestMain(m *testing.M) {
	if len(os.Args) != 3 || os.Args[1] != "agent" {
		os.Exit(m.Run())
	}
	answer := []byte(`{"game":1` + os.Args[2] + `"action":"defect"}` + "\n")
	fmt.Println(`{"type":"ready"}`)
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		if bytes.HasPrefix(lines.Bytes(), []byte(`{"type":"move"`)) {
			os.Stdout.Write(answer)
		}
	}
}

// start starts that agent, and returns a function that plays its one match against a cooperator.
func start(t testing.TB, separator string, rounds int) (play func()) {
	program := testutil.Must(protocol.Locate(System{}, fmt.Sprintf(`exec:"%s" agent "%s"`, os.Args[0], separator)))
	host := &protocol.Host{Options: protocol.DefaultOptions(), System: System{}, Note: func(string) {}, Echo: func(string) {}}
	host.Memory = 0 // The race detector maps far more than it uses.
	host.MoveTimeout *= 60
	if err := host.Build(t.Context(), []*protocol.Program{program}, 1, 1); err != nil {
		t.Fatal(err)
	}
	batch := testutil.Must(host.Open(t.Context(), protocol.Repeated, 1))
	t.Cleanup(batch.Close)
	g := testutil.Must(catalog.Builtin().Games.Get("ipd"))
	agent := testutil.Must(batch.Seat([]*protocol.Program{program}))[0].Agent(protocol.EncodeSide(g.Side(game.Row)))
	match := testutil.Must(repeated.NewMatch(g, repeated.Rules{Rounds: rounds}))
	return func() {
		result, err := match.Play(t.Context(), random.NewSeed(1), agent, repeated.AgentFunc(func(*repeated.View) int { return 0 }))
		if err != nil || result.Scores[game.Row].RatString() != fmt.Sprint(5*rounds) {
			t.Fatalf("got %+v, %v", result, err)
		}
	}
}

func TestAProcessPlaysAMatch(t *testing.T) { start(t, ",", 10)() }

// BenchmarkMove measures one move's round trip to a process. A space in the answer keeps it off the fast path of parsing.
func BenchmarkMove(b *testing.B) {
	for _, c := range []struct{ name, separator string }{{"usual", ","}, {"spaced", ", "}} {
		b.Run(c.name, func(b *testing.B) {
			play := start(b, c.separator, b.N)
			b.ResetTimer()
			play()
		})
	}
}
