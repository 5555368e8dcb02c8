package sweep

import "context"

// CountKept says how often [Results.Kept] would call back, in a small part of its time.
func (r *Results) CountKept(ctx context.Context) (int64, error) { return r.db.CountKept(ctx) }
