// Package classroom hosts a class's competitions: its roster, submissions, rounds and grades.
//
//	classfile/  class.yaml, and its presets
//	roster/     class lists
//	submission/ a submission's files
//	classdb/    the class's database
//	runner/     rounds and checks, as experiments
//	live/       laptops, over WebSockets
//	client/     the other end of the API
//
// A change is stored before anyone hears of it, and the work in the background
// follows from what is stored. So there is nothing to recover after a crash.
// Readers take a competition's state as a whole, and never wait.
package classroom

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/classroom/classdb"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/runner"
	"github.com/agon/agon/internal/fsutil"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
)

// DataFolder is beside the class file, and holds all that agon writes.
const DataFolder = "class-data"

// The files and folders in [DataFolder].
const (
	databaseFile  = "class.db"
	lockFile      = "class.lock"
	agentsFolder  = "agents"
	roundsFolder  = "rounds"
	scratchFolder = "scratch"
)

// ErrInUse is the error for a class that another process has open.
var ErrInUse = errors.New("another agon has this class open")

// InUse reports whether another process has the class in a folder open.
func InUse(folder string) bool {
	unlock, err := fsutil.TryLock(filepath.Join(folder, DataFolder, lockFile))
	if unlock != nil {
		unlock()
	}
	return unlock == nil && err == nil
}

// Options say how a class is hosted.
type Options struct {
	Catalog *catalog.Catalog
	Threads int
	Code    CodeLocation
	// Workers is nil unless Code is [OnWorkers].
	Workers Workers
	// Warnings are shown on the instructor's page.
	Warnings []string
	// Note logs what happens, and Now tells the time.
	Note func(string)
	Now  func() time.Time
}

// A Class is an open class, with its database and its competitions. It is safe for concurrent use.
type Class struct {
	file *classfile.Class
	// text is the class file's text, as it was when the class was opened.
	text         string
	options      Options
	db           *classdb.DB
	runner       *runner.Runner
	unlock       func()
	competitions []*HostedCompetition
	directory    atomic.Pointer[directory]
	uploads      uploadLimiter
	localToken   string

	// changing is held from looking at the state until the change is stored.
	changing sync.Mutex
	// changed is closed and replaced after each change.
	changed atomic.Pointer[chan struct{}]
	// installing keeps a check and a round from writing one agent's folder at once.
	installing sync.Mutex
}

