// Package connlimit keeps a server's connections from using up the files that a process may have open.
//
// A connection is a stranger's until the server says whose it is. When there are too many, an old
// one is closed and the new one is kept, so that idle connections cannot lock anyone out.
package connlimit

import (
	"container/list"
	"net"
	"sync"
	"time"
)

// Limits are the most connections that a listener keeps open.
type Limits struct {
	// Strangers have shown no token yet, and Known have.
	Strangers, Known int
}

// mostStrangers bounds their memory where files are plentiful.
const mostStrangers = 4096

// ForPages returns the limits of a server's main port. With [ForWorkers] and [ForCommands],
// strangers hold less than half of the open files, and the rest is left for agents and databases.
func ForPages() Limits { return share(4) }

// ForWorkers returns the limits of the port at which workers join.
func ForWorkers() Limits { return share(8) }

// ForCommands returns the limits of the private port for the instructor's commands.
func ForCommands() Limits { return share(16) }

func share(divisor int) Limits {
	n := max(1, openFiles()/divisor)
	return Limits{Strangers: min(n, mostStrangers), Known: n + n/2}
}

// pace is the time between closing one stranger's connection and the next, on average. However fast
// they come, each then has Strangers × pace in which to finish its TLS handshake and show a token.
const pace = 2 * time.Millisecond

// longestGrace is enough for that on any network.
const longestGrace = 2 * time.Second

// A Listener accepts connections that are each a [*Conn].
type Listener struct {
	net.Listener
	limits Limits

	mu sync.Mutex
	// strangers are in the order in which they came, and known in that of their last use.
	strangers, known list.List
}

// Listen returns l within the limits.
func Listen(l net.Listener, limits Limits) *Listener { return &Listener{Listener: l, limits: limits} }

// Accept waits for a connection, and makes room for it. Meanwhile the system queues any others, which costs no files.
func (l *Listener) Accept() (net.Conn, error) {
	accepted, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	for !l.makeRoom() {
		time.Sleep(pace)
	}
	c := &Conn{Conn: accepted, listener: l, since: time.Now()}
	l.mu.Lock()
	defer l.mu.Unlock()
	c.moveTo(&l.strangers)
	return c, nil
}

// makeRoom closes the oldest stranger's connection if it must. It reports false if that one is still too young.
func (l *Listener) makeRoom() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.strangers.Len() < l.limits.Strangers {
		return true
	}
	oldest := l.strangers.Front().Value.(*Conn)
	if time.Since(oldest.since) < min(time.Duration(l.limits.Strangers)*pace, longestGrace) {
		return false
	}
	oldest.close()
	return true
}

// closeOneKnown closes the least recently used connection of the owner who has most.
func (l *Listener) closeOneKnown() {
	counts := map[string]int{}
	for e := l.known.Front(); e != nil; e = e.Next() {
		counts[e.Value.(*Conn).owner]++
	}
	chosen := l.known.Front().Value.(*Conn)
	for e := l.known.Front(); e != nil; e = e.Next() {
		if c := e.Value.(*Conn); counts[c.owner] > counts[chosen.owner] {
			chosen = c
		}
	}
	chosen.close()
}

// A Conn is a connection that its listener may close to make room.
type Conn struct {
	net.Conn
	listener *Listener
	since    time.Time

	// The listener's lock guards these. list is nil once the connection is closed or kept.
	owner   string
	list    *list.List
	element *list.Element
}

// Identify says that the connection has just shown an owner's token. No stranger can then displace it.
func (c *Conn) Identify(owner string) {
	l := c.listener
	l.mu.Lock()
	defer l.mu.Unlock()
	if c.list == nil {
		return
	}
	c.owner = owner
	c.moveTo(&l.known)
	if l.known.Len() > l.limits.Known {
		l.closeOneKnown()
	}
}

// Keep exempts the connection from the limits. It is for a laptop or a worker that has joined.
func (c *Conn) Keep() {
	c.listener.mu.Lock()
	defer c.listener.mu.Unlock()
	c.moveTo(nil)
}

// Close closes the connection, and frees its place.
func (c *Conn) Close() error {
	c.listener.mu.Lock()
	defer c.listener.mu.Unlock()
	return c.close()
}

// CloseWrite lets net/http end an answer cleanly while a refused upload is still arriving.
func (c *Conn) CloseWrite() error { return c.Conn.(*net.TCPConn).CloseWrite() }

func (c *Conn) close() error {
	c.moveTo(nil)
	return c.Conn.Close()
}

// moveTo puts the connection at the end of a list, or with nil in none.
func (c *Conn) moveTo(to *list.List) {
	if c.list != nil {
		c.list.Remove(c.element)
	}
	c.list = to
	if to != nil {
		c.element = to.PushBack(c)
	}
}
