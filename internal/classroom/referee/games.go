package referee

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/game"
	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/sweep"
)

// ErrNoGame is for a game that does not exist, or that the entrant had no part in.
var ErrNoGame = errors.New("there is no such game")

// A Game is as one entrant may know it: with no seed, and nothing that another printed.
type Game struct {
	// ID is safe in a URL.
	ID string `json:"id"`
	// Others are the opponent or the teammates, each once. There are none in a game among copies of itself.
	Others []string `json:"others"`
	// Seat is "row", "column" or "both"; in gather the board, as in "3 on 15 x 22".
	Seat string `json:"seat"`
	// Score is its total payoff, or the turns. Theirs is the opponent's, and nil in gather.
	Score  json.Number  `json:"score"`
	Theirs *json.Number `json:"theirs"`
	// Fault is its own, and has its log only in a [Replay]. OtherFault is the kind of another's.
	Fault      *fault.Error `json:"fault"`
	OtherFault fault.Kind   `json:"other_fault,omitempty"`
}

// A Query chooses among an entrant's games.
type Query struct {
	// Faults chooses those in which the entrant itself faulted.
	Faults      bool
	Skip, Count int
}

// Games returns some of an entrant's games and how many match, also while the round is played.
func (r *Referee) Games(ctx context.Context, folder, entrant string, q Query) (games []Game, total int, err error) {
	games = []Game{}
	archive, err := openArchive(ctx, folder)
	if archive == nil {
		return games, 0, err
	}
	defer archive.Close()
	stored, total, err := archive.Games(ctx, entrant, q.Faults, q.Skip, q.Count)
	for i := range stored {
		g, seat := knownTo(entrant, &stored[i])
		if seat < 0 { // its record was changed
			total--
			continue
		}
		if f := g.Fault; f != nil {
			g.Fault = forAuthor(*f.Brief(), folder, archive.Paths(ctx, &stored[i], seat))
		}
		games = append(games, g)
	}
	return games, total, err
}

// openArchive returns nil if the round has no games yet.
func openArchive(ctx context.Context, folder string) (*sweep.Archive, error) {
	path := filepath.Join(folder, databaseFile)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return sweep.OpenArchive(ctx, path)
}

// knownTo returns a game from the entrant's side, and its first seat, or -1 if it had none.
func knownTo(entrant string, stored *sweep.Game) (g Game, own int) {
	g, own = Game{ID: stored.ID, Others: []string{}}, -1
	for i, s := range stored.Seats {
		if s.Name == entrant {
			g.Fault = cmp.Or(g.Fault, s.Fault)
			if own < 0 {
				own, g.Score = i, s.Score
			}
			continue
		}
		if !slices.Contains(g.Others, s.Name) {
			g.Others = append(g.Others, s.Name)
		}
		if s.Fault != nil {
			g.OtherFault = s.Fault.Kind
		}
	}
	switch b := stored.Board; {
	case b.N > 0:
		g.Seat = fmt.Sprintf("%d on %d x %d", b.N, b.L, b.W)
	case len(g.Others) == 0:
		g.Seat, g.Theirs = "both", &stored.Seats[game.Column].Score
	case own >= 0:
		g.Seat, g.Theirs = game.Role(own).String(), &stored.Seats[game.Role(own).Other()].Score
	}
	return g, own
}

// A Replay is a game with its moves. It has Rounds or Gather.
type Replay struct {
	Game
	Rounds []Turn  `json:"rounds,omitempty"`
	Gather *Gather `json:"gather,omitempty"`
}

// A Turn is one round of a match. Its pairs are the entrant's own, and then the opponent's.
type Turn struct {
	// Actions are as played, and Chosen as they were before noise.
	Actions [2]string      `json:"actions"`
	Chosen  [2]string      `json:"chosen"`
	Types   [2]*string     `json:"types"`
	Payoffs [2]json.Number `json:"payoffs"`
}

// mostShown bounds the memory of one answer. It is past the turn cap of every board of the course.
const mostShown = 2_000_000

// A Gather is a game of gather. Its lists are by id.
type Gather struct {
	L        int      `json:"l"`
	W        int      `json:"w"`
	Players  []string `json:"players"`
	Start    [][2]int `json:"start"`
	Finished bool     `json:"finished"`
	// Turns counts those that were played. Moves holds each one's [dx, dy], up to mostShown moves in all.
	Turns int        `json:"turns"`
	Moves [][][2]int `json:"moves"`
}

// Replay returns one of an entrant's games.
func (r *Referee) Replay(ctx context.Context, folder, entrant, id string) (Replay, error) {
	archive, err := openArchive(ctx, folder)
	if archive == nil {
		return Replay{}, cmp.Or(err, ErrNoGame)
	}
	defer archive.Close()
	stored, err := archive.Game(ctx, entrant, id)
	if stored == nil {
		return Replay{}, cmp.Or(err, ErrNoGame)
	}
	_, seat := knownTo(entrant, stored)
	if seat < 0 {
		return Replay{}, ErrNoGame
	}
	var out Replay
	watcher := experiment.Watcher{Round: func(round experiment.RetracedRound) {
		out.Rounds = append(out.Rounds, Turn{from(seat, round.Actions), from(seat, round.Chosen), from(seat, round.Types), from(seat, round.Payoffs)})
	}}
	if b := stored.Board; b.N > 0 {
		out.Gather = &Gather{L: b.L, W: b.W, Finished: stored.Finished, Moves: [][][2]int{}}
		for _, s := range stored.Seats {
			out.Gather.Players = append(out.Gather.Players, s.Name)
		}
		watcher.Frame = out.Gather.observe
	}
	if err := archive.Retrace(ctx, stored, watcher); err != nil {
		return Replay{}, err
	}
	out.Game, _ = knownTo(entrant, stored)
	if out.Fault != nil {
		out.Fault = forAuthor(*out.Fault, folder, archive.Paths(ctx, stored, seat))
	}
	return out, nil
}

// forAuthor returns a fault without the server's paths, or the seed that its agent was sent.
func forAuthor(f fault.Error, folder string, specs []string) *fault.Error {
	for _, spec := range specs {
		if !filepath.IsAbs(spec) {
			spec, _ = filepath.Abs(filepath.Join(folder, spec))
		}
		hide := pathHider(spec)
		f.Detail, f.Log = hide(f.Detail), hide(f.Log)
	}
	f.Sent = sentSeed.ReplaceAllLiteralString(f.Sent, `"seed":null`)
	return &f
}

var sentSeed = regexp.MustCompile(`"seed":"\d*"?`)

// from puts one role's half of a pair first.
func from[T any](role int, pair [2]T) [2]T { return [2]T{pair[role], pair[1-role]} }

func (g *Gather) observe(f *gather.Frame) error {
	if f.Turn == 0 {
		for _, p := range f.Positions {
			g.Start = append(g.Start, [2]int{p.X, p.Y})
		}
		return nil
	}
	g.Turns = f.Turn
	if f.Turn*len(f.Moves) <= mostShown {
		deltas := make([][2]int, len(f.Moves))
		for i, m := range f.Moves {
			deltas[i][0], deltas[i][1] = m.Delta()
		}
		g.Moves = append(g.Moves, deltas)
	}
	return nil
}
