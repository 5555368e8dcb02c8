package repeatedpage

import (
	"context"
	"slices"
	"sync"

	"github.com/agon/agon/game"
	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/jsonapi"
	"github.com/agon/agon/internal/lab"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/random"
)

// maxHandMatches is how many matches by hand are kept between requests.
const maxHandMatches = 16

// handMatches keeps the latest matches by hand. The zero value is ready to use, by many goroutines at once.
type handMatches struct {
	mu      sync.Mutex
	matches []handMatch // the oldest first
}

// A handMatch is a kept match, with the key that finds it.
type handMatch struct {
	key      handKey
	progress *repeatedfamily.HandProgress
}

// A handKey holds all that decides a match by hand, apart from the person's moves.
type handKey struct {
	request
	opponent string
	rounds   int
	noise    string
	seed     random.Seed
	role     game.Role
}

// take returns a match that can go on to these moves, or nil. It is no longer kept, so no two requests share one.
func (kept *handMatches) take(key handKey, moves []int) *repeatedfamily.HandProgress {
	kept.mu.Lock()
	defer kept.mu.Unlock()
	for i, m := range slices.Backward(kept.matches) {
		if m.key == key && m.progress.LeadsTo(moves) {
			kept.matches = slices.Delete(kept.matches, i, i+1)
			return m.progress
		}
	}
	return nil
}

// put keeps a match, in place of the oldest if there is no room.
func (kept *handMatches) put(key handKey, progress *repeatedfamily.HandProgress) {
	kept.mu.Lock()
	defer kept.mu.Unlock()
	if len(kept.matches) == maxHandMatches {
		kept.matches = slices.Delete(kept.matches, 0, 1)
	}
	kept.matches = append(kept.matches, handMatch{key, progress})
}

// A handRequest holds a match's settings, and all the person's moves so far.
type handRequest struct {
	request
	Opponent string     `json:"opponent"`
	Moves    []int      `json:"moves"`
	Settings lab.Values `json:"settings"`
}

// A handAnswer is the match so far, and what the person may know of its next round.
type handAnswer struct {
	answer
	// Left counts the rounds still to play, and Type is the person's own in the next.
	Left    int      `json:"left"`
	Type    *string  `json:"type"`
	Drawing *drawing `json:"drawing"`
}

// playByHand steps the person's match through their new moves. A request holds all the moves so far,
// so a match that is not kept, as after an undo or at a shared address, is stepped again from its seed.
func (kept *handMatches) playByHand(ctx context.Context, w *workspace, q handRequest) (any, error) {
	m, seat := repeatedfamily.NewMatch(), game.Row.String()
	side := setting.Choice(&seat, "role", []string{game.Row.String(), game.Column.String()}, "your role").AsIncidental()
	w.Limit("rounds", maxSlowRounds)
	if err := w.Set(append(m.Settings(), side), q.Settings, "rounds", "noise", "seed", "role"); err != nil {
		return nil, err
	}
	role := roleNamed(seat)
	if err := checkMoves(q.Moves, m.Rounds, w.game.NumActions(role)); err != nil {
		return nil, jsonapi.InField("moves", err)
	}
	opponent, err := w.agent("opponent", q.Opponent)
	if err != nil {
		return nil, err
	}
	table, err := w.tableFor(ctx, opponent, role.Other())
	if err != nil {
		return nil, err
	}
	a := handAnswer{answer: answer{Files: []file{}, Notes: []string{}}, Left: m.Rounds - len(q.Moves), Drawing: drawingOf(table)}
	h := &repeatedfamily.HandMatch{Match: m, Role: role, Length: m.Rounds, Moves: q.Moves}
	key := handKey{q.request, opponent.spec, m.Rounds, m.Noise.RatString(), m.Seed, role}
	if len(q.Moves) > 0 {
		h.Progress = kept.take(key, q.Moves)
		if a.answer, err = runByHand(ctx, w, h, opponent.spec); err != nil {
			return nil, err
		}
		defer kept.put(key, h.Progress) // only once this request has done with it
	}
	ownType, err := h.NextType(w.game)
	if ownType != "" {
		a.Type = &ownType
	}
	return a, err
}

// runByHand steps the match, and answers with the command that repeats it, in which the person is a machine.
func runByHand(ctx context.Context, w *workspace, h *repeatedfamily.HandMatch, opponent string) (answer, error) {
	text := fsm.File("Repeats moves that were made by hand", "", script(w.game.Side(h.Role), h.Moves))
	name, err := w.addMachine("you", string(text))
	if err != nil {
		return answer{}, err
	}
	person, err := w.agent("moves", name)
	if err != nil {
		return answer{}, err
	}
	h.Game, h.Rounds, h.Agents = w.gameSpec, len(h.Moves), make([]string, 2)
	h.Agents[h.Role], h.Agents[h.Role.Other()] = person.spec, opponent
	return w.run(ctx, "opponent", "agon repeated play", h)
}

func checkMoves(moves []int, rounds, actions int) error {
	if len(moves) > rounds {
		return input.Errorf("%d moves are too many for %d rounds; start again, or raise the rounds", len(moves), rounds)
	}
	if i := slices.IndexFunc(moves, func(move int) bool { return move < 0 || move >= actions }); i >= 0 {
		return input.Errorf("move %d is not one of your %d actions, which count from 0; start again", i+1, actions)
	}
	return nil
}

// script returns the machine that makes some moves, whatever happens.
func script(side game.Side, moves []int) *fsm.Table {
	t := &fsm.Table{Side: side, Sight: fsm.NewSight(side, [fsm.Parts]bool{})}
	for i, move := range moves {
		t.States = append(t.States, repeatedfamily.HandState(i))
		t.Choices = append(t.Choices, slices.Repeat([]int32{int32(move)}, side.NumTypes())...)
		t.Next = append(t.Next, int32(min(i+1, len(moves)-1)))
	}
	return t
}
