//go:build unix

package e2e

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/classdb"
	"github.com/agon/agon/internal/classroom/client"
	"github.com/agon/agon/internal/testutil"
)

// One student in twenty hands in Python, and the rest machine files. With -v it logs how long things took.
func TestAClassOf200SubmitsWhileARoundRuns(t *testing.T) {
	testutil.Long(t)
	testutil.NeedProgram(t, "python3")
	needsSandbox(t)
	const students, early, spread = 200, 10, 10 * time.Second
	c := newBOS(t, "languages: [machine, python], practice: {repeats: 1}, final: {repeats: 100000}", students)
	c.serve()
	for student := 1; student <= early; student++ {
		_, err := c.hand(student, "m.yaml", tossingMachine)
		c.must(err)
	}
	c.run(0, "class", "round", "--trial", "--no-wait")
	progress := func() classroom.Round { return c.leaderboard("leaderboard", "--round", "1").Round }
	c.until("the round runs", func() bool { return progress().Done > 0 })
	before := progress().Done

	var mu sync.Mutex
	took := map[string][]time.Duration{}
	timed := func(what string, began time.Time, err error) {
		mu.Lock()
		defer mu.Unlock()
		took[what] = append(took[what], time.Since(began))
		if err != nil {
			t.Errorf("%s: %v", what, err)
		}
	}
	watching, stop := context.WithCancel(t.Context())
	defer stop()
	var watchers, submitters sync.WaitGroup
	for watcher := range 10 {
		watchers.Go(func() {
			server := client.New(c.url, c.tokens[fmt.Sprint(watcher+1)], nil)
			for ; watching.Err() == nil; time.Sleep(100 * time.Millisecond) {
				began := time.Now()
				_, err := client.Get[classroom.Leaderboard](t.Context(), server, fmt.Sprint("/api/competitions/bos/leaderboard?round=", watcher%2))
				timed("leaderboard", began, err)
			}
		})
	}
	for student := 1; student <= students; student++ {
		submitters.Go(func() {
			time.Sleep(spread * time.Duration(student) / students)
			file, content := "m.yaml", fmt.Sprintf("states: {only: {play: {mix: {stubborn: %d/201, compromise: %d/201}}, next: only}}", student, 201-student)
			if student%20 == 0 {
				file, content = "agent.py", pythonAgent
			}
			began := time.Now()
			s, err := c.hand(student, file, content)
			timed("acknowledgement", began, err)
			s, err = client.New(c.url, c.tokens[fmt.Sprint(student)], nil).Verdict(t.Context(), s.ID)
			timed("verdict on "+file, began, err)
			if s.State != classroom.Accepted {
				t.Errorf("%+v", s)
			}
		})
	}
	submitters.Wait()
	stop()
	watchers.Wait()
	if now := progress(); now.State != classdb.Playing || now.Done <= before {
		t.Errorf("the round had played %d games, and is now %+v", before, now)
	}
	for what, times := range took {
		slices.Sort(times)
		t.Logf("%s: median %v, slowest %v, of %d", what, times[len(times)/2].Round(time.Millisecond/10), times[len(times)-1].Round(time.Millisecond), len(times))
	}

	c.server.Process.Kill()
	c.server.Wait()
	for i, row := range c.table(c.run(0, "class", "status", "--format", "csv")) {
		want := map[bool]string{true: "2", false: "1"}[i < early]
		if row["agent"] != fmt.Sprint("Agent ", i+1) || row["version"] != want {
			t.Errorf("student %d has %v", i+1, row)
		}
	}
}
