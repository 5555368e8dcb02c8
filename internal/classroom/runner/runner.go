// Package runner plays a class's rounds as ordinary experiments, each in a folder of its own.
// It knows entrants only by their names.
package runner

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/sweep"
)

// The files in a round's folder.
const (
	experimentFile = "round.yaml"
	databaseFile   = "round.db"
	rulesFile      = "rules.json"
	// copiesFolder holds the files that the rules name.
	copiesFolder = "files"
)

// A JobRunner plays the jobs that runs lack, several runs at once.
type JobRunner interface {
	Play(ctx context.Context, run *sweep.Run) error
}

// A JobPool is a JobRunner that plays checks too, which wait for no round. memory is the most that a check's programs take, in bytes.
type JobPool interface {
	JobRunner
	Check(ctx context.Context, run *sweep.Run, memory int64) error
}

// Options say where games are played.
type Options struct {
	Catalog *catalog.Catalog
	// Threads bounds the rounds' games on this machine, and apart from those the checks that are slow.
	Threads int
	// Sandbox confines programs on this machine, and refuses to run them where it cannot.
	Sandbox bool
	// Workers, if not nil, play every round and check that has a program in it.
	Workers JobPool
	// Scratch is a folder for checks, which no other runner uses.
	Scratch string
}

// A Runner plays checks and rounds, and reads their games. It is safe for concurrent use, but a round must be played by one goroutine at a time.
type Runner struct {
	Options
	slots     *semaphore.Weighted
	scheduler *scheduler

	mu sync.Mutex
	// passes counts how often each practice round has been played, by its folder.
	passes map[string]int
}

// New returns a runner, and removes the checks that a crash left in its scratch folder.
func New(o Options) *Runner {
	left, _ := fs.Glob(os.DirFS(o.Scratch), checkPrefix+"*")
	for _, name := range left {
		os.RemoveAll(filepath.Join(o.Scratch, name))
	}
	o.Threads = max(1, o.Threads)
	return &Runner{Options: o, slots: semaphore.NewWeighted(int64(o.Threads)), scheduler: &scheduler{threads: o.Threads}, passes: map[string]int{}}
}

// An Entrant is a student's agent.
type Entrant struct {
	// Name has only ASCII letters, digits and hyphens, and is never that of a house agent.
	Name string
	// Spec is an absolute path, or "live:" and the name.
	Spec string
}
