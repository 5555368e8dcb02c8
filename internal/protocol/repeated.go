package protocol

import (
	"encoding/json"
	"strconv"
	"time"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/repeated"
)

// quickMove is the longest that an agent's last move may have taken for it to think
// at the same time as its opponent. Slower ones take turns, so that they do not
// compete for a CPU while on the clock.
const quickMove = 2 * time.Millisecond

// An EncodedSide is one side of a game, written in JSON ahead of the messages that need it. It is immutable.
type EncodedSide struct {
	side game.Side
	// start holds the start message's keys. The rest are values in JSON.
	start                    []byte
	actions, opponentActions []string
	types, opponentTypes     []string
	payoffs                  [][2]json.Number // by outcome: mine and the opponent's
	index                    map[string]int   // of the actions, by folded name
}

// EncodeSide encodes one side of a game.
func EncodeSide(side game.Side) *EncodedSide {
	g, me, opponent := side.Game(), side.Me(), side.Opponent()
	e := &EncodedSide{
		side: side, index: input.Index(me.Actions), payoffs: make([][2]json.Number, g.NumOutcomes()),
		actions: quoteAll(me.Actions), opponentActions: quoteAll(opponent.Actions), types: quoteAll(me.TypeNames()), opponentTypes: quoteAll(opponent.TypeNames()),
	}
	exact := make([][2]string, len(e.payoffs))
	for i := range e.payoffs {
		for j, role := range [2]game.Role{side.Role(), side.Role().Other()} {
			p := g.Payoff(role, g.Outcome(i))
			e.payoffs[i][j], exact[i][j] = report.Number(p), p.RatString()
		}
	}
	keys, _ := json.Marshal(struct {
		Name      string `json:"name"`
		Role      string `json:"role"`
		Symmetric bool   `json:"symmetric"`
		Me        any    `json:"me"`
		Opponent  any    `json:"opponent"`
		Payoffs   any    `json:"payoffs"`
		Exact     any    `json:"exact_payoffs"`
	}{g.Name(), side.Role().String(), g.Symmetric(), describe(me), describe(opponent), nest(side, e.payoffs), nest(side, exact)})
	e.start = append([]byte{','}, keys[1:len(keys)-1]...)
	return e
}

// quoteAll writes each name in JSON. It gives a player without types the one type null.
func quoteAll(names []string) []string {
	if len(names) == 0 {
		return []string{"null"}
	}
	quoted := make([]string, len(names))
	for i, name := range names {
		text, _ := json.Marshal(name)
		quoted[i] = string(text)
	}
	return quoted
}

func describe(p game.Player) any {
	type ownType struct {
		Name        string      `json:"name"`
		Probability json.Number `json:"probability"`
		Exact       string      `json:"exact"`
	}
	types := []ownType{}
	for _, t := range p.Types {
		types = append(types, ownType{t.Name, report.Number(t.Probability), t.Probability.RatString()})
	}
	return struct {
		Name    string    `json:"name"`
		Actions []string  `json:"actions"`
		Types   []ownType `json:"types"`
	}{p.Name, p.Actions, types}
}

// nest arranges values by own type, the opponent's, own action and the opponent's.
func nest[T any](side game.Side, byOutcome []T) [][][][]T {
	all := make([][][][]T, side.NumTypes())
	for mine := range all {
		all[mine] = make([][][]T, side.NumOpponentTypes())
		for theirs := range all[mine] {
			for action := range side.NumActions() {
				row := make([]T, side.NumOpponentActions())
				for reply := range row {
					p := game.Play{Action: action, OpponentAction: reply, Type: mine, OpponentType: theirs}
					row[reply] = byOutcome[side.Game().Index(p.Outcome(side.Role()))]
				}
				all[mine][theirs] = append(all[mine][theirs], row)
			}
		}
	}
	return all
}

// find returns the number of the action that an answer names.
func (e *EncodedSide) find(action json.RawMessage) (int, bool) {
	for i, quoted := range e.actions {
		if quoted == string(action) {
			return i, true
		}
	}
	var name string
	json.Unmarshal(action, &name)
	i, ok := e.index[input.Fold(name)]
	return i, ok
}

func (e *EncodedSide) appendLast(m []byte, p game.Play, ok bool) []byte {
	if !ok {
		return append(m, `,"last":null`...)
	}
	payoffs := e.payoffs[e.side.Game().Index(p.Outcome(e.side.Role()))]
	for _, part := range [...]string{
		`,"last":{"action":`, e.actions[p.Action], `,"opponent_action":`, e.opponentActions[p.OpponentAction],
		`,"my_type":`, e.types[p.Type], `,"opponent_type":`, e.opponentTypes[p.OpponentType],
		`,"payoff":`, string(payoffs[0]), `,"opponent_payoff":`, string(payoffs[1]), "}",
	} {
		m = append(m, part...)
	}
	return m
}

// Agent returns the seat as an agent on one side of a repeated game.
func (s *Seat) Agent(e *EncodedSide) repeated.Agent { return &agent{Seat: s, encoded: e} }

// An agent is a seat as a [repeated.Agent].
type agent struct {
	*Seat
	encoded *EncodedSide
	asked   int // the round last queued
	state   json.RawMessage
}

// Prompt sends the move early, so that the agent thinks while its opponent does.
func (a *agent) Prompt(v *repeated.View) {
	switch p := a.process; {
	case p.err != nil:
	case p.line != nil:
		a.ask(v)
		p.flush()
	case p.child != nil && a.asked > 0 && a.lastTook < quickMove:
		a.ask(v)
		p.timed(a.limit(), p.flush) // if that fails, so does the answer
	}
}

// ask queues the move message, after the start message if this is the first.
func (a *agent) ask(v *repeated.View) {
	if a.game == "" {
		a.queue(append(a.begin(Repeated, v.Random()), a.encoded.start...))
		a.appendEnd = func(m []byte, _ bool) []byte {
			last, ok := v.Last()
			return a.encoded.appendLast(m, last, ok && v.Played() == a.asked)
		}
	}
	a.asked = v.Played() + 1
	m := strconv.AppendInt(append(a.open("move"), `,"round":`...), int64(a.asked), 10)
	last, ok := v.Last()
	a.queue(a.encoded.appendLast(append(append(m, `,"my_type":`...), a.encoded.types[v.Type()]...), last, ok))
}

func (a *agent) Act(v *repeated.View) int {
	if a.process.err != nil {
		return -1
	}
	if a.asked <= v.Played() {
		a.ask(v)
	}
	reply, ok := a.answer(a.asked)
	if !ok {
		return -1
	}
	action, legal := a.encoded.find(reply.Action)
	a.state = reply.State
	if !legal {
		a.process.fail(fault.IllegalMove, a.asked, "its action was %s, and in %s it must be %s",
			quoteRaw(reply.Action), a.encoded.side.Game().Name(), input.List(a.encoded.actions, "or"))
		return -1
	}
	return action
}

func (a *agent) State() string {
	var label string
	if json.Unmarshal(a.state, &label) != nil {
		label = string(a.state)
	}
	return clip(label, 60)
}
