package referee

import (
	"context"
	"path/filepath"
	"slices"
)

// Recount returns the entrants whose standings in a table do not follow from the games in a round's database.
func (r *Referee) Recount(ctx context.Context, folder string, t Table) (wrong []string, _ error) {
	f, err := readFrozen(folder)
	if err != nil || t.Done == 0 {
		return nil, err
	}
	var anew Table
	err = withLedger(ctx, filepath.Join(folder, databaseFile), f.Rules.Family, func(l *ledger) error {
		all := l.Standings()
		anew = emptyTable(f.Rules.Family)
		anew.fill(all, len(all.Entrants)-len(f.Rules.House))
		return nil
	})
	for _, s := range t.Standings {
		var again Standing // an entrant that could not play is in no game
		if i := slices.IndexFunc(anew.Standings, func(other Standing) bool { return other.Entrant == s.Entrant }); i >= 0 {
			again = anew.Standings[i]
		}
		if err == nil && (s.Rank != again.Rank || s.Ranks != again.Ranks || s.Games != again.Games || s.Faults != again.Faults || t.merit(s) != t.merit(again)) {
			wrong = append(wrong, s.Entrant)
		}
	}
	return wrong, err
}
