package sweep

import (
	"context"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/report"
)

// Metadata plans the first point of a study that has a seed, and returns what would be stored for its tally.
// It finds the same faults in that point as [Begin], and touches no database.
func (s *Definition) Metadata(ctx context.Context, rt experiment.Runtime) ([]byte, error) {
	p, err := s.plan(ctx, rt, 0, nil)
	if err != nil {
		return nil, err
	}
	return report.Marshal(p.jobs.Metadata)
}
