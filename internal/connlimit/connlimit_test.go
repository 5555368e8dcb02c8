package connlimit

import (
	"net"
	"slices"
	"testing"
	"time"

	"github.com/agon/agon/internal/testutil"
)

// A server holds the accepted ends of its connections, in order.
type server struct {
	*testing.T
	listener *Listener
	conns    []*Conn
}

func newServer(t *testing.T, limits Limits) *server {
	l := testutil.Must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { l.Close() })
	return &server{T: t, listener: Listen(l, limits)}
}

func (s *server) connect() *Conn {
	client := testutil.Must(net.Dial("tcp", s.listener.Addr().String()))
	accepted := testutil.Must(s.listener.Accept())
	s.Cleanup(func() { client.Close(); accepted.Close() })
	s.conns = append(s.conns, accepted.(*Conn))
	return accepted.(*Conn)
}

func (s *server) wantOpen(want ...int) {
	s.Helper()
	var open []int
	for i, c := range s.conns {
		if _, err := c.Write([]byte{0}); err == nil {
			open = append(open, i)
		}
	}
	if !slices.Equal(open, want) {
		s.Errorf("connections %v are open, want %v", open, want)
	}
}

func TestTheOldestStrangerMakesRoom(t *testing.T) {
	s := newServer(t, Limits{Strangers: 2, Known: 2})
	s.connect().Identify("ann")
	s.connect().Keep()
	for range 4 {
		s.connect()
	}
	s.wantOpen(0, 1, 4, 5)
	s.conns[5].Close()
	s.connect()
	s.wantOpen(0, 1, 4, 6)
}

func TestANewcomerHasTimeToShowAToken(t *testing.T) {
	const strangers = 30
	s := newServer(t, Limits{Strangers: strangers, Known: 1})
	began := time.Now()
	for range strangers + 1 {
		s.connect()
	}
	if lasted := time.Since(began); lasted < strangers*pace {
		t.Errorf("the first connection lasted only %v", lasted)
	}
}

func TestTheOwnerWithMostConnectionsMakesRoom(t *testing.T) {
	s := newServer(t, Limits{Strangers: 2, Known: 3})
	for _, owner := range []string{"ann", "bob", "bob"} {
		s.connect().Identify(owner)
	}
	s.conns[1].Identify("bob")
	s.connect().Identify("cy")
	s.wantOpen(0, 1, 3)
}
