package spatial

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/spatial"
)

// prose wraps paragraphs to the width of a terminal.
func prose(paragraphs ...string) report.Table {
	const width = 80
	var lines []string
	for _, paragraph := range paragraphs {
		line := ""
		for word := range strings.FieldsSeq(paragraph) {
			if line != "" && len(line)+1+len(word) > width {
				lines, line = append(lines, line), ""
			}
			line = strings.TrimPrefix(line+" "+word, " ")
		}
		lines = append(lines, line, "")
	}
	return report.Paragraph(lines[:len(lines)-1]...)
}

func where(p spatial.Place) string { return fmt.Sprintf("%d,%d", p.X, p.Y) }

// noun is the word for a cell with a strategy.
func (r *explainReport) noun(s spatial.Strategy) string {
	if r.Strategies == nil {
		return strings.TrimSuffix(r.names()[s], "s")
	}
	return r.Strategies[s] + " player"
}

// neighbor names a place as its block's own cell sees it, as in "the defector above it (5,4)".
func (r *explainReport) neighbor(p spatial.Place) string {
	ways := [3][3]string{
		{"at its upper left", "above it", "at its upper right"},
		{"on its left", "", "on its right"},
		{"at its lower left", "below it", "at its lower right"},
	}
	return fmt.Sprintf("the %s %s (%s)", r.noun(p.Strategy), ways[p.DY+1][p.DX+1], where(p))
}

func (r *explainReport) describeChoice(c *spatial.Choice) []string {
	own, copied := c.Block[c.Own], c.Block[c.Copied]
	paragraphs := []string{fmt.Sprintf("The %s at %s earns %s.", r.noun(own.Strategy), where(own), r.describePayoff(own))}
	best := slices.DeleteFunc(slices.Clone(c.Block), func(p spatial.Place) bool { return !p.Best })
	if rival := slices.IndexFunc(best, func(p spatial.Place) bool { return p.Strategy != own.Strategy }); rival >= 0 {
		paragraphs[0] += fmt.Sprintf(" The %s earns %s.", strings.TrimPrefix(r.neighbor(best[rival]), "the "), r.describePayoff(best[rival]))
	}
	counts := make([]int, r.model.Strategies())
	for _, p := range best {
		counts[p.Strategy]++
	}
	text := fmt.Sprintf("The best payoff in the block is %s, earned by %s", num.String(best[0].Payoff), r.listCounts(counts, nil))
	switch {
	case !c.Tie && own.Best:
		text += ". Nobody earns more than the cell itself."
	case !c.Tie:
		text += ". No tie between strategies arises, and the cell copies " + r.neighbor(copied) + "."
	case r.model.Ties == spatial.TiesStay:
		text += ": a tie. Under --ties stay, a cell whose best disagree copies nobody."
	case r.model.Ties == spatial.TiesRandom:
		text += fmt.Sprintf(": a tie. Under --ties random one of them is drawn, so the %ss have %s in %d, and with seed %v they win.",
			r.noun(c.Next), report.Count(counts[c.Next], "chance"), len(best), r.Seed)
	case own.Best:
		text += ": a tie. Under --ties first, a cell that is among the best keeps its own strategy."
	default:
		text += fmt.Sprintf(": a tie. Under --ties first, the cell reads its block row by row from the top left, and copies the first of them that it comes to. That is %s.", r.neighbor(copied))
	}
	return append(paragraphs, text+" "+r.result(c))
}

func (r *explainReport) result(c *spatial.Choice) string {
	changes, stays := "becomes a "+r.noun(c.Next), "stays a "+r.noun(c.Next)
	if r.Strategies != nil {
		changes, stays = "changes to "+r.label(c.Next), "stays with "+r.label(c.Next)
	}
	if c.Next == c.Block[c.Own].Strategy {
		changes = stays
	}
	return fmt.Sprintf("So in step %d it %s.", r.Steps+1, changes)
}

