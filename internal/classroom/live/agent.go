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
	// received belongs to the goroutine that reads, and starter to the performer's.
	received int64
	starter  protocol.Starter // nil for a program
}

type delivery struct {
	session *clientSession
	lines   []byte
}

// A agentRunner plays the agent's games in a goroutine of its own, so that pings are answered while it thinks.
type agentRunner struct {
	name    string
	entrant *tournament.Applicant
	note    func(string)
	inbox   chan delivery
	ctx     context.Context
	stop    context.CancelFunc
	stopped chan struct{}
	// confirmsEnd says that the program answers the end of a game.
	confirmsEnd bool
	// ending waits for the games that are ended in processes of their own.
	ending sync.WaitGroup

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
func newAgentRunner(ctx context.Context, l *Laptop, note func(string)) (_ *agentRunner, err error) {
	if protocol.IsParent(l.Agent) || protocol.IsLive(l.Agent) {
		return nil, input.Errorf("%s cannot join; name the agent's file or folder", input.Quote(l.Agent))
	}
	p := &agentRunner{note: note, inbox: make(chan delivery, 1024), stopped: make(chan struct{}), games: map[int]protocol.Responder{}}
	if p.entrant, err = tournament.FindApplicant(experiment.Runtime{Catalog: l.Catalog, System: proc.System{}}, family.Formats(), l.Agent); err != nil {
		return nil, err
	}
	p.name = cmp.Or(l.Name, p.entrant.Name)
	if err := input.CheckName(p.name); err != nil {
		return nil, err
	}
	p.ctx, p.stop = context.WithCancel(ctx)
	if program := p.entrant.Program; program != nil {
		// The laptop is the student's own, and one process holds many games.
		host := &protocol.Host{Options: protocol.DefaultOptions(), System: proc.System{}, Note: note, Echo: note}
		host.Memory, host.Budget = 0, 0
		if err = host.Build(ctx, []*protocol.Program{program}, 1, 1); err == nil {
			p.program, err = host.Multiplex(p.ctx, program)
		}
		if err != nil {
			p.stop()
			if program.Failure != nil && program.Failure.Log != "" {
				note(program.Failure.Log)
			}
			return nil, fmt.Errorf("%s cannot join: %w", p.name, err)
		}
		p.confirmsEnd = p.program.ConfirmsEnds()
	}
	go p.work()
	return p, nil
}

func (p *agentRunner) close() {
	p.stop()
	<-p.stopped
	p.ending.Wait()
}

// prepare returns a stint on some terms, or why the agent cannot play on them.
func (p *agentRunner) prepare(ctx context.Context, t helloRules) (_ *clientSession, err error) {
	candidate, program := p.entrant.Candidates[t.Family], p.entrant.Program
	if candidate == nil || program != nil && program.Family != "" && program.Family != t.Family {
		return nil, input.Errorf("%s cannot join: it is not for the family %s, which this competition is of", p.name, input.Quote(t.Family))
	}
	s := &clientSession{rules: t}
	if s.starter, err = candidate.Join(p.ctx, t.GameFile); err != nil {
		return nil, fmt.Errorf("%s %w", p.name, err)
	}
	return s, nil
}

func (p *agentRunner) enqueue(s *clientSession, lines []byte) {
	select {
	case p.inbox <- delivery{s, lines}:
	case <-p.ctx.Done():
	}
}

func (p *agentRunner) work() {
	defer close(p.stopped)
	if p.program != nil {
		defer p.program.Close()
	}
	progress := time.NewTicker(progressEvery)
	defer progress.Stop()
	for {
		select {
		case <-p.ctx.Done():
			return
		case <-progress.C:
			p.tellProgress()
		case d := <-p.inbox:
			if d.session != p.session && len(p.games) > 0 {
				clear(p.games)
				if p.program != nil {
					p.program.Close()
				}
			}
			p.session = d.session
			for line := range bytes.Lines(d.lines) {
				// A program may be slow or hang, so its answers do not wait for each other.
				p.handle(line)
				if p.program != nil {
					p.session.outbox.flush()
				}
			}
			p.session.outbox.flush()
		}
	}
}

func (p *agentRunner) handle(line []byte) {
	if game := gameAfter(moveOpening, line); game > 0 {
		p.move(game, line)
		return
	}
	var m message
	json.Unmarshal(line, &m)
	switch m.Type {
	case "start":
		p.games[m.Game] = p.start(m.Game, line)
	case "move":
		p.move(m.Game, line)
	case "end":
		p.end(m, line)
	case "note":
		p.tellProgress()
		p.note(input.Line(m.Message))
	}
}

func (p *agentRunner) start(game int, line []byte) protocol.Responder {
	if p.program != nil {
		p.program.Start(game, line)
		return func(answer, line []byte) ([]byte, error) {
			said, err := p.program.Move(game, line, p.moveLimit())
			return append(answer, said...), err
		}
	}
	respond, err := contain(func() (protocol.Responder, error) { return p.session.starter(line) })
	if err != nil {
		return func(_, _ []byte) ([]byte, error) { return nil, err }
	}
	return respond
}

// moveLimit is a program's time for a move. While other games wait for it, most of their banks are spared.
func (p *agentRunner) moveLimit() time.Duration {
	switch t := p.session.rules; {
	case t.MoveTimeout == 0:
		return 0
	case len(p.games) > 1:
		return seconds(t.MoveTimeout + t.TimeBank/5)
	default:
		return seconds(t.MoveTimeout + t.TimeBank)
	}
}

func (p *agentRunner) move(game int, line []byte) {
	respond := p.games[game]
	if respond == nil {
		return
	}
	answer, err := contain(func() ([]byte, error) { return respond(p.answer[:0], line) })
	if p.ctx.Err() != nil {
		return
	}
	if err == nil {
		p.answer = append(answer, '\n')
		p.session.outbox.put(p.answer)
		return
	}
	if f := asFault(err); p.program == nil && f.Log != "" && p.shown < mostFaults {
		p.note(f.Log)
	}
	p.session.outbox.put(errorLine(game, err))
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

func (p *agentRunner) end(m message, line []byte) {
	if p.program != nil {
		p.endProgram(m, line)
	}
	delete(p.games, m.Game)
	p.played++
	if m.Fault == nil {
		return
	}
	p.faults++
	p.shown++
	if p.shown <= mostFaults {
		p.note(input.Line(fmt.Sprintf("Game %d is forfeited from move %d: %v", m.Game, m.Fault.Turn, m.Fault)))
	}
}

// endProgram passes on a game's end, and answers it if the server asks.
func (p *agentRunner) endProgram(m message, line []byte) {
	outbox, limit := &p.session.outbox, p.moveLimit()
	end := func(program *protocol.Multiplexer) {
		err := program.End(m.Game, line, m.Confirm, limit)
		if !m.Confirm || p.ctx.Err() != nil {
			return
		}
		if err == nil {
			outbox.put(message{Type: "ended", Game: m.Game}.line())
		} else {
			outbox.put(errorLine(m.Game, err))
			p.note(input.Line(fmt.Sprintf("Game %d has a fault at its end: %v", m.Game, err)))
		}
		outbox.flush()
	}
	if !p.program.FailsAtEnds() {
		end(p.program)
		return
	}
	apart := p.program.Detach(m.Game)
	p.ending.Go(func() {
		defer apart.Close()
		end(apart)
	})
}

func (p *agentRunner) tellProgress() {
	text := fmt.Sprintf("%s played, %d in progress, %s.", report.Count(int64(p.played), "game"), len(p.games), report.Count(int64(p.faults), "fault"))
	if text != p.told && p.played+len(p.games) > 0 {
		p.told, p.shown = text, 0
		p.note(text)
	}
}