// Open opens a class for this process alone. Nothing is checked or played until [Class.Run]. The caller must call Close.
func Open(file *classfile.Class, o Options) (_ *Class, err error) {
	c := &Class{file: file, options: o}
	if err := c.checkHouses(); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(c.path(), 0o700); err != nil {
		return nil, input.FileError(c.path(), "write", err)
	}
	if c.unlock, err = fsutil.TryLock(c.path(lockFile)); err != nil {
		return nil, input.FileError(c.path(lockFile), "write", err)
	} else if c.unlock == nil {
		return nil, ErrInUse
	}
	if c.db, err = c.openDB(); err != nil {
		c.unlock()
		return nil, err
	}
	if err := c.load(); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// openDB does not start afresh among a class's files, since new rounds would take the old ones' folders.
func (c *Class) openDB() (*classdb.DB, error) {
	path := c.path(databaseFile)
	if info, err := os.Stat(path); errors.Is(err, os.ErrNotExist) || err == nil && info.Size() == 0 {
		if agents, _ := os.ReadDir(c.path(agentsFolder)); len(agents) > 0 {
			return nil, input.Place{Source: path}.Errorf("the class has submissions, but its database is missing or empty; restore it from a backup, or move %s away to start again", DataFolder)
		}
	}
	return classdb.Open(path)
}

func (c *Class) load() error {
	// Course folders are often repositories, and this one holds students' work and secret seeds.
	if err := os.WriteFile(c.path(".gitignore"), []byte("*\n"), 0o600); err != nil {
		return input.FileError(c.path(), "write", err)
	}
	c.text = c.readFile()
	c.localToken, _ = newToken()
	c.uploads = uploadLimiter{sending: map[int64]bool{}, recent: map[int64][]time.Time{}}
	c.changed.Store(new(make(chan struct{})))
	o := c.options
	c.runner = runner.New(runner.Options{Catalog: o.Catalog, Threads: o.Threads, Sandbox: o.Code != Unconfined, Workers: o.Workers, Scratch: c.path(scratchFolder)})
	for _, rules := range c.file.Competitions {
		comp, err := c.openCompetition(rules)
		if err != nil {
			return err
		}
		c.competitions = append(c.competitions, comp)
	}
	return c.loadDirectory()
}

// Close closes the database and unlocks the class. It must come after Run has returned.
func (c *Class) Close() error {
	defer c.unlock()
	return c.db.Close()
}

func (c *Class) path(names ...string) string {
	return filepath.Join(append([]string{c.file.Folder, DataFolder}, names...)...)
}

func (c *Class) now() time.Time { return c.options.Now().UTC().Truncate(time.Second) }

func (c *Class) note(format string, args ...any) { c.options.Note(fmt.Sprintf(format, args...)) }

// notifyChanged wakes all who wait for a change.
func (c *Class) notifyChanged() { close(*c.changed.Swap(new(make(chan struct{})))) }

// watch calls look now and after each change, until it says so or the context ends.
func (c *Class) watch(ctx context.Context, look func() (enough bool)) {
	for {
		changed := *c.changed.Load()
		if look() {
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return
		}
	}
}

// Run checks submissions and plays rounds, those that an earlier run left included, until the context ends.
func (c *Class) Run(ctx context.Context) {
	var work sync.WaitGroup
	// Machine files are checked apart from programs, since they take no time and need no worker.
	q := &checkQueue{busy: map[int64]bool{}, tried: map[int64]time.Time{}}
	work.Go(func() { c.runQueue(ctx, q, true, 1) })
	work.Go(func() { c.runQueue(ctx, q, false, openChecks) })
	for _, comp := range c.competitions {
		work.Go(func() { comp.runRounds(ctx) })
	}
	work.Wait()
}

// Refresh tries the rounds that failed again, and has practice follow any change to the class file.
func (c *Class) Refresh() error {
	for _, comp := range c.competitions {
		err := comp.change(func(s *snapshot, change *classdb.Change) error {
			for _, r := range s.rounds {
				if r.State == classdb.Failed || r.Kind == classfile.Practice && comp.Automatic && r.State == classdb.Done && len(s.submissions) > 0 {
					change.Rounds = append(change.Rounds, asWaiting(r))
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Title returns the class's title.
func (c *Class) Title() string { return c.file.Title }

// Public reports whether strangers may see the leaderboards.
func (c *Class) Public() bool { return c.file.Public }

// Overview describes the class to a caller.
func (c *Class) Overview(who Caller) Overview {
	o := Overview{Title: c.file.Title, Role: who.Role, Uploads: c.file.Uploads, Competitions: []Competition{}}
	if r := c.directory.Load(); who.Role == RoleStudent {
		o.Member, o.Student = r.callerView(who)
	}
	if who.Role != RoleStranger || c.file.Public {
		for _, comp := range c.competitions {
			o.Competitions = append(o.Competitions, comp.view(who))
		}
	}
	return o
}

// Outdated is the warning of a class file that was edited while it is served.
const Outdated = classfile.Name + " has changed, and the server goes by the old one until you start it again."

// readFile takes a class file that cannot be read for an empty one, which no open class has.
func (c *Class) readFile() string {
	data, _ := os.ReadFile(filepath.Join(c.file.Folder, classfile.Name))
	return string(data)
}

// Status says how the server is doing.
func (c *Class) Status() Status {
	status := Status{Code: c.options.Code, Workers: []string{}, Warnings: append([]string{}, c.options.Warnings...)}
	if status.Outdated = c.readFile() != c.text; status.Outdated {
		status.Warnings = append(status.Warnings, Outdated)
	}
	if c.options.Workers != nil {
		if status.Workers = append(status.Workers, c.options.Workers.Workers()...); len(status.Workers) == 0 {
			status.Warnings = append(status.Warnings, "No worker has joined, so submitted code waits for one.")
		}
	}
	for _, comp := range c.competitions {
		var held []classdb.Submission
		for _, s := range comp.state.Load().submissions {
			if stageOf(s) == Checking {
				status.Checking++
			} else if stageOf(s) == Held {
				held = append(held, s)
			}
		}
		if len(held) > 0 {
			status.Warnings = append(status.Warnings, fmt.Sprintf("In %s the server could not check %s: %s", comp.Name, report.Count(len(held), "submission"), held[0].Problem))
		}
	}
	return status
}

// Competition returns the competition with a name.
func (c *Class) Competition(name string) (*HostedCompetition, error) {
	var names []string
	for _, comp := range c.competitions {
		names = append(names, comp.Name)
	}
	if i := input.Find(names, name); i >= 0 {
		return c.competitions[i], nil
	}
	return nil, notFound("%s", input.Unknown("competition", name, names))
}

// checkHouses refuses a new class that names a house agent which cannot exist in its game.
// A class that has begun must still show its rounds, so it opens without that agent, and warns.
func (c *Class) checkHouses() error {
	_, err := os.Stat(c.path(databaseFile))
	begun := err == nil
	for _, competition := range c.file.Competitions {
		for _, reason := range competition.LeftOut {
			if !begun {
				return reason
			}
			warning := fmt.Sprintf("%v. It is left out of practice and of new rounds.", reason)
			c.options.Warnings = append(slices.Clip(c.options.Warnings), warning)
			c.note("warning: %s", warning)
		}
	}
	return nil
}

// A CodeLocation is where submitted code runs.
type CodeLocation string

// The code locations. With [Nowhere], a class takes only machine files and laptops.
const (
	InSandbox  CodeLocation = "sandbox"
	OnWorkers  CodeLocation = "workers"
	Unconfined CodeLocation = "unsafe"
	Nowhere    CodeLocation = "nowhere"
)

// Workers play on other machines.
type Workers interface {
	runner.JobPool
	// Workers names the workers that are connected.
	Workers() []string
}

func (l CodeLocation) takes(language string) bool {
	return l != Nowhere || language == classfile.Machine
}

// languages returns the languages on offer that can be played here.
func (l CodeLocation) languages(offer classfile.Offer) []string {
	return slices.DeleteFunc(append([]string{}, offer.Languages...), func(language string) bool { return !l.takes(language) })
}
