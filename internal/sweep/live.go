package sweep

import (
	"context"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/tournament"
)

// LiveExecutor returns a bench for the run on which agents on laptops can play.
func (r *Run) LiveExecutor(laptops protocol.Laptops) *Executor {
	rt := r.rt
	rt.Laptops = laptops
	return NewExecutor(r.Definition, rt, ExecutorOptions{})
}

// Demand returns what a span's first job needs before it can start.
func (b *Executor) Demand(ctx context.Context, span Span) (protocol.Demand, error) {
	p, err := b.point(ctx, span.Point)
	if err != nil {
		return protocol.Demand{}, err
	}
	plan, ok := p.plan.(tournament.LivePlan)
	if !ok {
		return protocol.Demand{}, input.Errorf("only a tournament can be played live, and this is %s %s", b.study.Family, b.study.Command)
	}
	return plan.Demand(ctx, span.Position, span.First)
}
