package classcmd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/client"
	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/connlimit"
	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/proc/toolchain"
	"github.com/agon/agon/internal/web/classweb"
	"github.com/agon/agon/internal/web/guard"
)

// controlFile tells the instructor's commands how to reach the process that has the class open.
const controlFile = "door.json"

// lockTimeout outlasts a command that has the class open only for a moment.
const lockTimeout = 10 * time.Second

func controlPath(folder string) string {
	return filepath.Join(folder, classroom.DataFolder, controlFile)
}

// A localServer is a class that is open in this process, with a port on loopback for the instructor's commands.
type localServer struct {
	class       *classroom.Class
	key         client.Key
	controlPath string
	ctx         context.Context
	stop        context.CancelFunc
	work        sync.WaitGroup
}

func (a *app) startLocalServer(ctx context.Context, file *classfile.Class, o classroom.Options) (_ *localServer, err error) {
	h := &localServer{controlPath: controlPath(file.Folder)}
	o.Catalog = a.Catalog
	o.Now = time.Now
	if h.class, err = classroom.Open(file, o); err != nil {
		return nil, err
	}
	os.Remove(h.controlPath) // a process that was killed left it
	a.WaitOnInterrupt()
	h.ctx, h.stop = context.WithCancel(ctx)
	var listener net.Listener
	if h.key.Token, err = h.class.TemporaryToken(); err == nil {
		listener, err = net.Listen("tcp", cmdutil.Loopback+":0")
	}
	if err != nil {
		h.close()
		return nil, err
	}
	h.key.URL = "http://" + listener.Addr().String()
	g := guard.Guard{Client: classweb.Client(h.class), Connections: connlimit.ForCommands(), Log: log.New(a.Stderr, "agon: ", 0)}
	h.work.Go(func() { g.Serve(h.ctx, listener, classweb.New(h.class, o.Note)) })
	return h, nil
}

// play starts the checks and the rounds, which may take long, and so lets other commands in.
func (h *localServer) play() error {
	h.work.Go(func() { h.class.Run(h.ctx) })
	return client.WritePrivate(h.controlPath, h.key)
}

func (h *localServer) close() {
	os.Remove(h.controlPath)
	h.stop()
	h.work.Wait()
	h.class.Close()
}

// connectLocally returns the instructor's client of a class. closeClass is nil if another process has the class open.
func (a *app) connectLocally(ctx context.Context, named classFolder, play bool) (_ *client.Client, closeClass func(), _ error) {
	folder, err := named.find()
	if err != nil {
		return nil, nil, err
	}
	deadline := time.Now().Add(lockTimeout)
	for time.Now().Before(deadline) && ctx.Err() == nil {
		// The server keeps the class file as it was when it started, so a mistake in it now must not matter.
		if classroom.InUse(folder) {
			var key client.Key
			if data, err := os.ReadFile(controlPath(folder)); err == nil && json.Unmarshal(data, &key) == nil {
				return client.New(key.URL, key.Token, nil), nil, nil
			}
			time.Sleep(50 * time.Millisecond)
			continue
		}
		h, err := a.openForCommand(ctx, folder, play)
		if err == nil {
			return client.New(h.key.URL, h.key.Token, nil), h.close, nil
		} else if !errors.Is(err, classroom.ErrInUse) {
			return nil, nil, err
		}
		time.Sleep(50 * time.Millisecond)
	}
	return nil, nil, fmt.Errorf("%w, and does not answer; let it finish, or stop it", classroom.ErrInUse)
}

// openForCommand opens a class for one command.
func (a *app) openForCommand(ctx context.Context, folder string, play bool) (*localServer, error) {
	file, err := classfile.Load(ctx, filepath.Join(folder, classfile.Name), a.Catalog)
	if err != nil {
		return nil, err
	}
	o := classroom.Options{Threads: cmdutil.ThreadsOrAll(0), Code: classroom.Nowhere, Note: func(string) {}}
	if play {
		if o.Code, _, err = probeSandbox(ctx, file); err != nil {
			return nil, err
		}
	}
	for _, c := range file.Competitions {
		for _, reason := range c.LeftOut {
			a.Warn(reason.Error() + "; it is left out")
		}
	}
	h, err := a.startLocalServer(ctx, file, o)
	if err != nil || !play {
		return h, err
	}
	if err := h.play(); err != nil {
		h.close()
		return nil, err
	}
	return h, nil
}

// probeSandbox says whether this machine can run a class's code, and what its sandbox is or lacks.
func probeSandbox(ctx context.Context, file *classfile.Class) (classroom.CodeLocation, sandbox.Support, error) {
	support := sandbox.Probe(ctx)
	if support.Level == sandbox.None {
		return classroom.Nowhere, support, nil
	}
	if !offersCode(file) {
		return classroom.InSandbox, support, nil
	}
	return classroom.InSandbox, support, toolchain.Hidden(ctx, file.Folder)
}

func offersCode(file *classfile.Class) bool {
	return slices.ContainsFunc(file.Competitions, func(c *classfile.Competition) bool {
		return slices.ContainsFunc(c.Offer.Languages, func(language string) bool { return language != classfile.Machine })
	})
}
