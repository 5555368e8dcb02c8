package latticepage

import (
	"bytes"
	"compress/zlib"
	"context"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/input/jsonapi"
	"github.com/agon/agon/internal/lab"
)

func newSession() *Session { return NewSession(lab.NewLibrary(catalog.Builtin())) }

type reply struct {
	answer
	Error *jsonapi.Problem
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
	ask := func(request string) reply { return decode(t, s.Reply(t.Context(), []byte(request), nil)) }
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

// The page asks for the step that it should show by now, so a slow one skips frames.
func TestOneRequestTakesManySteps(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // where the time for a frame never runs out
		s := newSession()
		s.Reply(t.Context(), []byte(`{"open": {"settings": {"size": 16, "seed": 1}}}`), nil)
		if r := decode(t, s.Reply(t.Context(), []byte(`{"step": 500, "save": ".txt"}`), nil)); r.Step != 500 || len(r.body) != 16*17 {
			t.Errorf("got step %d, and a file of %d bytes", r.Step, len(r.body))
		}
	})
}

func TestACancelledRequestOpensNoRun(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	s := newSession()
	r := decode(t, s.Reply(ctx, []byte(`{"open": {"settings": {"agents": "gradual,davis,feld", "rounds": 1000, "noise": 0.01}}}`), nil))
	if r.Error == nil || s.run != nil {
		t.Error("the matches were played to their end")
	}
}

func BenchmarkFrame(b *testing.B) {
	s := newSession()
	message := s.Reply(b.Context(), []byte(`{"open": {"settings": {"size": 512, "seed": 1}}}`), nil)
	for b.Loop() {
		message = s.Reply(b.Context(), fmt.Appendf(nil, `{"step": %d}`, s.run.Step()+1), message[:0])
	}
	b.ReportMetric(float64(len(message)), "bytes/frame")
}
