package cluster

import (
	"errors"
	"slices"
	"time"

	"github.com/agon/agon/internal/sweep/store"
)

// reportEvery bounds the finished work that dies with a worker.
const reportEvery = 250 * time.Millisecond

var errWithdrawn = errors.New("the task was withdrawn")

// A reporter is the sweep.Sink of one task on a worker. It gathers small jobs into one report.
type reporter struct {
	*session
	granted claimReply
	// pending is the next report, and bytes is about its size.
	pending taskReport
	bytes   int
	sent    time.Time
	// withdrawn says that the task is no longer this worker's.
	withdrawn bool
}

func (r *reporter) Put(j store.Job) error {
	r.pending.Jobs = append(r.pending.Jobs, j)
	r.bytes += j.Size()
	if r.granted.ReportEach || r.bytes > r.client.partSize*3/4 || time.Since(r.sent) > reportEvery {
		return r.send()
	}
	return nil
}

func (r *reporter) Checkpoint(lane, repeat int64) ([]byte, error) {
	job := jobID{lane, repeat}
	if !slices.Contains(r.granted.Checkpointed, job) {
		return nil, nil
	}
	data, err := ask[[]byte](r.reporting, r.client, onCheckpoint, checkpointRequest{r.pending.Claim, job})
	r.withdrawn = err != nil
	return data, err
}

func (r *reporter) SetCheckpoint(lane, repeat int64, data []byte) error {
	r.pending.Checkpoint = &checkpoint{jobID{lane, repeat}, data}
	return r.send()
}

func (r *reporter) send() error {
	r.pending.Number++
	if accepted, _ := ask[bool](r.reporting, r.client, onReport, r.pending); !accepted {
		r.withdrawn = true
		r.wake.send()
		return errWithdrawn
	}
	for _, j := range r.pending.Jobs {
		if j.Record != nil {
			r.played.Add(1)
		}
	}
	r.pending = taskReport{Claim: r.pending.Claim, Number: r.pending.Number}
	r.bytes = 0
	r.sent = time.Now()
	return nil
}
