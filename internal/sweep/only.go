package sweep

import "slices"

// Only leaves out of the run each lane that has no jobs yet, unless it is wanted. Call it before any is played.
func (r *Run) Only(wanted func(point int64, position int) bool) {
	s := r.schedule
	s.slots = slices.DeleteFunc(s.slots, func(l slot) bool {
		if l.end > 0 || wanted(int64(l.point), int(l.position)) {
			return false
		}
		jobs := s.shard.jobs(l.deal, int64(l.repeats))
		s.jobs, s.left = s.jobs-jobs, s.left-jobs
		return true
	})
}
