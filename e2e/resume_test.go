//go:build unix

package e2e

import (
	"bufio"
	"database/sql"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A resumable is an experiment file in a folder of its own, with the results of a run that nothing stopped.
type resumable struct {
	*testing.T
	dir, want string
}

func newResumable(t *testing.T, file string) *resumable {
	t.Parallel()
	r := &resumable{T: t, dir: t.TempDir()}
	os.WriteFile(filepath.Join(r.dir, "x.yaml"), []byte(file), 0o666)
	r.want = r.finish("straight.db")
	return r
}

func (r *resumable) command(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.Context(), name, args...)
	cmd.Dir = r.dir
	return cmd
}

// finish runs to the end, and returns every job and the names and hashes of their files.
func (r *resumable) finish(db string) string {
	if out, err := r.command("agon", "run", "x.yaml", "--db", db).CombinedOutput(); err != nil {
		r.Fatalf("%v: %s", err, out)
	}
	out, err := r.command("agon", "results", db, "--raw", "--format", "csv").Output()
	if err != nil {
		r.Fatal(err)
	}
	return string(out) + r.ask(db, "SELECT coalesce(group_concat(name || hash), '') FROM kept")
}

// ask returns "" until the database can answer.
func (r *resumable) ask(db, query string) (answer string) {
	conn, _ := sql.Open("sqlite", "file:"+filepath.Join(r.dir, db)+"?mode=rw")
	defer conn.Close()
	conn.QueryRow(query).Scan(&answer)
	return answer
}

// stopWhen signals a run as soon as a query gives 1, and returns its exit code.
func (r *resumable) stopWhen(query string, signal os.Signal, flags ...string) int {
	run := r.command("agon", append([]string{"run", "x.yaml", "--threads", "1"}, flags...)...)
	if err := run.Start(); err != nil {
		r.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- run.Wait() }()
	for r.ask("x.db", query) != "1" && len(ended) == 0 {
		time.Sleep(2 * time.Millisecond)
	}
	run.Process.Signal(signal)
	return exitCode(<-ended)
}

func TestAKilledRunResumes(t *testing.T) {
	r := newResumable(t, "{family: spatial, seed: 1, repeats: 20, settings: {size: 24, steps: 20, kernel: literal}, sweep: {b: [1.5, 1.85]}, keep: lattice}")
	r.stopWhen("SELECT 1", syscall.SIGKILL)
	r.stopWhen("SELECT count(*) >= 0 FROM point", syscall.SIGKILL)
	r.stopWhen("SELECT count(*) > 0 FROM job", syscall.SIGKILL)
	if r.ask("x.db", "SELECT count(*) > 0 FROM job") != "1" {
		t.Error("a finished job was lost")
	}
	r.stopWhen("SELECT count(DISTINCT run) > 1 FROM job", syscall.SIGINT)
	if r.finish("x.db") != r.want {
		t.Error("the results differ")
	}
}

func TestALongJobResumesFromItsCheckpoint(t *testing.T) {
	r := newResumable(t, "{family: spatial, seed: 1, settings: {size: 64, steps: 2000, update: async, rule: fermi, mutation: 0.01}, keep: series}")
	r.stopWhen("SELECT count(*) FROM checkpoint", syscall.SIGKILL, "--checkpoint-every", "5ms")
	if r.finish("x.db") != r.want || r.ask("x.db", "SELECT count(*) FROM checkpoint") != "0" {
		t.Error("the results differ, or the checkpoint is left")
	}

	// This job never ends, and no checkpoint falls due in its second run, so only the signal can replace the first.
	os.WriteFile(filepath.Join(r.dir, "x.yaml"), []byte("{family: spatial, seed: 1, settings: {size: 20, steps: 1e9, mutation: 0.1}}"), 0o666)
	r.stopWhen("SELECT count(*) FROM checkpoint", syscall.SIGKILL, "--checkpoint-every", "5ms")
	first := r.ask("x.db", "SELECT hex(data) FROM checkpoint")
	for attempt := range 20 {
		run := r.command("agon", "run", "x.yaml")
		stderr, _ := run.StderrPipe()
		run.Start()
		for lines := bufio.NewScanner(stderr); lines.Scan(); {
			if strings.Contains(lines.Text(), "from a checkpoint") {
				time.Sleep(time.Duration(attempt+1) * 10 * time.Millisecond) // for a step or more
				run.Process.Signal(syscall.SIGTERM)
			}
		}
		if code := exitCode(run.Wait()); code != 130 {
			t.Fatal("exit code ", code)
		}
		if second := r.ask("x.db", "SELECT hex(data) FROM checkpoint"); second != first && second != "" {
			return
		}
	}
	t.Error("SIGTERM saved no checkpoint")
}

func TestARunResumesAfterAFullDisk(t *testing.T) {
	r := newResumable(t, "{family: repeated, seed: 1, repeats: 2000, settings: {game: bos, agents: [reluctant, punitive], noise: 0.1}}")
	for _, blocks := range []string{"16", "800"} {
		out, err := r.command("sh", "-c", "ulimit -f "+blocks+"; exec agon run x.yaml").CombinedOutput()
		if exitCode(err) != 1 || !strings.Contains(string(out), "disk is full") {
			t.Errorf("%v: %s", err, out)
		}
	}
	if r.finish("x.db") != r.want {
		t.Error("the results differ")
	}
}