func (r *explainReport) describeMirror(m *spatial.Choice) []string {
	copied := m.Block[m.Copied]
	return []string{
		fmt.Sprintf("It too sees a best payoff of %s, but the first that it reads is %s. %s", num.String(copied.Payoff), r.neighbor(copied), r.result(m)),
		"Nothing but the order of reading tells the two cells apart. That is how --ties first breaks a pattern's symmetry and makes it drift; --ties stay and --ties random treat both cells alike.",
	}
}

// describePayoff gives a payoff with the games that it comes from.
func (r *explainReport) describePayoff(p spatial.Place) string {
	total, game := num.String(p.Payoff), r.model.Game
	if r.Game == publicGoodsGame {
		return total + " from the groups that it belongs to" + []string{", after paying 1 into each", ", and pays nothing in"}[p.Strategy]
	}
	games := r.listCounts(p.Meets, func(other spatial.Strategy) string {
		payoff := new(big.Rat)
		switch {
		case game != nil:
			payoff = game.Payoff(p.Strategy, other)
		case other == spatial.Cooperate:
			payoff = []*big.Rat{big.NewRat(1, 1), r.model.B}[p.Strategy]
		}
		text := " at " + num.String(payoff)
		if p.Meets[other] > 1 {
			text += " each"
		}
		if other == p.Strategy && r.Self {
			text += " (counting itself)"
		}
		return text
	})
	switch {
	case games == "":
		return total + ", having nobody to play"
	case r.Average:
		total += " on average"
	}
	return total + ": it plays " + games
}

// listCounts lists counts of strategies, as in "3 cooperators and 1 defector", with any remark after each.
func (r *explainReport) listCounts(counts []int, remark func(spatial.Strategy) string) string {
	var parts []string
	for s, n := range counts {
		if n == 0 {
			continue
		}
		part := report.Count(n, r.noun(spatial.Strategy(s)))
		if remark != nil {
			part += remark(spatial.Strategy(s))
		}
		parts = append(parts, part)
	}
	return input.List(parts, "and")
}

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
	r := &explainReport{latticeMetadata: v.plan.latticeMetadata, model: v.job.model}
	r.Steps = max(v.Step(), 1) - 1

	// A second run from the lattice before the step saves going back to the start.
	plain := v.job.model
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
	if v.job.model.CheckExplain() != nil {
		c.Copied = c.Own
		return r.live(c, v.describeChance(r, c)), nil
	}
	if c.Tie && v.job.model.Ties == spatial.TiesRandom { // the second run drew for another step
		c.Copied = slices.IndexFunc(c.Block, func(p spatial.Place) bool { return p.Best && p.Strategy == c.Next })
	}
	choice := r.live(c, r.describeChoice(c))
	if c.Mirror != nil {
		choice.Mirror = r.live(c.Mirror, r.describeMirror(c.Mirror))
	}
	return choice, nil
}

func (r *explainReport) live(c *spatial.Choice, paragraphs []string) *LiveChoice {
	choice := &LiveChoice{Step: r.Steps + 1, Story: paragraphs}
	for i, p := range c.Block {
		choice.Block = append(choice.Block, LivePlace{
			Cell: cellOf(p), Offset: [2]int{p.DX, p.DY}, Strategy: p.Strategy, Payoff: num.String(p.Payoff), Best: p.Best, Copied: r.isCopied(c, i),
		})
	}
	return choice
}

func (v *LiveLattice) describeChance(r *explainReport, c *spatial.Choice) []string {
	own := c.Block[c.Own]
	why := "Under the rule " + r.Rule + ", these payoffs do not settle what it does."
	switch {
	case v.job.model.Update == spatial.UpdateAsync:
		why = "With async updates cells change one by one at random, so these payoffs may have changed before its turn, if it had one."
	case v.job.model.Rule == spatial.Best():
		why = "With mutation, it may ignore these payoffs."
	}
	paragraphs := []string{
		fmt.Sprintf("The %s at %s earns %s.", r.noun(own.Strategy), where(own), r.describePayoff(own)),
		why + " Only the rule best, with sync updates and no mutation, can be explained.",
	}
	if v.Step() > 0 {
		paragraphs = append(paragraphs, fmt.Sprintf("After step %d it is a %s.", v.Step(), r.noun(c.Next)))
	}
	return paragraphs
}
