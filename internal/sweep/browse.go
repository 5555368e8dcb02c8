package sweep

import (
	"context"
	"errors"
	"slices"

	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep/store"
)

// Browse returns up to count rows of [Results.Raw], after skipping some, from
// the points whose sweep is wanted. A job that is skipped is never decoded.
func (r *Results) Browse(ctx context.Context, wanted func(sweep string) bool, skip, count int) (report.Table, error) {
	var rows [][]report.Cell
	err := r.db.Points(ctx, func(p store.Point) error {
		if !wanted(p.Sweep) {
			return nil
		}
		return r.db.Records(ctx, p, func(lane int, repeat int64, record []byte) error {
			skip--
			if skip >= 0 {
				return nil
			}
			if lane >= len(p.Lanes) {
				return r.db.Damaged(errors.New("a job has no lane"))
			}
			rows = append(rows, jobRow(report.Flatten([]byte(p.Sweep)), report.Flatten([]byte(p.Lanes[lane].Labels)), repeat, report.Flatten(record)))
			return goOn(len(rows) < count)
		})
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return tabulate("", slices.Values(rows)), err
}
