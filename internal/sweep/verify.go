package sweep

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep/store"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/internal/tournament/moves"
	"github.com/agon/agon/random"
)

var _ experiment.Failure = (*Audit)(nil)

const mostFindings = 20

// An Audit is what came of working out a tournament's scores again.
type Audit struct {
	// Games counts those of the schedule, and Wrong those that differ or are not there.
	Games, Wrong int64
	// Missing counts the wrong games that are not there.
	Missing int64
	// Findings describe the first few, each on one line.
	Findings []string
}

// Verify works out every stored score again from the seed, the stored game and the kept moves. It runs no entrant.
func (r *Results) Verify(ctx context.Context, progress experiment.Monitor) (*Audit, error) {
	if !r.IsTournament() {
		return nil, input.Place{Source: r.db.Path}.Errorf("this holds %s %s, and only a tournament can be verified", r.Family, r.Command)
	}
	v := &verifier{Results: r, Audit: Audit{Findings: []string{}}, progress: progress}
	progress.Begin(r.Jobs, "games verified")
	defer progress.End(0, "")
	if err := r.db.Points(ctx, func(p store.Point) error { return v.point(ctx, p) }); err != nil {
		return nil, err
	}
	if v.Games == 0 && r.Shards == 0 {
		return nil, r.db.Damaged(errors.New("it has no schedule"))
	}
	return &v.Audit, nil
}

// laneSettings are those of a lane's stored settings that verifying needs.
type laneSettings struct{ Game, Keep string }

func settingsOf(ctx context.Context, db *store.DB, point int64) (s laneSettings, _ error) {
	l, err := db.Lane(ctx, point, 0)
	if err == nil && json.Unmarshal([]byte(l.Settings), &s) != nil {
		err = db.Damaged(errors.New("a lane's settings cannot be read"))
	}
	return s, err
}

func gameLogOf(ctx context.Context, db *store.DB, cmd command, p store.Point) (tournament.GameLog, error) {
	if !cmd.IsTournament() {
		return nil, input.Errorf("%s %s keeps no moves; only a tournament does", cmd.Family, cmd.Name)
	}
	log, err := cmd.family.Tournament.NewGameLog([]byte(p.Metadata), func() (string, []byte, error) {
		settings, err := settingsOf(ctx, db, p.ID)
		if err != nil {
			return "", nil, err
		}
		return db.InputFile(ctx, settings.Game)
	})
	if err != nil && !input.IsBad(err) {
		err = db.Damaged(err)
	}
	return log, err
}

// readGame returns a job with its moves, or fails with the reason why those cannot be had.
func readGame(ctx context.Context, db *store.DB, lane int, j store.JobWithFile) (g tournament.StoredGame, _ error) {
	if j.Hash == "" {
		return g, errors.New("its moves are missing")
	}
	data, err := db.Blob(ctx, j.Hash)
	if input.IsBad(err) {
		return g, errors.New("its moves are missing, or do not match their hash")
	} else if err != nil {
		return g, &readError{err}
	}
	kept, err := moves.Parse(data)
	return tournament.StoredGame{Lane: lane, Repeat: j.Repeat, Record: j.Record, Moves: kept}, err
}

// A readError is a failure to read, which says nothing of the game.
type readError struct{ error }

func (u *readError) Unwrap() error { return u.error }

// A verifier goes through the stored games, and fills in an audit.
type verifier struct {
	*Results
	Audit
	progress experiment.Monitor
}

