package live

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
)

// A rawClient is a client of a student's own, written from docs/instructors/live.md.
type rawClient struct {
	conn     *websocket.Conn
	received int
	// heard is all that came, once done is closed.
	heard string
	done  chan struct{}
}

func (g *rawClient) say(format string, args ...any) {
	g.conn.Write(context.Background(), websocket.MessageText, fmt.Appendf(nil, format, args...))
}

const ready = `{"type":"ready","live":1,"name":"Rogue"}`

// joinRaw joins as "rogue", and answers pings as it should.
func (r *testServer) joinRaw(ready string, move func(g *rawClient, game int)) *rawClient {
	w, client := r.httpClient()
	conn, _, err := websocket.Dial(r.Context(), "http://class.test/join", &websocket.DialOptions{HTTPClient: client, HTTPHeader: http.Header{"Authorization": {"Bearer rogue"}}})
	r.must(err)
	conn.SetReadLimit(-1)
	g := &rawClient{conn: conn, done: make(chan struct{})}
	go func() {
		defer close(g.done)
		for {
			_, frame, err := conn.Read(context.Background())
			if err != nil {
				return
			}
			g.heard += string(frame)
			for line := range bytes.Lines(frame) {
				var m message
				json.Unmarshal(line, &m)
				switch m.Type {
				case "hello":
					g.say("%s", ready)
				case "ping":
					g.say(`{"type":"pong","received":%d}`, g.received)
				case "move":
					move(g, m.Game)
					fallthrough
				case "start", "end", "note":
					g.received++
				}
			}
		}
	}()
	r.Cleanup(func() { g.leave(); w.fail(false) })
	time.Sleep(time.Second)
	return g
}

func (g *rawClient) leave() string {
	g.conn.CloseNow()
	<-g.done
	return g.heard
}

const stubborn = `{"game":%d,"action":"stubborn"}`

func TestAClientOfOnesOwnLearnsNothingOfOthers(t *testing.T) {
	simulate(t, "bos", func(r *testServer) {
		g := r.joinRaw(ready, func(g *rawClient, game int) { g.say(" {\"action\": \"Stubborn\", \"game\": %d}\r\n", game) })
		r.join("grace-hopper", "negotiator")
		records, _ := r.play(nil, "live:rogue", "live:grace-hopper", "reluctant")
		r.expect(records, 9, "", 0, "")
		heard, secrets := g.leave(), []string{"grace-hopper", "negotiator", "reluctant"}
		for _, one := range records {
			secrets = append(secrets, one["seed"])
		}
		for _, secret := range secrets {
			if strings.Contains(heard, secret) {
				r.Errorf("the laptop was told %q", secret)
			}
		}
	})
}

func TestAHostileLaptopHurtsOnlyItself(t *testing.T) {
	for name, c := range map[string]struct {
		move  func(g *rawClient, game int)
		fault string
	}{
		"silent":  {func(*rawClient, int) {}, "timed-out: its laptop sent no answer"},
		"illegal": {func(g *rawClient, game int) { g.say(`{"game":%d,"action":"fly"}`, game) }, `illegal-move: its action was "fly"`},
		"garbled": {func(g *rawClient, game int) { g.say(`{"game":%d,oops`, game) }, "garbled: it sent"},
		"twice":   {func(g *rawClient, game int) { g.say(stubborn+"\n"+stubborn, game, game) }, "unasked"},
		"other games": {func(g *rawClient, game int) {
			g.say(stubborn+"\n"+stubborn, game+2, -game)
		}, "timed-out"},
		"long line":  {func(g *rawClient, game int) { g.say(`{"game":%d,"state":"%s"}`, game, strings.Repeat("x", maxLine)) }, "past the limit of 64 KiB"},
		"long frame": {func(g *rawClient, _ int) { g.say("%s", strings.Repeat("x", 2*maxFrame)) }, "away for longer"},
		"flood":      {func(g *rawClient, _ int) { g.say("%s", strings.Repeat("{}\n", 1000)) }, "too many lines that answer nothing"},
		"pongs":      {func(g *rawClient, _ int) { g.say("%s", strings.Repeat(`{"type":"pong"}`+"\n", 1000)) }, "the server has ended this session"},
		"miscount":   {func(g *rawClient, _ int) { g.received = 1 << 30 }, "count of lines"},
		"error": {func(g *rawClient, game int) {
			g.say(`{"type":"error","game":%d,"kind":"host","message":"\u001b[2J\n%s"}`, game, strings.Repeat("x", 9000))
		}, "crashed: "},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, "bos", func(r *testServer) {
				r.settings = "rounds: 5, self-play: false"
				r.joinRaw(ready, c.move)
				r.join("ada", "random")
				records, took := r.play(nil, "live:rogue", "live:ada")
				r.expect(records, 2, "rogue", 2, c.fault)
				if took > 32*time.Second {
					r.Errorf("the round took %v", took)
				}
				for _, f := range faultsOf("rogue", records) {
					if len(f) > 1100 || strings.ContainsAny(f, "\x1b\n") {
						r.Errorf("the fault is %q", f)
					}
				}
			})
		})
	}
}

func TestABadGreetingIsRefused(t *testing.T) {
	simulate(t, "bos", func(r *testServer) {
		for ready, reason := range map[string]string{
			`hello`:                                "answer hello with",
			`{"type":"ready","live":2,"name":"x"}`: "version 1 of the live protocol",
			`{"type":"ready","live":1,"name":"x","family":"gather"}`:               "this competition is of repeated",
			`{"type":"ready","live":1,"name":"a\u001b[2J"}`:                        "name",
			`{"type":"ready","live":1,"name":"` + strings.Repeat("x", 9000) + `"}`: "name",
		} {
			_, last, _ := strings.Cut(r.joinRaw(ready, nil).leave(), `{"type":"bye"`)
			r.contains(last, reason)
			if len(last) > 500 || len(r.hub.Present()) > 0 {
				r.Errorf("%v is present, after %q", r.hub.Present(), last)
			}
		}
	})
}

func TestWhatIsKeptForALaptopIsBounded(t *testing.T) {
	simulate(t, "bos", func(r *testServer) {
		s := r.join("ada", "random")
		s.fail(false)
		e := r.hub.endpoint("ada")
		e.mu.Lock()
		for range 2 * maxKept / frameSize {
			e.send(append(make([]byte, frameSize), '\n'))
		}
		if kept := len(e.session.outbox.kept); kept > maxKept+2*frameSize {
			r.Errorf("%d bytes are kept", kept)
		}
		e.mu.Unlock()
		s.mend()
		r.refused(s, "does not acknowledge")
	})
}

func TestConnectionsAreRationed(t *testing.T) {
	simulate(t, "bos", func(r *testServer) {
		r.delay = 0
		for range 20 {
			r.join("ada", "random")
		}
		r.refused(r.arrive("ada", "random"), "429")
		r.join("bob", "random")
	})
}
