package latticepage

import (
	"bytes"
	"compress/zlib"
	"context"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/web/guard"
	"github.com/agon/agon/internal/web/lab"
)

func newSession() *session { return &session{lab: lab.New(lab.NewLibrary(catalog.Builtin()))} }

type reply struct {
	answer
	Error *guard.Problem
	body  []byte
}

func decode(t *testing.T, message []byte) (r reply) {
	t.Helper()
	end := 4 + binary.LittleEndian.Uint32(message)
	if err := json.Unmarshal(message[4:end], &r); err != nil {
		t.Fatal(err)
	}
	r.body = message[end:]
	return r
}

func pack(file string) string {
	var b bytes.Buffer
	w := zlib.NewWriter(&b)
	w.Write([]byte(file))
	w.Close()
	return base64.RawURLEncoding.EncodeToString(b.Bytes())
}

func TestRefusalsNameTheirFieldAndKeepTheRun(t *testing.T) {
	s := newSession()
	ask := func(request string) reply { return decode(t, s.reply(t.Context(), []byte(request), nil)) }
	if r := ask(`{"step": 1}`); r.Error == nil {
		t.Error("a step was taken with no run")
	}
	first := ask(`{"open": {"settings": {"size": 8, "seed": 1}}}`)
	settings := func(text string) string { return `{"open": {"settings": {` + text + `}}}` }
	cells := func(packed string) string { return `{"open": {"cells": "` + packed + `"}}` }
	for _, c := range []struct{ request, field, words string }{
		{settings(`"b": "much"`), "b", "much"},
		{settings(`"size": "1025x2"`), "size", "1024 cells a side"},
		{settings(`"size": "large"`), "size", "up to 1024,"},
		{settings(`"rounds": "many"`), "rounds", "from 1 to 1000,"},
		{settings(`"init": "page.go"`), "init", "unknown"},
		{settings(`"checkpoint": "saved"`), "checkpoint", "unknown"},
		{settings(`"agents": "grudger,defector", "rounds": 1001`), "rounds", "limit of 1000"},
		{settings(`"agents": "` + strings.Repeat("grudger,", 9) + `"`), "agents", "limit of 8"},
		{cells(pack("CD\nCX\n")), "init", `"X"`},
		{cells(pack("x = 60000, y = 60000\n!")), "init", "1024 cells a side"},
		{cells(pack("CD\nDC\n")[:9]), "init", "cut short"},
		{cells(pack(strings.Repeat("C", maxPatternFile+1))), "init", "4 MiB"},
		{`{"step": 1000001}`, "steps", "0 to 1000000"},
		{`{"payoffs": [0, 0, 9, 9]}`, "", "part of the lattice"},
		{`{"explain": [8, 0]}`, "", "no cell 8,0"},
		{`{"save": ".exe"}`, "", "unknown"},
		{`{"stop": 3}`, "", "not the JSON"},
		{`{"step": "next"}`, "step", "JSON string"},
	} {
		if r := ask(c.request); r.Error == nil || r.Error.Field != c.field || !strings.Contains(r.Error.Message, c.words) || len(r.body) > 0 {
			t.Errorf("%.60s: got %+v, want %q in the field %q", c.request, r.Error, c.words, c.field)
		}
	}
	if r := ask(`{}`); r.Command != first.Command || !bytes.Equal(r.body, first.body) {
		t.Errorf("the run became %s, from %s", r.Command, first.Command)
	}
}

// dial returns a socket, and a channel that closes when the server has let go of it.
func dial(t *testing.T, s *session) (*websocket.Conn, <-chan struct{}) {
	ended := make(chan struct{})
	server := httptest.NewServer(s.lab.Socket(func(ctx context.Context, conn *websocket.Conn) error {
		defer close(ended)
		return converse(ctx, conn, s)
	}))
	t.Cleanup(server.Close)
	conn, _, err := websocket.Dial(t.Context(), server.URL, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.CloseNow() })
	return conn, ended
}

func send(t *testing.T, conn *websocket.Conn, request string) error {
	return conn.Write(t.Context(), websocket.MessageText, []byte(request))
}

func TestSlowPageSkipsFrames(t *testing.T) {
	s := newSession()
	conn, ended := dial(t, s)
	send(t, conn, `{"open": {"settings": {"size": 16, "seed": 1}}}`)
	frames := 0
	for step := int64(0); step < 500; frames++ {
		_, message, err := conn.Read(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		// A busy machine may run out of a frame's time, and then the page asks again.
		if step = decode(t, message).Step; step < 500 {
			send(t, conn, `{"step": 500}`)
		}
	}
	send(t, conn, `{"step": 500, "save": ".txt"}`)
	_, message, err := conn.Read(t.Context())
	if err != nil || len(decode(t, message).body) != 16*17 {
		t.Fatalf("a frame was waiting before the answer (%v)", err)
	}
	conn.CloseNow()
	<-ended
	if frames > 100 || s.run.Step() != 500 {
		t.Errorf("the server sent %d frames for 500 steps, and went on to step %d", frames, s.run.Step())
	}
}

// slowRun takes seconds to open, which the tests below never wait for.
const slowRun = `{"open": {"settings": {"agents": "gradual,davis,feld,detective,grofman,gradual,davis,feld", "rounds": 1000, "noise": 0.01}}}`

func TestClosedTabStopsItsRun(t *testing.T) {
	s := newSession()
	conn, ended := dial(t, s)
	send(t, conn, slowRun)
	conn.Close(websocket.StatusGoingAway, "")
	<-ended
	if s.run != nil {
		t.Error("the matches were played to their end")
	}
}

func TestRequestsDoNotQueue(t *testing.T) {
	conn, _ := dial(t, newSession())
	for _, request := range []string{slowRun, `{}`, `{}`} {
		send(t, conn, request)
	}
	if _, _, err := conn.Read(t.Context()); websocket.CloseStatus(err) != websocket.StatusPolicyViolation {
		t.Errorf("got %v, want the socket closed", err)
	}
}

func BenchmarkFrame(b *testing.B) {
	s := newSession()
	message := s.reply(b.Context(), []byte(`{"open": {"settings": {"size": 512, "seed": 1}}}`), nil)
	for b.Loop() {
		message = s.reply(b.Context(), fmt.Appendf(nil, `{"step": %d}`, s.run.Step()+1), message[:0])
	}
	b.ReportMetric(float64(len(message)), "bytes/frame")
}
