package runner

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/proc/toolchain"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep"
)

// ErrNoGame is the error for a game that does not exist, or that the entrant had no part in.
var ErrNoGame = errors.New("there is no such game")

// A Game is what one entrant may know of a stored game: no seed, and nothing that another printed.
type Game struct {
	// ID is safe in a URL.
	ID string `json:"id"`
	// Others are the opponent or the teammates, each once. There are none in a game among copies of itself.
	Others []string `json:"others"`
	// Seat says how it was seated, as in "row" or "3 on 15 x 22".
	Seat string `json:"seat"`
	// Score is its total payoff, or the turns. Theirs is the opponent's, or nil if there is no one opponent.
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
func (r *Runner) Games(ctx context.Context, folder, entrant string, q Query) (games []Game, total int, err error) {
	games = []Game{}
	archive, err := openArchive(ctx, folder)
	if archive == nil {
		return games, 0, err
	}
	defer archive.Close()
	stored, total, err := archive.Games(ctx, entrant, q.Faults, q.Skip, q.Count)
	for i := range stored {
		g, seat := gameFor(entrant, &stored[i])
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
	if !HasBegun(folder) {
		return nil, nil
	}
	return sweep.OpenArchive(ctx, filepath.Join(folder, databaseFile))
}

// gameFor returns a game from the entrant's side, and its first seat, or -1 if it had none.
func gameFor(entrant string, stored *sweep.Game) (g Game, own int) {
	g, own = Game{ID: stored.ID, Others: []string{}}, -1
	for i, s := range stored.Seats {
		if s.Name == entrant {
			g.Fault = cmp.Or(g.Fault, s.Fault)
			if own < 0 {
				own = i
				g.Seat, g.Score, g.Theirs = s.Place, s.Score, s.OpponentScore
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
	return g, own
}

// A Replay is a game with its moves, whose key and shape are the family's own.
type Replay struct {
	Game
	Moves report.Field
}

// MarshalJSON puts the moves beside the game's own keys.
func (r Replay) MarshalJSON() ([]byte, error) {
	game, err := json.Marshal(r.Game)
	if err != nil {
		return nil, err
	}
	moves, err := json.Marshal(map[string]any{r.Moves.Key: r.Moves.Value})
	return slices.Concat(bytes.TrimSuffix(game, []byte("}")), []byte(","), bytes.TrimPrefix(moves, []byte("{"))), err
}

// Replay returns one of an entrant's games, with everyone called as rename says.
func (r *Runner) Replay(ctx context.Context, folder, entrant, id string, rename func(entrants []string) []string) (Replay, error) {
	archive, err := openArchive(ctx, folder)
	if archive == nil {
		return Replay{}, cmp.Or(err, ErrNoGame)
	}
	defer archive.Close()
	stored, err := archive.Game(ctx, entrant, id)
	if stored == nil {
		return Replay{}, cmp.Or(err, ErrNoGame)
	}
	_, seat := gameFor(entrant, stored)
	if seat < 0 {
		return Replay{}, ErrNoGame
	}
	var out Replay
	var names []string
	for _, s := range stored.Seats {
		names = append(names, s.Name)
	}
	if out.Moves, err = archive.Replay(ctx, stored, seat, rename(names)); err != nil {
		return Replay{}, err
	}
	out.Game, _ = gameFor(entrant, stored) // only now do its faults have their logs
	out.Others = rename(out.Others)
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

const pathPart = `[^\s/\\"':,;()\[\]]+`

// absolutePath has what comes before a path, and the path's last part.
var absolutePath = regexp.MustCompile(`(^|[\s"'(\[=]|file:/*)(?:/|[A-Za-z]:[/\\])(?:` + pathPart + `[/\\])+(` + pathPart + `)`)

// pathHider returns a function that leaves the paths of an agent's files as its
// author knows them, and of any other absolute path only the last part.
func pathHider(spec string) func(string) string {
	home := filepath.Dir(spec)
	if info, err := os.Stat(spec); err == nil && info.IsDir() {
		home = spec
	}
	// These are replaced as they are spelt, since they may hold spaces.
	var pairs []string
	if resolved, err := filepath.EvalSymlinks(home); err == nil {
		pairs = append(pairs, resolved+string(filepath.Separator), "", resolved, ".")
	}
	pairs = append(pairs, home+string(filepath.Separator), "", home, ".")
	if cache, err := toolchain.CacheDir(); err == nil {
		pairs = append(pairs, cache, "/cache")
	}
	known := strings.NewReplacer(pairs...)
	return func(text string) string { return absolutePath.ReplaceAllString(known.Replace(text), "$1$2") }
}
