package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/agon/agon/internal/input"
)

var versionForm = regexp.MustCompile(`^v(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}(-[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*)?$`)

// A source is a git clone at the commit to release.
type source struct {
	dir, commit, version string
	date                 time.Time
}

// findSource returns the clone that holds dir. An empty version means the commit's tag.
func findSource(ctx context.Context, dir, version string) (s source, err error) {
	s = source{dir: dir, version: version}
	git := func(args ...string) (out string) {
		if err == nil {
			out, err = s.output(ctx, nil, "git", args...)
		}
		return out
	}
	s.dir = git("rev-parse", "--show-toplevel")
	s.commit = git("rev-parse", "HEAD")
	date := git("log", "-1", "--no-show-signature", "--format=%cI")
	changes := git("status", "--porcelain", "--untracked-files=normal")
	tags := strings.Fields(git("tag", "--points-at", "HEAD"))
	allTags := strings.Fields(git("tag"))
	if err != nil {
		return source{}, err
	}
	tags = slices.DeleteFunc(tags, func(tag string) bool { return !versionForm.MatchString(tag) })
	switch {
	case changes != "":
		return source{}, input.Errorf("the release would lack these changes; commit or stash them:\n%s", changes)
	case version == "" && len(tags) == 0:
		return source{}, input.Errorf("the commit has no tag such as v1.2.3; tag it, or give --version")
	case version == "" && len(tags) > 1:
		return source{}, input.Errorf("the commit has the tags %s; choose one with --version", input.List(tags, "and"))
	case version == "":
		s.version = tags[0]
	case !versionForm.MatchString(version):
		return source{}, input.Errorf("%s is not a version; write one such as v1.2.3 or v1.2.3-rc.1", input.Quote(version))
	case slices.Contains(allTags, version) && !slices.Contains(tags, version):
		return source{}, input.Errorf("%s is the tag of another commit; check that out, or choose a new version", version)
	}
	s.date, err = time.Parse(time.RFC3339, date)
	return s, err
}

// copyTo returns a fresh clone, which has no ignored files to embed or to ship.
// Its only tag is the version, and Go stamps that on the program.
func (s source) copyTo(ctx context.Context, dir string) (source, error) {
	for _, args := range [][]string{
		{"clone", "--quiet", "--no-tags", "--no-checkout", "--config", "core.autocrlf=false", "--config", "core.eol=lf", s.dir, dir},
		{"-C", dir, "checkout", "--quiet", "--detach", s.commit},
		{"-C", dir, "update-ref", "refs/tags/" + s.version, s.commit},
	} {
		if _, err := s.output(ctx, nil, "git", args...); err != nil {
			return source{}, err
		}
	}
	s.dir = dir
	return s, nil
}

// output runs a program in the clone, with more variables in its environment.
func (s source) output(ctx context.Context, env []string, program string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stderr = s.dir, &stderr
	cmd.Env = append(os.Environ(), env...)
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return strings.TrimRight(string(out), "\r\n"), nil
}
