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

// A class is an open coordinator on loopback.
type class struct {
	*workDir
	noteLog
	coordinator *cluster.Coordinator
	url         string
}

func newClass(t *testing.T, change func(*cluster.Coordinator)) *class {
	c := &class{workDir: newWorkDir(t, "")}
	c.open("127.0.0.1:0", change)
	return c
}

// open gives the class a new coordinator. Its lease is long, so that a busy machine loses no worker.
func (c *class) open(address string, change func(*cluster.Coordinator)) {
	c.coordinator = &cluster.Coordinator{Network: cluster.Network{Listen: address, Token: cluster.Token(c.dir)}, Lease: time.Minute, Note: c.note}
	if change != nil {
		change(c.coordinator)
	}
	c.Cleanup(c.coordinator.Close)
	url, _, err := c.coordinator.Open(c.Context())
	c.must(err)
	c.url = url
}

func (c *class) address() string { return strings.TrimPrefix(c.url, "nats://") }

func shortLease(p *cluster.Coordinator) { p.Lease = 2 * time.Second }

// A gatedWorker is a worker in this process. Its matches of moody and hasty begin only as the test lets them.
type gatedWorker struct {
	noteLog
	// gate lets one match through, or all once it is closed.
	gate      chan struct{}
	release   func()
	now, most atomic.Int64
}

func (h *gatedWorker) catalog() *catalog.Catalog {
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
					<-h.gate
					h.now.Add(-1)
				}
				return v.Random().IntN(2)
			})
		}))
	}
	return c
}

// startGatedWorker starts a worker, and waits until it has joined.
func (c *class) startGatedWorker(name, url string, threads int) *gatedWorker {
	h := &gatedWorker{gate: make(chan struct{})}
	h.release = sync.OnceFunc(func() { close(h.gate) })
	w := &cluster.Worker{
		Network: cluster.Network{URL: url, Token: c.coordinator.Network.Token}, Name: name, Sandbox: true, Note: h.note,
		Runtime: experiment.Runtime{Catalog: h.catalog(), System: proc.System{}, Threads: threads, Monitor: experiment.Silent{}},
	}
	var working sync.WaitGroup
	working.Go(func() { w.Work(c.Context()) })
	c.Cleanup(func() { h.release(); working.Wait() })
	c.until(name, func() bool { return slices.Contains(c.coordinator.Workers(), name) })
	return h
}

// A playCall is a call of Play, on the experiment in a folder.
type playCall struct {
	*workDir
	cancel func()
	ended  chan error
}

// mostChecks is how many of the tests' checks fit in a worker's memory.
const mostChecks = 4

func (c *class) play(l *workDir, isCheck bool, changes ...func(*sweep.Definition)) *playCall {
	rt := experiment.Runtime{Catalog: new(gatedWorker).catalog(), System: proc.System{}, Threads: 1, Monitor: experiment.Silent{}}
	s, err := sweep.Load(l.path("e.yaml"), rt.Catalog)
	c.must(err)
	run, err := sweep.Begin(c.Context(), s, l.path("e.db"), sweep.Shard{}, rt)
	c.must(err)
	for _, change := range changes {
		change(s)
	}
	ctx, cancel := context.WithCancel(c.Context())
	t := &playCall{l, cancel, make(chan error, 1)}
	var playing sync.WaitGroup
	playing.Go(func() {
		var err error
		if isCheck {
			err = c.coordinator.Check(ctx, run, protocol.DefaultBudget()/mostChecks)
		} else {
			err = c.coordinator.Play(ctx, run)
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

func (t *playCall) wait() error {
	t.Helper()
	t.until("the end of a run", func() bool { return len(t.ended) > 0 })
	return <-t.ended
}

func (t *playCall) succeeds() {
	t.Helper()
	t.must(t.wait())
	t.wantLocalResults()
}

// A proxy joins one worker to the coordinator, and counts the bytes that go to the worker.
type proxy struct {
	url   string
	bytes atomic.Int64
	// Once cut has ended ctx, nothing more reaches the worker.
	ctx context.Context
	cut func()
}

func (c *proxy) Write(data []byte) (int, error) {
	c.bytes.Add(int64(len(data)))
	return len(data), c.ctx.Err()
}

func (c *class) proxy() *proxy {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	c.must(err)
	ctx, cut := context.WithCancel(c.Context())
	context.AfterFunc(ctx, func() { listener.Close() })
	line, address := &proxy{url: "nats://" + listener.Addr().String(), ctx: ctx, cut: cut}, c.address()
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
