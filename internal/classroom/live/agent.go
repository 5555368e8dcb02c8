package live

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/family"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/proc"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/tournament"
)

const (
	moveOpening   = `{"type":"move","game":`
	progressEvery = 5 * time.Second
	// mostFaults are shown in full between two lines of progress.
	mostFaults = 5
)

// A clientSession is the laptop's end of one session.
type clientSession struct {
	id     string
	rules  helloRules
	outbox outbox
	// received belongs to the goroutine that reads, and starter to that of the agentRunner.
	received int64
	starter  protocol.Starter // nil for a program
}

// A delivery is some lines from the server, with the session that they belong to.
type delivery struct {
	session *clientSession
	lines   []byte
}

// An agentRunner plays the agent's games in a goroutine of its own, so that pings are answered while it thinks.
type agentRunner struct {
	name    string
	entrant *tournament.Applicant
	note    func(string)
	inbox   chan delivery
	ctx     context.Context
	stop    context.CancelFunc
	// confirmsEnd says that the program answers the end of a game.
	confirmsEnd bool
	// goroutines are its own, and those of the games that are ended in processes of their own.
	goroutines sync.WaitGroup

	// The rest belong to its goroutine.
	program *protocol.Multiplexer // nil for a strategy
	session *clientSession
	games   map[int]protocol.Responder
	answer  []byte
	// told is the last line of progress, and shown counts the faults since.
	played, faults, shown int
	told                  string
}

// newAgentRunner finds the agent, and builds and greets it if it is a program.
func newAgentRunner(ctx context.Context, l *Laptop) (_ *agentRunner, err error) {
	if protocol.IsParent(l.Agent) || protocol.IsLive(l.Agent) {
		return nil, input.Errorf("%s cannot join; name the agent's file or folder", input.Quote(l.Agent))
	}
	a := &agentRunner{note: l.Note, inbox: make(chan delivery, 1024), games: map[int]protocol.Responder{}}
	if a.entrant, err = tournament.FindApplicant(experiment.Runtime{Catalog: l.Catalog, System: proc.System{}}, family.Formats(), l.Agent); err != nil {
		return nil, err
	}
	a.name = cmp.Or(l.Name, a.entrant.Name)
	if err := input.CheckName(a.name); err != nil {
		return nil, err
	}
	a.ctx, a.stop = context.WithCancel(ctx)
	if program := a.entrant.Program; program != nil {
		// The laptop is the student's own, and one process holds many games.
		host := &protocol.Host{Options: protocol.DefaultOptions(), System: proc.System{}, Note: a.note, Echo: a.note}
		host.Memory, host.Budget = 0, 0
		if err = host.Build(ctx, []*protocol.Program{program}, 1, 1); err == nil {
			a.program, err = host.Multiplex(a.ctx, program)
		}
		if err != nil {
			a.stop()
			if program.Failure != nil && program.Failure.Log != "" {
				a.note(program.Failure.Log)
			}
			return nil, fmt.Errorf("%s cannot join: %w", a.name, err)
		}
		a.confirmsEnd = a.program.ConfirmsEnds()
	}
	a.goroutines.Go(a.work)
	return a, nil
}

func (a *agentRunner) close() {
	a.stop()
	a.goroutines.Wait()
}

// prepare returns a session for some rules, or why the agent cannot play by them.
func (a *agentRunner) prepare(rules helloRules) (_ *clientSession, err error) {
	candidate, program := a.entrant.Candidates[rules.Family], a.entrant.Program
	if candidate == nil || program != nil && program.Family != "" && program.Family != rules.Family {
		return nil, input.Errorf("%s cannot join: it is not for the family %s, which this competition is of", a.name, input.Quote(rules.Family))
	}
	s := &clientSession{rules: rules}
	if s.starter, err = candidate.Join(a.ctx, rules.GameFile); err != nil {
		return nil, fmt.Errorf("%s %w", a.name, err)
	}
	return s, nil
}

func (a *agentRunner) enqueue(s *clientSession, lines []byte) {
	select {
	case a.inbox <- delivery{s, lines}:
	case <-a.ctx.Done():
	}
}

func (a *agentRunner) work() {
	if a.program != nil {
		defer a.program.Close()
	}
	progress := time.NewTicker(progressEvery)
	defer progress.Stop()
	for {
		select {
		case <-a.ctx.Done():
			return
		case <-progress.C:
			a.tellProgress()
		case d := <-a.inbox:
			if d.session != a.session && len(a.games) > 0 {
				clear(a.games)
				if a.program != nil {
					a.program.Close()
				}
			}
			a.session = d.session
			for line := range bytes.Lines(d.lines) {
				// A program may be slow or hang, so its answers do not wait for each other.
				a.handle(line)
				if a.program != nil {
					a.session.outbox.flush()
				}
			}
			a.session.outbox.flush()
		}
	}
}

