package store

import "context"

// CountKept counts the files that the experiment's jobs kept.
func (db *DB) CountKept(ctx context.Context) (n int64, err error) {
	err = db.each(ctx, "SELECT count(*) FROM point_lane JOIN kept USING (lane) JOIN point ON id = point WHERE repeat < repeats",
		nil, []any{&n}, func() error { return nil })
	return n, err
}