func (v *verifier) point(ctx context.Context, p store.Point) error {
	log, err := gameLogOf(ctx, v.db, v.command, p)
	if err != nil {
		return err
	}
	settings, err := settingsOf(ctx, v.db, p.ID)
	if err != nil {
		return err
	}
	if !slices.Contains(strings.Split(settings.Keep, ","), moves.Name) {
		return input.Place{Source: v.db.Path}.Errorf(`this tournament kept no moves, so it cannot be verified; add "keep: moves" to its file, and run it again`)
	}
	seed, lanes, repeats := log.Describe()
	if lanes != len(p.Lanes) || repeats != p.Repeats {
		return v.db.Damaged(errors.New("its lanes and repeats are not those of its tournament"))
	}
	// Whatever is wrong with a point or a lane is wrong with each of its games.
	var pointErr error
	swept := struct{ Seed string }{v.Seed}
	json.Unmarshal([]byte(p.Sweep), &swept)
	if root, err := random.ParseSeed(swept.Seed); err != nil || root != seed {
		pointErr = errors.New("it was not played with the experiment's seed")
	}
	for position, l := range p.Lanes {
		laneErr := pointErr
		if labels, _ := report.Marshal(log.Labels(position)); string(labels) != l.Labels {
			laneErr = errors.New("it stands in the place of " + string(labels))
		}
		if err := v.lane(ctx, log, p, position, laneErr); err != nil {
			return err
		}
	}
	return nil
}

func (v *verifier) lane(ctx context.Context, log tournament.GameLog, p store.Point, position int, laneErr error) error {
	const page = 1024
	l, shard := p.Lanes[position], v.shard()
	for first := int64(0); first < p.Repeats; first += page {
		end := min(first+page, p.Repeats)
		jobs, err := v.db.JobsWithFile(ctx, l.ID, first, end, moves.Name)
		if err != nil {
			return err
		}
		for repeat := first; repeat < end; repeat++ {
			reason := laneErr
			switch {
			case len(jobs) > 0 && jobs[0].Repeat == repeat:
				if laneErr == nil {
					reason = v.game(ctx, log, position, jobs[0])
				}
				jobs = jobs[1:]
			case shard.next(assignmentOf(l.Key), repeat) != repeat:
				continue
			default:
				v.Missing++
				reason = errMissing
			}
			_, unreadable := errors.AsType[*readError](reason)
			if ctx.Err() != nil || unreadable || input.IsBad(reason) { // as when the game is missing
				return cmp.Or(ctx.Err(), reason)
			}
			v.count(p, l, repeat, reason)
		}
	}
	return nil
}

func (v *verifier) game(ctx context.Context, log tournament.GameLog, position int, job store.JobWithFile) error {
	g, err := readGame(ctx, v.db, position, job)
	if err != nil {
		return err
	}
	return log.Verify(ctx, g)
}

var errMissing = errors.New("it is missing, or was never played")

func (v *verifier) count(p store.Point, l store.Lane, repeat int64, reason error) {
	v.progress.Advance(1)
	v.Games++
	if reason == nil {
		return
	}
	v.Wrong++
	if len(v.Findings) < mostFindings {
		v.Findings = append(v.Findings, DescribeFailure(store.Failure{Sweep: p.Sweep, Labels: l.Labels, Repeat: repeat, Message: reason.Error()}))
	}
}

// Failure is nil if every game is right.
func (a *Audit) Failure() error {
	if a.Wrong == 0 {
		return nil
	}
	return fmt.Errorf("%d of %s could not be verified", a.Wrong, report.Count(a.Games, "game"))
}

// Text makes Audit a [report.Report].
func (a *Audit) Text() []report.Table {
	if a.Wrong == 0 {
		return []report.Table{report.Paragraph("Verified " + report.Count(a.Games, "game") + ": every score follows from the seed and the kept moves.")}
	}
	lines := append([]string{fmt.Sprintf("%s: %d right, %d wrong, %d missing.", report.Count(a.Games, "game"), a.Games-a.Wrong, a.Wrong-a.Missing, a.Missing)}, a.Findings...)
	if more := a.Wrong - int64(len(a.Findings)); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return []report.Table{report.Paragraph(lines...)}
}

func (a *Audit) counts() report.Object {
	return report.Object{}.With("games", a.Games).With("wrong", a.Wrong).With("missing", a.Missing)
}

// JSON makes Audit a [report.Report].
func (a *Audit) JSON() report.Object { return a.counts().With("findings", a.Findings) }

// CSV makes Audit a [report.Report].
func (a *Audit) CSV() report.Table { return a.counts().Row() }
