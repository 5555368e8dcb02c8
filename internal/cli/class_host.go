package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/bundle"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/client"
	"github.com/agon/agon/internal/connlimit"
	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/web/classweb"
	"github.com/agon/agon/internal/web/guard"
)

// doorFile tells the instructor's commands how to reach the process that has the class open.
const doorFile = "door.json"

// lockPatience outlasts a command that has the class open only for a moment.
const lockPatience = 10 * time.Second

func doorPath(folder string) string { return filepath.Join(folder, classroom.DataFolder, doorFile) }

// A host is a class that is open in this process, with a door on loopback for the instructor's commands.
type host struct {
	class *classroom.Class
	key   client.Key
	door  string
	ctx   context.Context
	stop  context.CancelFunc
	work  sync.WaitGroup
}

func (a *app) openHost(ctx context.Context, file *classfile.Class, o classroom.Options) (_ *host, err error) {
	h := &host{door: doorPath(file.Folder)}
	o.Catalog, o.Now = a.catalog, time.Now
	if h.class, err = classroom.Open(file, o); err != nil {
		return nil, err
	}
	os.Remove(h.door) // a process that was killed left it
	a.waitOnInterrupt()
	h.ctx, h.stop = context.WithCancel(ctx)
	var listener net.Listener
	if h.key.Token, err = h.class.Pass(); err == nil {
		listener, err = net.Listen("tcp", loopback+":0")
	}
	if err != nil {
		h.close()
		return nil, err
	}
	h.key.URL = "http://" + listener.Addr().String()
	g := guard.Guard{Client: classweb.Client(h.class), Connections: connlimit.ForCommands(), Log: log.New(a.stderr, "agon: ", 0)}
	h.work.Go(func() { g.Serve(h.ctx, listener, classweb.New(h.class, o.Note)) })
	return h, nil
}

// play starts the checks and the rounds, which may take long, and so lets other commands in.
func (h *host) play() error {
	h.work.Go(func() { h.class.Run(h.ctx) })
	return client.WritePrivate(h.door, h.key)
}

func (h *host) close() {
	os.Remove(h.door)
	h.stop()
	h.work.Wait()
	h.class.Close()
}

// reach returns the instructor's client of a class. leave is nil if another process has the class open.
func (a *app) reach(ctx context.Context, named classFolder, play bool) (_ *client.Client, leave func(), _ error) {
	folder, err := named.find()
	if err != nil {
		return nil, nil, err
	}
	for began := time.Now(); time.Since(began) < lockPatience && ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
		// The server keeps the class file as it was when it started, so a slip in it now must not matter.
		if classroom.InUse(folder) {
			var key client.Key
			if data, err := os.ReadFile(doorPath(folder)); err == nil && json.Unmarshal(data, &key) == nil {
				return client.New(key.URL, key.Token, nil), nil, nil
			}
			continue
		}
		h, err := a.hostBriefly(ctx, folder, play)
		if err == nil {
			return client.New(h.key.URL, h.key.Token, nil), h.close, nil
		} else if !errors.Is(err, classroom.ErrInUse) {
			return nil, nil, err
		}
	}
	return nil, nil, fmt.Errorf("%w, and does not answer; let it finish, or stop it", classroom.ErrInUse)
}

// hostBriefly opens a class for one command.
func (a *app) hostBriefly(ctx context.Context, folder string, play bool) (*host, error) {
	file, err := classfile.Load(ctx, filepath.Join(folder, classfile.Name), a.catalog)
	if err != nil {
		return nil, err
	}
	o := classroom.Options{Threads: threadsOrAll(0), Code: classroom.Nowhere, Note: func(string) {}}
	if play {
		if o.Code, _, err = confinement(ctx, file); err != nil {
			return nil, err
		}
	}
	for _, c := range file.Competitions {
		for _, reason := range c.LeftOut {
			a.warn(reason.Error() + "; it is left out")
		}
	}
	h, err := a.openHost(ctx, file, o)
	if err != nil || !play {
		return h, err
	}
	if err := h.play(); err != nil {
		h.close()
		return nil, err
	}
	return h, nil
}

// confinement says whether this machine can run a class's code, and what its sandbox is or lacks.
func confinement(ctx context.Context, file *classfile.Class) (classroom.Venue, sandbox.Support, error) {
	support := sandbox.Probe(ctx)
	if support.Level == sandbox.None {
		return classroom.Nowhere, support, nil
	}
	if !offersCode(file) {
		return classroom.InSandbox, support, nil
	}
	return classroom.InSandbox, support, bundle.Hidden(ctx, file.Folder)
}

func offersCode(file *classfile.Class) bool {
	return slices.ContainsFunc(file.Competitions, func(c *classfile.Competition) bool {
		return slices.ContainsFunc(c.Offer.Languages, func(language string) bool { return language != classfile.Machine })
	})
}

// stamped returns a log whose lines begin with the time.
func stamped(w io.Writer) func(string) {
	lines := &progress{w: w}
	return func(text string) { lines.Note(time.Now().Format(time.DateTime) + " " + text) }
}