func (a *agentRunner) handle(line []byte) {
	if game := gameAfter(moveOpening, line); game > 0 {
		a.move(game, line)
		return
	}
	var m message
	json.Unmarshal(line, &m)
	switch m.Type {
	case "start":
		a.games[m.Game] = a.start(m.Game, line)
	case "move":
		a.move(m.Game, line)
	case "end":
		a.end(m, line)
	case "note":
		a.tellProgress()
		a.note(input.Line(m.Message))
	}
}

func (a *agentRunner) start(game int, line []byte) protocol.Responder {
	if a.program != nil {
		a.program.Start(game, line)
		return func(answer, line []byte) ([]byte, error) {
			said, err := a.program.Move(game, line, a.moveLimit())
			return append(answer, said...), err
		}
	}
	respond, err := contain(func() (protocol.Responder, error) { return a.session.starter(line) })
	if err != nil {
		return func(_, _ []byte) ([]byte, error) { return nil, err }
	}
	return respond
}

// moveLimit is a program's time for a move. While other games wait for it, most of their banks are spared.
func (a *agentRunner) moveLimit() time.Duration {
	switch t := a.session.rules; {
	case t.MoveTimeout == 0:
		return 0
	case len(a.games) > 1:
		return seconds(t.MoveTimeout + t.TimeBank/5)
	default:
		return seconds(t.MoveTimeout + t.TimeBank)
	}
}

func (a *agentRunner) move(game int, line []byte) {
	respond := a.games[game]
	if respond == nil {
		return
	}
	answer, err := contain(func() ([]byte, error) { return respond(a.answer[:0], line) })
	if a.ctx.Err() != nil {
		return
	}
	if err == nil {
		a.answer = append(answer, '\n')
		a.session.outbox.put(a.answer)
		return
	}
	if f := asFault(err); a.program == nil && f.Log != "" && a.shown < mostFaults {
		a.note(f.Log)
	}
	a.session.outbox.put(errorLine(game, err))
}

func asFault(err error) *fault.Error {
	if f, ok := errors.AsType[*fault.Error](err); ok {
		return f
	}
	return &fault.Error{Kind: fault.Crashed, Detail: err.Error()}
}

func errorLine(game int, err error) []byte {
	f := asFault(err)
	return message{Type: "error", Game: game, Kind: f.Kind, Message: f.Detail[:min(len(f.Detail), 2000)]}.line()
}

// contain makes a strategy's panic its fault.
func contain[T any](code func() (T, error)) (_ T, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fault.Panicked(value, 0)
		}
	}()
	return code()
}

func (a *agentRunner) end(m message, line []byte) {
	if a.program != nil {
		a.endProgram(m, line)
	}
	delete(a.games, m.Game)
	a.played++
	if m.Fault == nil {
		return
	}
	a.faults++
	a.shown++
	if a.shown <= mostFaults {
		a.note(input.Line(fmt.Sprintf("Game %d is forfeited from move %d: %v", m.Game, m.Fault.Turn, m.Fault)))
	}
}

// endProgram passes on a game's end, and answers it if the server asks.
func (a *agentRunner) endProgram(m message, line []byte) {
	outbox, limit := &a.session.outbox, a.moveLimit()
	end := func(program *protocol.Multiplexer) {
		err := program.End(m.Game, line, m.Confirm, limit)
		if !m.Confirm || a.ctx.Err() != nil {
			return
		}
		if err == nil {
			outbox.put(message{Type: "ended", Game: m.Game}.line())
		} else {
			outbox.put(errorLine(m.Game, err))
			a.note(input.Line(fmt.Sprintf("Game %d has a fault at its end: %v", m.Game, err)))
		}
		outbox.flush()
	}
	if !a.program.FailsAtEnds() {
		end(a.program)
		return
	}
	apart := a.program.Detach(m.Game)
	a.goroutines.Go(func() {
		defer apart.Close()
		end(apart)
	})
}

func (a *agentRunner) tellProgress() {
	text := fmt.Sprintf("%s played, %d in progress, %s.", report.Count(int64(a.played), "game"), len(a.games), report.Count(int64(a.faults), "fault"))
	if text != a.told && a.played+len(a.games) > 0 {
		a.told, a.shown = text, 0
		a.note(text)
	}
}
