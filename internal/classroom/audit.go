package classroom

import (
	"context"

	"github.com/agon/agon/internal/classroom/register"
	"github.com/agon/agon/internal/input"
)

// Verify works out a round's scores again from its seed and the moves on record, and its standings from those.
// All is well if the audit has no findings.
func (c *Class) Verify(ctx context.Context, competition string, number int64) (Audit, error) {
	k, r, err := c.round(competition, number)
	if err != nil {
		return Audit{}, err
	}
	if r.State != register.Done {
		return Audit{}, refuse(Untimely, "round %d is %s, so there is nothing to verify yet", number, r.State)
	} else if r.Result == nil || r.Result.Table.Done == 0 {
		return Audit{}, refuse(Untimely, "round %d has no games, so there is nothing to verify", number)
	}
	audit, err := c.referee.Verify(ctx, k.folder(r))
	if err != nil {
		return Audit{}, err
	}
	table := r.Result.Table
	if audit.Wrong == audit.Missing && audit.Missing == table.Games-table.Done { // an absent laptop's, which no score counts
		audit.Games, audit.Wrong, audit.Missing, audit.Findings = audit.Games-audit.Missing, 0, 0, []string{}
	}
	switch {
	case audit.Games == 0:
		audit.Findings = append(audit.Findings, "the round's database is missing; restore its folder from a backup")
	case audit.Seed != r.Seed.String():
		audit.Findings = append(audit.Findings, "the games were played from another seed than the one whose hash was announced")
	default:
		wrong, err := c.referee.Recount(ctx, k.folder(r), table)
		if err != nil {
			return Audit{}, err
		}
		if len(wrong) > 0 {
			audit.Findings = append(audit.Findings, "the games do not give the standings of "+input.List(wrong, "and"))
		}
	}
	if now := k.state.Load().rounds[number]; now.State != register.Done || now.Result != r.Result {
		return Audit{}, refuse(Untimely, "round %d was played again meanwhile; verify it when that is done", number)
	}
	if !revealed(r) {
		audit.Seed = ""
	}
	return Audit{k.roundView(r, Caller{Role: Instructor}), audit}, nil
}
