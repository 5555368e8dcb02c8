package sweep

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep/store"
)

var errLabels = errors.New("a lane's labels cannot be read")

// forget removes the jobs that the study asks to play again, and then all that it asks to prune.
func (r *Run) forget(ctx context.Context, v *survey) error {
	s := r.Study
	var parts []store.Part
	for _, name := range s.Redo {
		err := r.db.Labelled(ctx, inLabels(name), func(l store.Lane) error {
			var entrants []string
			labels, err := experiment.ParseLabels(l.Labels)
			if err != nil || json.Unmarshal([]byte(l.Entrants), &entrants) != nil {
				return r.db.Damaged(errLabels)
			}
			if member, found := labels.Seats(name, len(entrants)); found {
				parts = append(parts, store.Part{Lane: l.ID, Member: member})
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	if len(parts) > 0 || s.RedoFaults {
		if err := r.db.Forget(parts, s.RedoFaults, experiment.ProcessGames); err != nil {
			return err
		}
	}
	if !s.Prune {
		return nil
	}
	inputs := slices.Collect(maps.Keys(v.named))
	for _, in := range s.Inputs {
		inputs = append(inputs, in.Name)
	}
	return r.db.Prune(inputs)
}

// inLabels returns a name as the JSON of labels spells it.
func inLabels(name string) string {
	text, _ := report.Marshal(name) // a string cannot fail
	return strings.TrimSuffix(strings.TrimPrefix(string(text), `"`), `"`)
}
