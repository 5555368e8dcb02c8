package spatial

import (
	"context"
	"fmt"
	"slices"

	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/spatial"
)

// A LiveChoice says why a cell chose as it did in one step.
type LiveChoice struct {
	Step int64 `json:"step"`
	// Block is the cell and its neighbours before the step.
	Block []LivePlace `json:"block"`
	Story []string    `json:"story"`
	// Mirror is a cell with the same block in mirror image, which chose otherwise.
	Mirror *LiveChoice `json:"mirror,omitempty"`
}

// A LivePlace is one cell of a block.
type LivePlace struct {
	Cell     [2]int           `json:"cell"`
	Offset   [2]int           `json:"offset"`
	Strategy spatial.Strategy `json:"strategy"`
	Payoff   string           `json:"payoff"`
	Best     bool             `json:"best"`
	Copied   bool             `json:"copied"`
}

// Explain tells of the latest step, or at the start of the first, in the words of an [Explanation].
// Where the payoffs do not settle the choice, it gives them and says so.
func (v *LiveLattice) Explain(ctx context.Context, x, y int) (*LiveChoice, error) {
	r := &explainReport{latticeMetadata: v.plan.latticeMetadata, model: v.model}
	r.Steps = max(v.Step(), 1) - 1

	// A second run from the lattice before the step saves going back to the start.
	plain := v.model
	plain.Rule, plain.Update, plain.Mutation = spatial.Best(), spatial.UpdateSync, nil
	again, err := spatial.NewSimulation(ctx, v.job.sim.Previous().Lattice(), plain, spatial.Options{Seed: v.plan.Seed.Derive("steps"), Threads: 1})
	if err != nil {
		return nil, err
	}
	c, err := again.Explain(ctx, x, y)
	if err != nil {
		return nil, err
	}
	if v.Step() > 0 {
		c.Next = v.job.sim.Current().At(x, y)
	}
	if v.model.CheckExplain() != nil {
		c.Copied = c.Own
		return r.live(c, v.chanceStory(r, c)), nil
	}
	if c.Tie && v.model.Ties == spatial.TiesRandom { // the second run drew for another step
		c.Copied = slices.IndexFunc(c.Block, func(p spatial.Place) bool { return p.Best && p.Strategy == c.Next })
	}
	choice := r.live(c, r.story(c))
	if c.Mirror != nil {
		choice.Mirror = r.live(c.Mirror, r.mirrorStory(c.Mirror))
	}
	return choice, nil
}

func (r *explainReport) live(c *spatial.Choice, story []string) *LiveChoice {
	choice := &LiveChoice{Step: r.Steps + 1, Story: story}
	for i, p := range c.Block {
		copied := i == c.Copied && i != c.Own && !(c.Tie && r.model.Ties == spatial.TiesRandom)
		choice.Block = append(choice.Block, LivePlace{cellOf(p), [2]int{p.DX, p.DY}, p.Strategy, num.String(p.Payoff), p.Best, copied})
	}
	return choice
}

func (v *LiveLattice) chanceStory(r *explainReport, c *spatial.Choice) []string {
	own := c.Block[c.Own]
	why := "Under the rule " + r.Rule + ", these payoffs do not settle what it does."
	switch {
	case v.model.Update == spatial.UpdateAsync:
		why = "With async updates cells change one by one at random, so these payoffs may have changed before its turn, if it had one."
	case v.model.Rule == spatial.Best():
		why = "With mutation, it may ignore these payoffs."
	}
	story := []string{
		fmt.Sprintf("The %s at %s earns %s.", r.noun(own.Strategy), where(own), r.sum(own)),
		why + " Only the rule best, with sync updates and no mutation, can be explained.",
	}
	if v.Step() > 0 {
		story = append(story, fmt.Sprintf("After step %d it is a %s.", v.Step(), r.noun(c.Next)))
	}
	return story
}
