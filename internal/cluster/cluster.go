// Package cluster shares a study's jobs among machines, over NATS.
//
// A [Coordinator] owns the database. It offers tasks on a JetStream work queue,
// from which each [Worker] takes one when it has a free thread. The worker claims
// the task, plays it and reports, all by requests to the coordinator, and keeps its
// claims alive with heartbeats.
//
// The queue is never trusted to remember, since a server may restart and a
// cluster may be shared: the database says what is done, and the coordinator's
// ledger who is playing what. Every message is sealed with a key from the token.
//
// A [Pool] serves many runs at once, with an account for each. It has no queue: a free
// thread asks it for a task, so that the runs can take turns.
package cluster

import (
	"context"
	"time"

	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/sweep/store"
)

// The subjects, each under the run's own prefix. Workers and coordinators are of
// one build, so only joining has to stay the same from version to version.
const (
	onJoin       = "ask.join"
	onBeat       = "ask.beat"
	onLeave      = "ask.leave"
	onFile       = "ask.file"
	onClaim      = "ask.claim"
	onCheckpoint = "ask.checkpoint"
	onReport     = "ask.report"
	onUpload     = "ask.upload"
	onDownload   = "ask.download"
	onOffer      = "offer"
	// onNudge asks every worker for a heartbeat now. It says nothing itself, so it needs no proof.
	onNudge = "nudge"

	// These are a pool's. onNews is like onNudge, and says that the agenda has changed.
	onAgenda  = "ask.agenda"
	onAdopt   = "ask.adopt"
	onRunFile = "ask.runfile"
	onTake    = "ask.take"
	onNews    = "news"
)

const (
	// DefaultLease is how long a worker may be silent before its tasks go to others.
	DefaultLease = 5 * time.Second
	beatsInLease = 5
	// retryEvery is the pause before asking again for a server or a coordinator that is not there.
	retryEvery = 200 * time.Millisecond
	// handBackTime is for saving checkpoints after a signal. Slurm and Kubernetes allow 30 s.
	handBackTime = 20 * time.Second
)

// A verdict is what the coordinator wants of a worker.
type verdict int

const (
	carryOn verdict = iota
	// stranger says that the worker's lease ran out, or was from an earlier coordinator.
	stranger
	// stopping asks for the work back. The coordinator may return.
	stopping
	finished
)

type application struct {
	Name  string
	Build store.Build
	// Unconfined says that it runs outside agents with no sandbox.
	Unconfined bool
}

// An admission has no Worker if the build is wrong or the run is ending.
type admission struct {
	Build   store.Build
	Verdict verdict
	Worker  string
	// Study is the hash of its JSON.
	Study                  string
	Lease, CheckpointEvery time.Duration
	// A Pool has no Study. Python lists what its agents may import.
	Pool   bool
	Python []string
}

type beat struct {
	Worker string
	// Number rises, so that a copy of an old beat renews nothing.
	Number int64
	// Threads is 0 until the worker is ready to play.
	Threads int
}

type departure struct{ Worker, Problem string }

type offer struct {
	ID   uint64
	Task sweep.Task
	// Careful asks for a report after each job, and Alone for nothing else to run on the worker.
	Careful, Alone bool
}

// A claim's Ticket tells a request that is repeated from a second delivery of the offer.
type claim struct {
	Worker, Ticket string
	Task           uint64
	// Run is "" except in a pool.
	Run string
}

type grant struct {
	Verdict      verdict
	Granted      bool
	Task         sweep.Task
	Checkpointed []job
}

type job struct{ Lane, Repeat int64 }

// wanted asks for a job's checkpoint.
type wanted struct {
	Claim claim
	Job   job
}

type checkpoint struct {
	Job  job
	Data []byte
}

// A bulletin is news of a task. They are numbered from 1, and each counts once.
type bulletin struct {
	Claim      claim
	Number     int
	Jobs       []store.Job
	Checkpoint *checkpoint
	// Done comes with the time of each span. Problem is why the worker cannot go on.
	Done    bool
	Seconds []float64
	Problem string
}

// An inquiry asks for a pool's agenda, and says why the worker cannot play some runs on the last.
type inquiry struct {
	Worker   string
	Refusals map[string]string
}

// An item is a run on the agenda.
type item struct {
	Run, Study string
	// Check says that it is one, and Memory is then what its programs may take, in bytes.
	Check  bool
	Memory int64
}

// An adoption asks for leave to prepare a check.
type adoption struct{ Worker, Run string }

type runFile struct{ Run, Hash string }

// A vacancy is a free thread. Its Number rises, so that a copy of an old request takes no task.
type vacancy struct {
	Worker string
	Thread int
	Number int64
	// Ready lists the runs that the worker has prepared.
	Ready []string
}

// An assignment answers the vacancy of that Number. Its claim has no Run if there is nothing to play.
type assignment struct {
	Number       int64
	Claim        claim
	Offer        offer
	Checkpointed []job
}

// pause waits, unless the context ends first.
func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}

// A bell wakes one goroutine, however often it is rung meanwhile.
type bell chan struct{}

func newBell() bell { return make(bell, 1) }

func (b bell) ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}
