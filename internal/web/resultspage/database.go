package resultspage

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/jsonapi"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/sweep/html"
	"github.com/agon/agon/internal/sweep/store"
)

// A database is the file of one experiment's results. One request at a time may use it, since closing a file drops
// all of the process's locks on it. It is closed between requests, or a run could not empty its write-ahead log.
type database struct {
	path string
	// busy is a lock that a cancelled request can stop waiting for.
	busy chan struct{}

	// last is the latest status. It holds while the files have this stamp.
	last  status
	stamp string
	// page is the report that was last read, for the version and the choice in pageKey.
	page    *html.Page
	pageKey string
}

func newDatabase(path string) *database { return &database{path: path, busy: make(chan struct{}, 1)} }

func (d *database) read(ctx context.Context, f func(*sweep.Results) error) error {
	r, err := sweep.OpenResults(ctx, d.path)
	if err != nil {
		return err
	}
	defer r.Close()
	return f(r)
}

// A status is how far an experiment has got. docs/contributors/api.md has its keys.
type status struct {
	Version    string   `json:"version"`
	Unreadable string   `json:"unreadable,omitempty"`
	Title      string   `json:"title"`
	Kind       string   `json:"kind"`
	Seed       string   `json:"seed"`
	Jobs       int64    `json:"jobs"`
	Done       int64    `json:"done"`
	Kept       int64    `json:"kept"`
	Failed     int      `json:"failed"`
	Failures   []string `json:"failures"`
	Warnings   []string `json:"warnings"`
	Axes       []axis   `json:"axes"`
	Source     string   `json:"source"`
	Command    string   `json:"command"`
}

// An axis is a swept setting.
type axis struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
}

const (
	maxFailures = 100
	maxValues   = 2000
)

// stampOf returns the sizes and times of a database's files. The stamp is settled unless
// the files changed so recently that a coarse clock could miss the next change.
func stampOf(path string) (stamp string, settled bool) {
	// The log lies beside the file that a link leads to.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	stamp, settled = "files", true
	for _, file := range []string{path, path + "-wal"} {
		info, err := os.Stat(file)
		if err != nil || info.Size() == 0 { // a reader may leave an empty log
			continue
		}
		stamp += fmt.Sprint(" ", info.Size(), info.ModTime().UnixNano())
		settled = settled && time.Since(info.ModTime()).Abs() >= 2*time.Second
	}
	return stamp, settled
}

func (d *database) status(r *http.Request) (any, error) {
	err := d.refresh(r.Context())
	return d.last, err
}

func (d *database) refresh(ctx context.Context) error {
	stamp, settled := stampOf(d.path)
	if settled && stamp == d.stamp {
		return nil
	}
	s := status{Title: input.Stem(d.path), Failures: []string{}, Warnings: []string{}, Axes: []axis{}, Command: d.command()}
	err := d.read(ctx, func(r *sweep.Results) error { return s.read(ctx, r, stamp) })
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case input.IsBad(err): // which is no failure, since a run may be about to make it
		s.Unreadable = jsonapi.ProblemOf(err).Message
		settled = false
	case err != nil:
		return err
	}
	d.last, d.stamp = s, ""
	if settled {
		d.stamp = stamp
	}
	return nil
}

func (s *status) read(ctx context.Context, r *sweep.Results, stamp string) error {
	s.Title = cmp.Or(input.Line(r.Title), s.Title)
	s.Kind = r.Family + " " + r.Command
	s.Seed = r.Seed
	s.Source = input.Lines(r.Source)
	s.Jobs, s.Done, s.Failed = r.Jobs, r.Done, len(r.Failures)
	s.Warnings = append(s.Warnings, r.Warnings()...)
	run, err := r.LatestRun(ctx)
	if err != nil {
		return err
	}
	// Jobs can be replaced while their number stays the same. The stamp shows any change
	// to the files, and the rest shows those of a run that were too quick for the clock.
	s.Version = fmt.Sprintf("%.12s-%d-%d", store.Hash([]byte(r.Digest+r.Source+run+stamp)), r.Done, s.Failed)
	s.Failures = mapSlice(r.Failures[:min(s.Failed, maxFailures)], sweep.DescribeFailure)
	for _, swept := range r.Axes {
		values := swept.Values[:min(len(swept.Values), maxValues)]
		s.Axes = append(s.Axes, axis{swept.Name, mapSlice(values, func(v any) string { return fmt.Sprint(v) })})
	}
	s.Kept, err = r.CountKept(ctx)
	return err
}

func (d *database) command(flags ...string) string {
	return setting.CommandLine("agon results", []string{d.path}, flags)
}
