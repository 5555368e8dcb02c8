//go:build unix

package cluster_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/cluster"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/proc"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/repeated"
)

// A diary keeps what a pool or a worker says.
type diary struct {
	mu    sync.Mutex
	lines []string
}

func (d *diary) note(text string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.lines = append(d.lines, text)
}

func (d *diary) all() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.lines)
}

func (d *diary) count(words string) int { return strings.Count(strings.Join(d.all(), "\n"), words) }

// A class is an open pool on loopback.
type class struct {
	*lab
	diary
	pool *cluster.Pool
	url  string
}

func newClass(t *testing.T, change func(*cluster.Pool)) *class {
	c := &class{lab: newLab(t, "")}
	c.pool = &cluster.Pool{Network: cluster.Network{Listen: "127.0.0.1:0", Token: cluster.Token(c.dir)}, Note: c.note}
	if change != nil {
		change(c.pool)
	}
	c.open()
	t.Cleanup(c.pool.Close)
	return c
}

func (c *class) open() {
	url, _, err := c.pool.Open(c.Context())
	c.must(err)
	c.url, c.pool.Network.Listen = url, strings.TrimPrefix(url, "nats://")
}

func shortLease(p *cluster.Pool) { p.Lease = 800 * time.Millisecond }

// A hand is a worker in this process. Its matches of moody and hasty begin only as the test lets them.
type hand struct {
	diary
	// begun names the agent of each match, and gate lets one through, or all once it is closed.
	begun     diary
	gate      chan struct{}
	release   func()
	now, most atomic.Int64
}

func (h *hand) catalog() *catalog.Catalog {
	c := catalog.Builtin()
	for _, name := range []string{"moody", "hasty"} {
		c.Agents.Add(name, "", repeated.StrategyFunc(func(game.Side) repeated.Agent {
			return repeated.AgentFunc(func(v *repeated.View) int {
				if v.Played() == 0 {
					v.Random().IntN(60) // as testCatalog's does
				}
				if v.Played() == 1 { // planning a tournament tries the first round, up to a draw
					now := h.now.Add(1)
					for most := h.most.Load(); now > most && !h.most.CompareAndSwap(most, now); {
						most = h.most.Load()
					}
					h.begun.note(name)
					<-h.gate
					h.now.Add(-1)
				}
				return v.Random().IntN(2)
			})
		}))
	}
	return c
}

// hire starts a worker, and waits until it has joined.
func (c *class) hire(name, url string, threads int) *hand {
	h := &hand{gate: make(chan struct{})}
	h.release = sync.OnceFunc(func() { close(h.gate) })
	w := &cluster.Worker{
		Network: cluster.Network{URL: url, Token: c.pool.Network.Token}, Name: name, Sandbox: true, Note: h.note,
		Runtime: experiment.Runtime{Catalog: h.catalog(), System: proc.System{}, Threads: threads, Monitor: experiment.Silent{}},
	}
	var working sync.WaitGroup
	working.Go(func() { w.Work(c.Context()) })
	c.Cleanup(func() { h.release(); working.Wait() })
	c.until(name, func() bool { return slices.Contains(c.pool.Workers(), name) })
	return h
}

// A turn is a call of Play, on the experiment in a lab.
type turn struct {
	*lab
	cancel func()
	ended  chan error
}

// mostChecks is how many of the tests' checks fit in a worker's memory.
const mostChecks = 4

func (c *class) play(l *lab, isCheck bool, changes ...func(*sweep.Definition)) *turn {
	rt := experiment.Runtime{Catalog: new(hand).catalog(), System: proc.System{}, Threads: 1, Monitor: experiment.Silent{}}
	s, err := sweep.Load(l.path("e.yaml"), rt.Catalog)
	c.must(err)
	run, err := sweep.Begin(c.Context(), s, l.path("e.db"), sweep.Shard{}, rt)
	c.must(err)
	for _, change := range changes {
		change(s)
	}
	ctx, cancel := context.WithCancel(c.Context())
	t := &turn{l, cancel, make(chan error, 1)}
	var playing sync.WaitGroup
	playing.Go(func() {
		var err error
		if isCheck {
			err = c.pool.Check(ctx, run, protocol.DefaultBudget()/mostChecks)
		} else {
			err = c.pool.Play(ctx, run)
		}
		if err == nil && run.Left() > 0 {
			err = fmt.Errorf("%d jobs are left", run.Left())
		}
		run.Close()
		t.ended <- err
	})
	c.Cleanup(playing.Wait)
	return t
}

func (t *turn) wait() error {
	t.Helper()
	t.until("the end of a run", func() bool { return len(t.ended) > 0 })
	return <-t.ended
}

func (t *turn) succeeds() {
	t.Helper()
	t.must(t.wait())
	t.wantLocalResults()
}

// A cable joins one worker to the pool, and counts the bytes that go to the worker.
type cable struct {
	url   string
	bytes atomic.Int64
	cut   func()
}

func (c *cable) Write(data []byte) (int, error) {
	c.bytes.Add(int64(len(data)))
	return len(data), nil
}

func (c *class) cable() *cable {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	c.must(err)
	ctx, cut := context.WithCancel(c.Context())
	context.AfterFunc(ctx, func() { listener.Close() })
	line, address := &cable{url: "nats://" + listener.Addr().String(), cut: cut}, c.pool.Network.Listen
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			context.AfterFunc(ctx, func() { near.Close() })
			if far, err := net.Dial("tcp", address); err == nil {
				go func() { io.Copy(far, near); far.Close() }()
				go io.Copy(io.MultiWriter(line, near), far)
			}
		}
	}()
	return line
}
