package cluster

import (
	"fmt"
	"time"

	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/sweep/store"
)

// These are the subjects, under a prefix that comes from the token. Workers and coordinators
// are of one build, so only joining has to stay the same from version to version.
const (
	onJoin       = "ask.join"
	onHeartbeat  = "ask.heartbeat"
	onLeave      = "ask.leave"
	onRefuse     = "ask.refuse"
	onFile       = "ask.file"
	onClaim      = "ask.claim"
	onCheckpoint = "ask.checkpoint"
	onReport     = "ask.report"
	onUpload     = "ask.upload"
	onDownload   = "ask.download"
	// onOffer is followed by a run's number. Its messages are the IDs of tasks.
	onOffer = "offer."
	// onWake asks every worker for a heartbeat now. It carries the coordinator's ID if the experiment is finished.
	onWake = "wake"
)

const (
	// DefaultLease is how long a worker may be silent before its tasks go to others.
	DefaultLease      = 5 * time.Second
	heartbeatsInLease = 5
	// retryEvery is the pause before asking again for a server or a coordinator that is not there.
	retryEvery = 200 * time.Millisecond
	// handBackTime is for saving checkpoints after a signal. Slurm and Kubernetes allow 30 s.
	handBackTime = 20 * time.Second
)

// heartbeatInterval is at most a second, so that a long lease delays no news.
func heartbeatInterval(lease time.Duration) time.Duration {
	return min(lease, DefaultLease) / heartbeatsInLease
}

// A status is what the coordinator wants of a worker.
type status int

const (
	working status = iota
	// unknownWorker says that the worker's lease ran out, or was from an earlier coordinator.
	unknownWorker
	// stopping asks for the work back. The coordinator may return.
	stopping
	finished
)

// A joinRequest describes a worker.
type joinRequest struct {
	Name    string
	Build   store.Build
	Threads int
	// Memory is how many bytes its checks may take in all.
	Memory  int64
	Sandbox bool
}

// A joinReply gives a worker its ID, unless the builds differ or the coordinator is ending.
type joinReply struct {
	Build                  store.Build
	Status                 status
	Coordinator, Worker    string
	Lease, CheckpointEvery time.Duration
	// Experiment names the coordinator's only run. It is "" for a class.
	Experiment string
	// Python lists the packages that a class's agents may import.
	Python []string
}

func buildMismatch(worker, coordinator store.Build) string {
	return fmt.Sprintf("the worker is another build of agon (%s, build %s) than the coordinator (%s, build %s), and could give other results; copy the coordinator's agon to the worker",
		worker.Version, worker.ID, coordinator.Version, coordinator.ID)
}

// A heartbeat renews a worker's leases. Its Number rises, so that a copy of an old one renews nothing.
type heartbeat struct {
	Worker string
	Number int64
}

// A heartbeatReply lists the runs that the worker should be playing.
type heartbeatReply struct {
	Status status
	Runs   []runInfo
}

// A runInfo tells a worker of a run.
type runInfo struct {
	Number int
	// Definition is the hash of the sweep's JSON.
	Definition string
	Check      bool
}

// A leaveRequest gives back all of a worker's tasks. Problem is why it cannot play, or "".
type leaveRequest struct{ Worker, Name, Problem string }

// A refusal says why a worker cannot play one run.
type refusal struct {
	Worker string
	Run    int
	Reason string
}

// A fileRequest asks for a run's definition, or one of its input files.
type fileRequest struct {
	Run  int
	Hash string
}

// A claim asks for the lease of a task. Its Ticket tells a repeated request from a second delivery of the offer.
type claim struct {
	Worker, Ticket string
	Run            int
	Task           uint64
}

// A claimReply holds the task, which has no spans if the claim was not granted.
type claimReply struct {
	// Declined says that this worker may not play the run, so the offer should go to another.
	Declined bool
	Task     sweep.Task
	// ReportEach asks for a report after each job, and Alone for nothing else to run on the worker.
	ReportEach, Alone bool
	Checkpointed      []jobID
}

// A jobID names a job within its run.
type jobID struct{ Lane, Repeat int64 }

// A checkpoint is the saved state of a long job.
type checkpoint struct {
	Job  jobID
	Data []byte
}

// A checkpointRequest asks for the checkpoint of a job in a claimed task.
type checkpointRequest struct {
	Claim claim
	Job   jobID
}

// A taskReport brings some results of a task. Reports are numbered from 1, and each counts once.
type taskReport struct {
	Claim      claim
	Number     int
	Jobs       []store.Job
	Checkpoint *checkpoint
	// Last gives back whatever is left of the task. Seconds is the time of each span, if all were played.
	// Problem is why the worker cannot go on.
	Last    bool
	Seconds []float64
	Problem string
}

// A wakeup wakes one goroutine, however often it is sent meanwhile. Make it with room for one.
type wakeup chan struct{}

func (w wakeup) send() {
	select {
	case w <- struct{}{}:
	default:
	}
}
