package sweep

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep/store"
	"github.com/agon/agon/internal/tournament"
)

var errLabels = errors.New("a lane's labels cannot be read")

// forget removes the jobs that the study asks to play again, and then all that it asks to prune.
func (r *Run) forget(ctx context.Context, v *survey) error {
	s := r.Definition
	var parts []store.Part
	for _, name := range s.Redo {
		if !s.command().IsTournament() {
			break
		}
		err := r.db.Labelled(ctx, inLabels(name), func(l store.Lane) error {
			var entrants []string
			if json.Unmarshal([]byte(l.Entrants), &entrants) != nil {
				return r.db.Damaged(errLabels)
			}
			member, found, err := s.command().family.Tournament.FindInLane([]byte(l.Labels), len(entrants), name)
			if err != nil {
				return r.db.Damaged(errLabels)
			}
			if found {
				parts = append(parts, store.Part{Lane: l.ID, Member: member})
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	if len(parts) > 0 || s.RedoFaults {
		if err := r.db.Forget(parts, s.RedoFaults, tournament.ProcessGames); err != nil {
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
