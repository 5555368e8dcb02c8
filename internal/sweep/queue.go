package sweep

import (
	"cmp"
	"context"
	"math/bits"
	"slices"
	"sync"

	"github.com/agon/agon/internal/sweep/store"
)

const (
	// taskSeconds is long enough to repay handing a task out, and short enough to share the last of them.
	taskSeconds = 0.1
	// waveSeconds is a lane's share of a wave, which repays planning its point again.
	waveSeconds = 0.25
	mostInTask  = 4096
	// MostFailures in one lane end it for this run.
	MostFailures = 3
)

// A Task is some jobs for one thread.
type Task struct {
	Spans []Span
	// Threads may be used within one job, when there are too few jobs to go round. 0 is all that there are.
	Threads int
}

// A Span is consecutive repeats of one lane.
type Span struct {
	Point int64
	// Position finds the lane in the point, Lane in the database, and Index in the queue.
	Position, Index int
	Lane            int64
	First, Count    int64
}

// A pendingLane is a lane with jobs left. There may be millions.
type pendingLane struct {
	lane            uint32
	point, position int32
	// The jobs from next up to repeats are yet to be handed out, but some below end may be done.
	next, end, repeats int32
	seconds            float32 // for each job, or 0 if not known
	assignment         assignment
}

// A jobQueue hands out jobs in waves. A wave takes the next few repeats of every
// lane, so that a run that is cut short has covered the whole sweep evenly.
type jobQueue struct {
	db    *store.DB
	shard Shard
	// jobs counts the shard's, and left those that were not done at the start.
	jobs, left int64

	mu        sync.Mutex
	lanes     []pendingLane
	low, high int64 // the wave's repeats
	at        int   // the lane whose turn is next
	spans     []Span
	issued    int64
	idle      bool    // nothing has been issued in this wave
	seconds   float64 // a recent mean for each job, or 0
	failures  map[int64]int
}

func newJobQueue(ctx context.Context, db *store.DB, shard Shard, points int64, lanes int) (*jobQueue, error) {
	s := &jobQueue{db: db, shard: shard, lanes: make([]pendingLane, 0, lanes), low: maxRepeats, idle: true, failures: map[int64]int{}}
	err := db.Progress(ctx, func(l store.LaneProgress) error {
		d := assignmentOf(l.Key)
		jobs := shard.jobs(d, l.Repeats)
		s.jobs += jobs
		if l.Done >= jobs {
			return nil
		}
		s.left += jobs - l.Done
		next := pendingLane{lane: uint32(l.Lane), point: int32(l.Point), position: int32(l.Position), repeats: int32(l.Repeats), end: int32(l.End), assignment: d}
		if l.Done == shard.jobs(d, l.End) {
			next.next = next.end
		}
		s.low = min(s.low, int64(next.next))
		s.lanes = append(s.lanes, next)
		return nil
	})
	// Even the first wave jumps about the sweep, but by groups of points, whose rows lie together in the database.
	group := points/4096 + 1
	slices.SortStableFunc(s.lanes, func(a, b pendingLane) int {
		return cmp.Compare(bits.Reverse32(uint32(int64(a.point)/group)), bits.Reverse32(uint32(int64(b.point)/group)))
	})
	s.high = s.low + 1
	return s, err
}

// Next returns a task for one of so many threads in all. Each job is handed
// out once in a run; after the last, the task has no spans.
func (s *jobQueue) Next(ctx context.Context, threads int) (t Task, err error) {
	threads = max(1, threads)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.left >= int64(threads) {
		t.Threads = 1
	} else if s.left > 1 {
		t.Threads = threads / int(s.left)
	}
	room := min(mostInTask, (s.left-s.issued)/int64(4*threads)+1)
	seconds := taskSeconds
	for room > 0 && seconds > 0 {
		if len(s.spans) == 0 {
			if more, err := s.advance(ctx); !more || err != nil {
				return t, err
			}
			continue
		}
		span := s.spans[0]
		l := &s.lanes[span.Index]
		if s.failures[span.Lane] >= MostFailures {
			s.spans = s.spans[1:]
			continue
		}
		each := cmp.Or(float64(l.seconds), s.seconds, taskSeconds)
		if block := int64(l.assignment.block); block > 1 {
			span.Count = min(span.Count, block-span.First%block)
		} else {
			span.Count = min(span.Count, room, int64(seconds/each)+1)
		}
		s.spans[0].First += span.Count
		s.spans[0].Count -= span.Count
		if s.spans[0].Count == 0 {
			s.spans = s.spans[1:]
		}
		t.Spans = append(t.Spans, span)
		s.issued += span.Count
		s.idle = false
		room -= span.Count
		seconds -= each * float64(span.Count)
	}
	return t, nil
}

// advance lists the next lane's share of the wave, which may be nothing.
func (s *jobQueue) advance(ctx context.Context) (more bool, err error) {
	if s.at == len(s.lanes) {
		if !slices.ContainsFunc(s.lanes, func(l pendingLane) bool { return l.next < l.repeats }) {
			return false, nil
		}
		width := 2 * (s.high - s.low)
		if !s.idle {
			width = min(width, int64(waveSeconds/cmp.Or(s.seconds, waveSeconds))+1)
		}
		s.low, s.high = s.high, s.high+min(width, 1<<16)
		s.at = 0
		s.idle = true
	}
	l := &s.lanes[s.at]
	s.at++
	block := int64(l.assignment.block)
	first, end := int64(l.next), min((s.high+block-1)/block*block, int64(l.repeats))
	l.next = int32(max(first, end))
	var done []int64
	if first < min(end, int64(l.end)) {
		if done, err = s.db.Done(ctx, int64(l.lane), first, end); err != nil {
			return false, err
		}
	}
	for repeat := s.shard.next(l.assignment, first); repeat < end; repeat = s.shard.next(l.assignment, repeat+1) {
		if _, found := slices.BinarySearch(done, repeat); found {
			continue
		}
		if last := len(s.spans) - 1; last >= 0 && s.spans[last].First+s.spans[last].Count == repeat {
			s.spans[last].Count++
		} else {
			s.spans = append(s.spans, Span{Point: int64(l.point), Position: int(l.position), Index: s.at - 1, Lane: int64(l.lane), First: repeat, Count: 1})
		}
	}
	return true, ctx.Err()
}

// Timed takes what [Executor.Play] returned, by which later tasks are sized.
func (s *jobQueue) Timed(t Task, seconds []float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var all, jobs float64
	for i, span := range t.Spans[:min(len(t.Spans), len(seconds))] {
		if span.Index >= 0 && span.Index < len(s.lanes) && span.Count > 0 && seconds[i] > 0 {
			s.lanes[span.Index].seconds = float32(seconds[i] / float64(span.Count))
			all += seconds[i]
			jobs += float64(span.Count)
		}
	}
	if jobs > 0 {
		s.seconds = (cmp.Or(s.seconds, all/jobs) + all/jobs) / 2
	}
}

func (s *jobQueue) failed(lane int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failures[lane]++
}

// Only leaves out of the run each lane that has no jobs yet, unless it is wanted. Call it before any is played.
func (s *jobQueue) Only(wanted func(point int64, position int) bool) {
	s.lanes = slices.DeleteFunc(s.lanes, func(l pendingLane) bool {
		if l.end > 0 || wanted(int64(l.point), int(l.position)) {
			return false
		}
		jobs := s.shard.jobs(l.assignment, int64(l.repeats))
		s.jobs -= jobs
		s.left -= jobs
		return true
	})
}
