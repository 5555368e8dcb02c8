package tournament

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
)

// dice is a family of its own. Each lane seats three of five entrants, and each
// throws a die. Entrant 0 crashes when it throws a six.
type dice struct{}

const diceEntrants, diceLanes = 5, 5

type throws [3]int

func (dice) Jobs() experiment.JobGrid             { return experiment.JobGrid{} }
func (dice) Needs(experiment.Batch) Needs         { return Needs{} }
func (dice) Outcome(t *throws) experiment.Outcome { return experiment.Outcome{Record: *t} }

func (dice) Play(_ context.Context, b *Block, done func(int64, *throws) error) error {
	for repeat := b.First; repeat < b.First+b.Count; repeat++ {
		runtime.Gosched()
		stream := random.NewSeed(uint64(b.Lane)).Plus(uint64(100 * repeat)).Stream()
		var t throws
		for seat := range t {
			entrant := (b.Lane + seat) % diceEntrants
			if b.Retired(entrant) {
				continue
			}
			t[seat] = 1 + stream.IntN(6)
			if entrant == 0 && t[seat] == 6 {
				b.Faulted(entrant, &fault.Error{Kind: fault.Crashed})
			}
		}
		if err := done(repeat, &t); err != nil {
			return err
		}
	}
	return nil
}

// A transcript is a subtotal that lists its games.
type transcript struct {
	lane  int
	games []string
	all   *[]string
}

func (s *transcript) Add(repeat int64, t *throws) {
	s.games = append(s.games, fmt.Sprint(s.lane, repeat, *t))
}

func (s *transcript) Merge() { *s.all = append(*s.all, s.games...) }

type countingMonitor struct {
	experiment.Silent
	left atomic.Int64
}

func (m *countingMonitor) Begin(total int64, _ string) { m.left.Add(total) }
func (m *countingMonitor) Advance(units int64)         { m.left.Add(-units) }

func runDice(t *testing.T, threads, retireAfter int, blockSize int64) (games []string, retired []bool) {
	monitor := new(countingMonitor)
	driver := NewDriver(experiment.Runtime{Threads: threads, Monitor: monitor}, dice{}, Setup{})
	retired, err := driver.Run(t.Context(), RunOptions[throws]{
		Entrants: diceEntrants, Lanes: diceLanes, Repeats: 200, BlockSize: blockSize, RetireAfter: retireAfter,
		NewSubtotal: func(lane int) Subtotal[throws] { return &transcript{lane: lane, all: &games} },
	})
	if err != nil || len(games) != diceLanes*200 || monitor.left.Load() != 0 {
		t.Fatalf("played %d games, and progress is short by %d: %v", len(games), monitor.left.Load(), err)
	}
	return games, retired
}

func TestThreadsDoNotChangeWhoIsRetiredWhen(t *testing.T) {
	for _, blockSize := range []int64{1, 7, 150} {
		want, retired := runDice(t, 1, 12, blockSize)
		if !slices.Equal(retired, []bool{true, false, false, false, false}) {
			t.Errorf("retired: %v", retired)
		}
		if got, _ := runDice(t, 8, 12, blockSize); !slices.Equal(got, want) {
			t.Errorf("blocks of %d differ on 8 threads", blockSize)
		}
	}
}

func TestStoredGamesAreThoseOfARunThatRetiresNobody(t *testing.T) {
	want, _ := runDice(t, 3, 0, 30)
	driver := NewDriver(experiment.Runtime{Monitor: experiment.Silent{}}, dice{}, Setup{})
	var got []string
	for lane := range diceLanes {
		for _, part := range [][2]int64{{33, 167}, {0, 33}} {
			testutil.Must(0, driver.Play(t.Context(), experiment.Batch{Lane: lane, First: part[0], Count: part[1]}, func(o experiment.Outcome) error {
				got = append(got, fmt.Sprint(lane, o.Repeat, o.Record))
				return nil
			}))
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Error("the stored games differ")
	}
}

// An idleSystem is enough for agon's parent, which is never built or started.
type idleSystem struct{ protocol.System }

func (idleSystem) MaxProcesses() int64 { return 1 }
func (idleSystem) NewBuilder(context.Context, protocol.Options, func(string)) (protocol.Builder, error) {
	return nil, nil
}

// A substitute for a retired entrant may be a program that none of the block's games was dealt.
func TestAProgramCanTakeASeatThatItWasNotDealt(t *testing.T) {
	var sent strings.Builder
	stdio := struct {
		io.Reader
		io.Writer
	}{strings.NewReader(""), &sent}
	seats := []*protocol.Program{testutil.Must(protocol.Locate(nil, "stdio:me"))}
	programs := NewPrograms(experiment.Runtime{Monitor: experiment.Silent{}, Stdio: stdio, System: idleSystem{}}, Setup{Limits: protocol.DefaultOptions(), Programs: seats})
	testutil.Must(0, programs.TryAll(t.Context()))
	processes := testutil.Must(programs.Open(t.Context(), Needs{}))
	defer processes.Close()
	testutil.Must(processes.Seat(seats))
	if sent.Len() == 0 {
		t.Error("the program was not greeted")
	}
}
