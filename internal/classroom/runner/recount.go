package runner

import (
	"context"
	"reflect"
)

// Recount returns the entrants whose standings in a table do not follow from the games in a round's database,
// and those that played but are not in it.
func (r *Runner) Recount(ctx context.Context, folder string, t Table) (wrong []string, _ error) {
	f, err := readFrozen(folder)
	if err != nil || t.Done == 0 {
		return nil, err
	}
	anew := emptyTable(f.Rules.Format())
	err = withResults(ctx, folder, f.Rules.Format(), func(res *results) error {
		all := res.Standings()
		anew.fill(all, len(all.Entrants)-len(f.Rules.House))
		return nil
	})
	if err != nil {
		return nil, err
	}
	unmatched := map[string]Standing{}
	for _, s := range anew.Standings {
		unmatched[s.Entrant] = s
	}
	sameMeasure := t.Measure == anew.Measure && t.LowerIsBetter == anew.LowerIsBetter
	for _, s := range t.Standings {
		again := unmatched[s.Entrant] // an entrant that could not play is in no game
		again.Entrant = s.Entrant
		if t.IntervalMethod != anew.IntervalMethod {
			// Another version's intervals cannot be worked out again, nor the range of ranks that they allow.
			again.CI95, again.Ranks = s.CI95, s.Ranks
		}
		if !sameMeasure || !reflect.DeepEqual(s, again) {
			wrong = append(wrong, s.Entrant)
		}
		delete(unmatched, s.Entrant)
	}
	for _, s := range anew.Standings {
		if _, left := unmatched[s.Entrant]; left {
			wrong = append(wrong, s.Entrant)
		}
	}
	return wrong, nil
}
