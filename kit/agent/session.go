package agent

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"
)

// A message has the keys of all that agon sends.
type message struct {
	Type string
	Game int64
	Seed uint64 `json:",string"`
	// Confirm asks for an answer to an end.
	Confirm bool

	Name, Role   string
	Symmetric    bool
	Me, Opponent sideMessage
	Payoffs      [][][][][2]float64
	Round        int
	MyType       string `json:"my_type"`
	Last         *roundMessage

	N, L, W, ID, Turn int
	Units             []int
	View              [9]cell
	Finished          bool
}

// A sideMessage describes one player in a start message.
type sideMessage struct {
	Actions []string
	Types   []struct {
		Name        string
		Probability float64
	}
}

// A roundMessage is a [Round] with the protocol's keys.
type roundMessage struct {
	MyAction       string  `json:"action"`
	OpponentAction string  `json:"opponent_action"`
	MyType         string  `json:"my_type"`
	OpponentType   string  `json:"opponent_type"`
	MyPayoff       float64 `json:"payoff"`
	OpponentPayoff float64 `json:"opponent_payoff"`
}

// A seat is one agent in one game.
type seat interface {
	start(*message)
	answer(*message) any
	end(*message)
	// author returns the value that the author wrote.
	author() any
}

// converse answers agon's lines until they end. The first game gets the spare
// seat, which was made before "ready" so that slow loading counts as start-up.
func converse(f family, spare seat, in io.Reader, out io.Writer) error {
	seats := map[int64]seat{}
	lines, answers := bufio.NewReader(in), json.NewEncoder(out)
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return nil
		}
		var m message
		// A message of an unknown type may use our keys in other ways.
		if err := json.Unmarshal(line, &m); err != nil && slices.Contains([]string{"", "start", "move", "end"}, m.Type) {
			return fmt.Errorf("cannot read a message from agon: %w", err)
		}
		// If a write fails then agon has stopped, and the input is about to end.
		switch m.Type {
		case "hello":
			_ = answers.Encode(map[string]any{"type": "ready", "protocol": 1, "family": f.name, "confirms_end": true})
		case "start":
			if spare == nil {
				spare = f.newSeat()
			}
			spare.start(&m)
			seats[m.Game], spare = spare, nil
		case "move":
			_ = answers.Encode(seats[m.Game].answer(&m))
		case "end":
			seats[m.Game].end(&m)
			delete(seats, m.Game)
			if m.Confirm {
				_ = answers.Encode(map[string]any{"type": "ended", "game": m.Game})
			}
		}
	}
}

// short cuts text so that even with escapes a line stays within agon's limit.
func short(text string) string { return text[:min(len(text), 4000)] }

// An agentSeat is a seat in a repeated game.
type agentSeat struct {
	agent Agent
	match *Match
}

func (s *agentSeat) author() any {
	if machine, ok := s.agent.(interface{ unwrap() any }); ok {
		return machine.unwrap()
	}
	return s.agent
}

func (s *agentSeat) start(m *message) {
	me, opponent := m.Me.side("your"), m.Opponent.side("the opponent's")
	s.match = &Match{
		Game: m.Name, IsRow: m.Role == "row", IsSymmetric: m.Symmetric,
		MyActions: slices.Clone(me.actions), OpponentActions: slices.Clone(opponent.actions),
		MyTypes: slices.Clone(me.types), OpponentTypes: slices.Clone(opponent.types),
		Random: NewRandomStream(m.Seed), me: me, opponent: opponent, payoffs: m.Payoffs,
	}
}

func (m sideMessage) side(whose string) side {
	if len(m.Types) == 0 {
		return side{whose, m.Actions, []string{""}, []float64{1}}
	}
	s := side{whose: whose, actions: m.Actions}
	for _, t := range m.Types {
		s.types, s.chances = append(s.types, t.Name), append(s.chances, t.Probability)
	}
	return s
}

func (s *agentSeat) answer(m *message) any {
	s.record(m.Last)
	s.match.Round, s.match.MyType = m.Round, m.MyType
	answer := struct {
		Game   int64  `json:"game"`
		Action string `json:"action"`
		State  string `json:"state,omitempty"`
	}{Game: m.Game, Action: short(s.agent.Act(s.match))}
	if l, ok := s.agent.(labeler); ok {
		answer.State = short(l.Label())
	}
	return answer
}

func (s *agentSeat) end(m *message) {
	s.record(m.Last)
	if e, ok := s.agent.(matchEnder); ok {
		e.End(s.match)
	}
}

func (s *agentSeat) record(last *roundMessage) {
	if last != nil {
		s.match.History = append(s.match.History, Round(*last))
		s.match.MyScore += last.MyPayoff
		s.match.OpponentScore += last.OpponentPayoff
	}
}

// A playerSeat is a seat in a game of gather.
type playerSeat struct {
	player Player
	fixed  View // what all the turns share
}

func (s *playerSeat) author() any { return s.player }

func (s *playerSeat) start(m *message) {
	s.fixed = View{N: m.N, Width: m.L, Height: m.W, ID: m.ID, Random: NewRandomStream(m.Seed)}
}

func (s *playerSeat) answer(m *message) any {
	view := s.fixed
	view.Turn, view.Units, view.places = m.Turn, m.Units, m.View
	return struct {
		Game int64  `json:"game"`
		Move string `json:"move"`
	}{m.Game, s.player.Move(&view).String()}
}

func (s *playerSeat) end(m *message) {
	if e, ok := s.player.(interface{ End(bool) }); ok {
		e.End(m.Finished)
	}
}
