//go:build unix

package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/url"
	"os/exec"
	"regexp"
	"slices"
	"strings"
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

// crowd opens connections to a port on loopback that last until the test ends. They send nothing, or only the start of something.
func (c *course) crowd(port string, connections int) {
	for i := range connections {
		conn, err := net.Dial("tcp", "127.0.0.1:"+port)
		c.must(err)
		c.Cleanup(func() { conn.Close() })
		conn.Write([]byte([]string{"", "\x16\x03\x01", "GET / HT"}[i%3]))
	}
}

func TestAClassWithIdleStrangersAtEveryPort(t *testing.T) {
	t.Parallel()
	testutil.Long(t)
	testutil.NeedProgram(t, "python3")
	needsSandbox(t)
	c := newBOS(t, "languages: [machine, python], practice: {repeats: 1}, final: {repeats: 5}", 3)
	c.write("m.yaml", stubbornMachine)
	c.write("mine.py", pythonAgent)
	server := c.command()
	server.Path, _ = exec.LookPath("sh")
	server.Args = []string{"sh", "-c", "ulimit -n 1024 && exec agon class serve --addr 0.0.0.0:0 --workers :0 --threads 2"}
	stdout, _ := server.StdoutPipe()
	c.background(server, "server.log")
	line, err := bufio.NewReader(stdout).ReadString('\n')
	c.must(err)
	c.url = strings.TrimSpace(line)
	c.submit(0, "1", "mine.py")
	c.background(c.command("join", c.url, "m.yaml", "--token", c.tokens["3"], "--name", "On a laptop"), "laptop.log")
	c.until("the laptop is present", func() bool { return strings.Contains(c.run(0, "class", "status"), "present") })
	c.joinWorker("early.log")

	var door client.Key
	c.must(json.Unmarshal([]byte(c.read("class-data/door.json")), &door))
	crowdAll := func() {
		for _, address := range []string{c.url, door.URL, regexp.MustCompile(`tls://\S+`).FindString(c.read("server.log"))} {
			u, _ := url.Parse(address)
			c.crowd(u.Port(), 1100)
		}
	}
	crowdAll()
	c.wants(c.submit(0, "2", "mine.py"), "accepted")
	c.joinWorker("late.log")
	c.wants(c.run(0, "class", "round", "--live"), "On a laptop")
	c.run(0, "class", "round", "--final", "--no-wait")
	crowdAll()
	c.until("the final has ended", func() bool {
		round := c.leaderboard("leaderboard").Round
		return round.State != "waiting" && round.State != "playing"
	})
	c.run(0, "class", "verify")
	logs := c.read("server.log") + c.read("laptop.log") + c.read("early.log")
	if strings.Contains(logs, "too many open files") || strings.Contains(logs, "lost") {
		t.Error(logs)
	}
}
