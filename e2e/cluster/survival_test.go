//go:build unix

package cluster_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

const listen = "run e.yaml --listen 127.0.0.1:0"

func tournament(repeats int) string {
	return fmt.Sprintf("{family: repeated, seed: 7, repeats: %d, settings: {game: bos, agents: [moody, reluctant], rounds: 5, self-play: false}}", repeats)
}

func TestWorkersAndTheCoordinatorMayDieFreezeAndReturn(t *testing.T) {
	t.Parallel()
	l := newWorkDir(t, tournament(200))
	hold, line := l.hold(), listen+" --lease 2s"
	first := l.start(line)
	join := first.invitation()
	doomed, sleeper := l.start(join, hold), l.start(join, hold)
	doomed.await("held")
	sleeper.await("held")
	doomed.kill()
	sleeper.signal(syscall.SIGSTOP)
	first.await(`(?s)was lost.*was lost`)
	sleeper.signal(syscall.SIGCONT)
	first.await(`(?s)was lost.*was lost.* joined`)
	l.until("a stored job", func() bool { return strings.Count(l.raw("e.db"), "\n") > 1 })
	first.kill()

	early := l.start(join, hold)
	early.await("Waiting for the coordinator: nothing listens")
	second := l.start(line)
	if again := second.invitation(); again != join {
		t.Errorf("the workers' command was %q, and is now %q", join, again)
	}
	second.await(`400 jobs, [1-9]\d* done`)
	second.await("4 threads in all")
	l.release()
	second.exits(0)
	sleeper.exits(0, "finished")
	early.exits(0, "finished")
	l.wantLocalResults()
	if info, err := os.Stat(l.path("e.db.token")); err != nil || info.Mode().Perm() != 0o600 {
		t.Error("the token's file:", info, err)
	}
}

func TestALongJobKeepsItsLeaseAndMovesByCheckpoints(t *testing.T) {
	t.Parallel()
	l := newWorkDir(t, "{family: spatial, seed: 7, settings: {size: 10, steps: 300, rule: moody}, keep: [series]}")
	hold, line := l.hold(), listen+" --lease 4s"
	first := l.start(line)
	join := first.invitation()
	leaver := l.start(join, hold)
	leaver.await("held")
	time.Sleep(5 * time.Second) // which is more than the lease
	leaver.signal(syscall.SIGTERM)
	leaver.exits(130, "handed back")
	heir := l.start(join, hold)
	heir.await("from a checkpoint(?s).*held")
	first.signal(syscall.SIGTERM)
	first.exits(130, "left after 0 jobs", "The same command carries on")
	if strings.Contains(first.said(), "was lost") {
		t.Error("a worker lost its lease")
	}
	heir.await("The coordinator has stopped")
	l.release()
	l.start(line).exits(0)
	heir.exits(0)
	l.wantLocalResults()
	l.wantLocalFiles(1000)
}

// wantLocalFiles compares the kept files, of which one must be past some size.
func (l *workDir) wantLocalFiles(size int) {
	l.Helper()
	kept := func(db string) (files []string) {
		l.here("results", l.path(db), "--extract", l.path(db+"-files"))
		l.must(filepath.WalkDir(l.path(db+"-files"), func(path string, _ os.DirEntry, err error) error {
			if data, _ := os.ReadFile(path); len(data) > 0 {
				files = append(files, string(data))
			}
			return err
		}))
		return files
	}
	if got := kept("e.db"); !slices.Equal(got, kept("local.db")) || !slices.ContainsFunc(got, func(f string) bool { return len(f) > size }) {
		l.Error("the kept files differ, or are all small")
	}
}

// newLatticeDir has an experiment that reads a random square lattice from a file, and keeps the last one.
func newLatticeDir(t *testing.T, side int) *workDir {
	l := newWorkDir(t, "{family: spatial, seed: 7, settings: {init: start.txt, steps: 1}, keep: [lattice]}")
	cells, draws := make([]byte, (side+1)*side), rand.New(rand.NewPCG(1, 2))
	for i := range cells {
		cells[i] = "CCCD"[draws.IntN(4)]
		if i%(side+1) == side {
			cells[i] = '\n'
		}
	}
	l.write("start.txt", string(cells))
	return l
}

func TestLargeFilesTravelBothWays(t *testing.T) {
	t.Parallel()
	l := newLatticeDir(t, 1100)
	l.start(listen+" --play-here --threads 1").exits(0, "played 1 job")
	l.wantLocalResults()
	l.wantLocalFiles(1 << 20)
}

// wantAllButOne wants the local results, less one job.
func (l *workDir) wantAllButOne() {
	l.Helper()
	got, want := strings.Split(l.raw("e.db"), "\n"), strings.Split(l.rawOfLocalRun(), "\n")
	rows := len(want)
	if missing := slices.DeleteFunc(want, func(row string) bool { return slices.Contains(got, row) }); len(missing) != 1 || len(got) != rows-1 {
		l.Errorf("%d of %d rows, without %q", len(got), rows, missing)
	}
}

func TestAJobThatKillsItsWorkersIsReportedAlone(t *testing.T) {
	t.Parallel()
	l := newWorkDir(t, tournament(30))
	c := l.start(listen + " --lease 2s")
	for range 5 {
		l.start(c.invitation(), "TEST_DIE=1").exits(9)
	}
	l.start(c.invitation(), "TEST_DIE=1")
	c.exits(1, `1 job failed.*\n.*lost with its worker 5 times`)
	l.wantAllButOne()
}

func TestAJobThatAlwaysFailsIsReportedAlone(t *testing.T) {
	t.Parallel()
	l := newWorkDir(t, "{family: spatial, seed: 7, repeats: 50, settings: {size: 10, steps: 1, rule: moody}}")
	l.start(listen+" --play-here", "TEST_PANIC=5").exits(1, `1 job failed.*\n.*out of sorts`)
	l.wantAllButOne()
}
