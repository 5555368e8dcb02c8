package linear

import (
	"context"

	"github.com/agon/agon/equilibrium/internal/integer"
	"github.com/agon/agon/internal/input"
)

const (
	// maxSteps bounds the work on one question. A step is roughly a product of two words.
	maxSteps = 1 << 32
	// maxWords bounds a matrix.
	maxWords = 1 << 22
	// bigSteps is roughly what one operation on a [big.Int] costs.
	bigSteps = 32
)

// A Budget ends work that would take too long or too much memory. It counts
// operations and not time, so that every machine gives up on the same problems.
// The zero value has spent nothing.
type Budget struct{ steps int64 }

func tooLarge() error { return input.Errorf("the game is too large") }

// Spend charges for operations on big numbers, before they are done. It fails
// with bad input once the budget is spent, or with the context's error.
func (b *Budget) Spend(ctx context.Context, operations int64) error {
	b.steps += operations * bigSteps
	if b.steps > maxSteps {
		return tooLarge()
	}
	return ctx.Err()
}

// Hold is [Budget.Spend] for big numbers that will all be in memory at once.
func (b *Budget) Hold(ctx context.Context, numbers int64) error {
	if numbers > maxWords/2 {
		return tooLarge()
	}
	return b.Spend(ctx, numbers)
}

// Pivot charges for a pivot, and makes it.
func (b *Budget) Pivot(ctx context.Context, m *integer.Matrix, r, s int) error {
	b.steps += int64(m.Words()) * int64(2+m.Size()/64)
	if b.steps > maxSteps || m.Words() > maxWords {
		return tooLarge()
	}
	return m.Pivot(ctx, r, s)
}
