// This program plays the strategy that its argument names.
package main

import (
	"fmt"
	"io"
	"math"
	"os"

	"github.com/agon/agon/kit/agent"
)

var _, _ = fmt.Println("loading")

func main() {
	agents := map[string]func() agent.Agent{
		"Reluctant":   func() agent.Agent { return agent.FromMachine(reluctant{}) },
		"MoodSwinger": func() agent.Agent { return agent.FromMachine(moodSwinger{}) },
		"MoodPleaser": func() agent.Agent { return act(moodPleaser) },
		"Uniform":     func() agent.Agent { return act(uniform) },
		"Fictitious":  func() agent.Agent { return act(fictitious) },
		"Chatty":      func() agent.Agent { return new(chatty) },
		"Thrower":     func() agent.Agent { return act(thrower) },
		"Speechless":  func() agent.Agent { return act(func(*agent.Match) string { return "" }) },
	}
	players := map[string]func() agent.Player{
		"Walker":    func() agent.Player { return walker{} },
		"Handshake": func() agent.Player { return &handshake{map[int]int{}, map[int]int{}} },
		"Lost":      func() agent.Player { return lost{} },
	}
	if newAgent := agents[os.Args[1]]; newAgent != nil {
		agent.RunAgent(newAgent, "")
	}
	agent.RunPlayer(players[os.Args[1]], "")
}

type act func(*agent.Match) string

func (f act) Act(match *agent.Match) string { return f(match) }

func stubbornIf(condition bool) string {
	if condition {
		return "stubborn"
	}
	return "compromise"
}

type reluctant struct{}

func (reluctant) Start() int                              { return 0 }
func (reluctant) Play(clashes int, _ *agent.Match) string { return stubbornIf(clashes < 3) }

func (reluctant) Next(clashes int, last agent.Round) int {
	if last.OpponentAction == "stubborn" {
		return (clashes + 1) % 4
	}
	return 0
}

func moodPleaser(match *agent.Match) string {
	last, ok := match.Last()
	return stubbornIf(!ok || (last.OpponentAction == "compromise") == (last.OpponentType == "good"))
}

type moodSwinger struct{}

func (moodSwinger) Start() string { return "moody" }

func (moodSwinger) Play(state string, match *agent.Match) string {
	return stubbornIf(state == "lecture" || state == "moody" && match.MyType == "bad")
}

func (moodSwinger) Next(state string, last agent.Round) string {
	wanted := map[string]string{"stubborn": "lecture", "compromise": "concert"}[last.OpponentAction]
	if state == "moody" || state == wanted {
		return wanted
	}
	return "moody"
}

func uniform(match *agent.Match) string { return agent.Choice(match.Random, match.MyActions) }

func fictitious(match *agent.Match) string {
	var best []string
	most := math.Inf(-1)
	for _, action := range match.MyActions {
		switch v := value(match, action); {
		case v > most:
			most, best = v, []string{action}
		case v == most:
			best = append(best, action)
		}
	}
	return agent.Choice(match.Random, best)
}

func value(match *agent.Match, action string) (sum float64) {
	seen := false
	for _, past := range match.History {
		if past.MyType == match.MyType {
			sum += match.MyPayoffGiven(action, past.OpponentAction, past.MyType, past.OpponentType)
			seen = true
		}
	}
	if !seen {
		for _, theirs := range match.OpponentActions {
			sum += match.MyPayoff(action, theirs)
		}
	}
	return sum
}

type walker struct{}

func (walker) Move(view *agent.View) agent.Move { return agent.Choice(view.Random, agent.Moves()) }

type handshake struct{ tries, pausedUntil map[int]int }

func (h *handshake) Move(view *agent.View) agent.Move {
	var partner agent.Sighting
	for _, other := range view.Others() {
		if other.Place == agent.Stay {
			h.tries[other.ID], h.pausedUntil[other.ID] = 0, view.Turn+20
		} else if view.Turn >= h.pausedUntil[other.ID] && (partner.ID == 0 || other.ID < partner.ID) {
			partner = other
		}
	}
	if partner.ID == 0 {
		return walker{}.Move(view)
	}
	h.tries[partner.ID]++
	if h.tries[partner.ID] == 3 {
		h.tries[partner.ID], h.pausedUntil[partner.ID] = 0, view.Turn+21
	}
	if partner.ID > view.ID {
		return agent.Stay
	}
	return partner.Place
}

// chatty plays as uncompromising only if it is fresh, whatever else it gets up to.
type chatty struct{ rounds int }

func (c *chatty) Act(match *agent.Match) string {
	fmt.Println("thinking")
	typed, _ := io.ReadAll(os.Stdin)
	c.rounds++
	return stubbornIf(c.rounds == match.Round && len(typed) == 0)
}

func (c *chatty) End(match *agent.Match) { fmt.Println("ended after", len(match.History)) }

func thrower(match *agent.Match) string {
	if match.Round == 3 {
		match.MyPayoff("stuborn", "stubborn")
	}
	return "stubborn"
}

type lost struct{}

func (lost) Move(*agent.View) agent.Move { return 9 }
