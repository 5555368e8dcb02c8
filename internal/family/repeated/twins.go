package repeated

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
)

// Two agents play alike if they make the same moves in this many trial matches, of at most this length.
const (
	trialMatches = 200
	trialRounds  = 250
)

// dropTwins leaves one of each set of agents that play alike, since
// together they would give their strategy several shares of the start.
func (run *roundRobinRun) dropTwins(ctx context.Context, rt experiment.Runtime) error {
	// A strategy that takes parameters is there only by their defaults, so it is the first to go.
	hasParams := map[string]int{}
	for _, entry := range rt.Catalog.Agents.Entries() {
		hasParams[entry.Name] = min(1, len(entry.Defaults))
	}
	var dropped []string
	for _, role := range DistinctRoles(run.game) {
		candidates := slices.DeleteFunc(slices.Clone(run.agents), func(a *Agent) bool { return a.NewAgent[role] == nil })
		slices.SortStableFunc(candidates, func(a, b *Agent) int {
			return cmp.Or(hasParams[a.Name]-hasParams[b.Name], cmp.Compare(a.states(role), b.states(role)))
		})
		noiseless, noisy := map[[32]byte]*Agent{}, map[[32]byte]*Agent{}
		for _, a := range candidates {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			plain := run.trialMoves(a, role, false)
			slipping := plain
			if run.Noise.Sign() > 0 {
				slipping = run.trialMoves(a, role, true)
			}
			twin := noisy[slipping]
			if hasParams[a.Name] > 0 {
				twin = noiseless[plain]
			}
			if twin == nil {
				noiseless[plain], noisy[slipping] = cmp.Or(noiseless[plain], a), a
				continue
			}
			a.NewAgent[role] = nil
			if run.game.Symmetric() {
				a.NewAgent[game.Column] = nil
				dropped = append(dropped, fmt.Sprintf("%s (like %s)", a.Name, twin.Name))
			} else {
				dropped = append(dropped, fmt.Sprintf("%s as %v (like %s)", a.Name, role, twin.Name))
			}
		}
	}
	if dropped != nil {
		rt.Monitor.Note("Left out, since they play like another agent: " + strings.Join(dropped, ", "))
	}
	run.agents = slices.DeleteFunc(run.agents, func(a *Agent) bool { return a.NewAgent[game.Row] == nil && a.NewAgent[game.Column] == nil })
	run.Agents = nil // An agent may be left out of one role only, which no list of names could repeat.
	return run.scheduleMeetings()
}

// states returns the size of an agent's machine. An agent that is no machine counts as larger than any.
func (a *Agent) states(role game.Role) int {
	if a.Tables[role] == nil {
		return math.MaxInt
	}
	return len(a.Tables[role].States)
}

// trialMoves returns a hash of an agent's moves against opponents that range from constant to
// erratic. Every agent meets the same opponents and random numbers, whatever the run's seed.
func (run *roundRobinRun) trialMoves(a *Agent, role game.Role, slips bool) [32]byte {
	side, moves := run.game.Side(role), []byte(nil)
	for trial := range uint64(trialMatches) {
		var streams [2]random.Stream
		random.NewSeed(trial).Streams(streams[:])
		chance, relay, player := &streams[0], repeated.NewRelay(side, streams[1]), a.NewAgent[role](nil)
		usual := chance.IntN(side.NumOpponentActions())
		erratic, slipping := chance.Float64(), chance.Float64()/4
		for range min(run.Rounds, trialRounds) {
			p := game.Play{Type: chance.IntN(side.NumTypes()), OpponentType: chance.IntN(side.NumOpponentTypes()), OpponentAction: usual}
			p.Action = tryAct(player, relay.View(p.Type))
			if p.Action < 0 || p.Action >= side.NumActions() {
				return sha256.Sum256([]byte(a.Name)) // One that faults is like no other.
			}
			moves = binary.AppendUvarint(moves, uint64(p.Action))
			if chance.Float64() < float64(erratic*erratic) {
				p.OpponentAction = chance.IntN(side.NumOpponentActions())
			}
			if slips && chance.Float64() < slipping {
				p.Action = chance.IntN(side.NumActions())
			}
			relay.Add(p)
		}
	}
	return sha256.Sum256(moves)
}

// tryAct returns -1 if the agent panics.
func tryAct(a repeated.Agent, v *repeated.View) (action int) {
	defer func() {
		if recover() != nil {
			action = -1
		}
	}()
	return a.Act(v)
}
