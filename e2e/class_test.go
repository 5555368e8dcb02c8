//go:build unix

package e2e

import (
	"bufio"
	"crypto/x509"
	"encoding/csv"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/client"
	"github.com/agon/agon/internal/classroom/submission"
	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/testutil"
)

const (
	stubbornMachine = "states: {only: {play: stubborn, next: only}}"
	tossingMachine  = "states: {only: {play: {mix: {stubborn: 1/2, compromise: 1/2}}, next: only}}"
	pythonAgent     = "from agon import Agent\n\nclass Mine(Agent):\n    def act(self, match):\n        return 'compromise'\n"
)

// A course is a class's folder, on which agon runs as processes of its own.
type course struct {
	*testing.T
	dir string
	env []string
	// tokens are by the students' IDs.
	tokens map[string]string
	url    string
	server *exec.Cmd
}

func newCourse(t *testing.T) *course {
	dir := t.TempDir()
	return &course{T: t, dir: dir, tokens: map[string]string{}, env: []string{"XDG_CONFIG_HOME=" + filepath.Join(dir, "config")}}
}

// newBOS has a competition with these further keys, and students with the IDs 1, 2 and so on.
func newBOS(t *testing.T, keys string, students int) *course {
	c := newCourse(t)
	c.write("class.yaml", "competitions: [{name: bos, family: repeated, game: bos, rounds: 10, house: [reluctant], move-timeout: 1m, start-timeout: 5m, live: {move-timeout: 1m}, "+keys+"}]")
	roster := "id,name\n"
	for i := 1; i <= students; i++ {
		roster += fmt.Sprintf("%d,Student %d\n", i, i)
	}
	c.enrol(roster)
	return c
}

func (c *course) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c *course) write(name, text string) {
	c.must(os.WriteFile(filepath.Join(c.dir, name), []byte(text), 0o666))
}

func (c *course) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(c.dir, name))
	return string(data)
}

func (c *course) command(args ...string) *exec.Cmd {
	cmd := exec.Command("agon", args...)
	cmd.Dir, cmd.Env = c.dir, append(os.Environ(), c.env...)
	return cmd
}

// run returns standard output, and for a command that is to fail standard error.
func (c *course) run(code int, args ...string) string {
	c.Helper()
	var stderr strings.Builder
	cmd := c.command(args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if exitCode(err) != code {
		c.Fatalf("%q: %v\n%s%s\nThe server said:\n%s", args, err, stdout, &stderr, c.read("server.log"))
	}
	if code != 0 {
		return stderr.String()
	}
	return string(stdout)
}

func (c *course) wants(text, part string) {
	c.Helper()
	if !strings.Contains(text, part) {
		c.Errorf("%q is not in:\n%s", part, text)
	}
}

func (c *course) table(text string) (rows []map[string]string) {
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	c.must(err)
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, name := range records[0] {
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func (c *course) enrol(roster string) {
	c.write("students.csv", roster)
	c.run(0, "class", "roster", "students.csv", "--out", "tokens.csv")
	for _, row := range c.table(c.read("tokens.csv")) {
		c.tokens[row["id"]] = row["token"]
	}
}

// background starts a command that lasts until the test ends, and keeps its standard error in a file.
func (c *course) background(cmd *exec.Cmd, log string) {
	f, err := os.Create(filepath.Join(c.dir, log))
	c.must(err)
	defer f.Close()
	cmd.Stderr = f
	c.must(cmd.Start())
	c.Cleanup(func() {
		cmd.Process.Kill()
		cmd.Wait()
	})
}

func (c *course) serve(flags ...string) {
	c.server = c.command(append([]string{"class", "serve", "--addr", "127.0.0.1:0"}, flags...)...)
	stdout, _ := c.server.StdoutPipe()
	c.background(c.server, "server.log")
	line, err := bufio.NewReader(stdout).ReadString('\n')
	c.url = strings.TrimSuffix(line, "/\n")
	if err != nil {
		c.Fatal(c.read("server.log"))
	}
}

func (c *course) kill(signal os.Signal) int {
	c.server.Process.Signal(signal)
	return exitCode(c.server.Wait())
}

func (c *course) submit(code int, student, agent string, flags ...string) string {
	c.Helper()
	return c.run(code, append([]string{"submit", agent, "--url", c.url, "--token", c.tokens[student]}, flags...)...)
}

// hand gives the server a file, and does not wait for the verdict.
func (c *course) hand(student int, file, content string) (classroom.Submission, error) {
	return client.New(c.url, c.tokens[fmt.Sprint(student)], nil).Submit(c.Context(), "bos", fmt.Sprint("Agent ", student), submission.Files{{Path: file, Data: []byte(content)}})
}

func (c *course) leaderboard(args ...string) (board classroom.Leaderboard) {
	c.Helper()
	c.must(json.Unmarshal([]byte(c.run(0, append([]string{"class", "--format", "json"}, args...)...)), &board))
	return board
}

func (c *course) until(what string, so func() bool) {
	c.Helper()
	for began := time.Now(); !so(); time.Sleep(20 * time.Millisecond) {
		if time.Since(began) > 3*time.Minute {
			c.Fatalf("gave up waiting until %s. The server said:\n%s", what, c.read("server.log"))
		}
	}
}

func needsSandbox(t *testing.T) {
	if sandbox.Probe(t.Context()).Level == sandbox.None {
		testutil.Skip(t, "no sandbox works")
	}
}

func TestAClassSurvivesBeingKilled(t *testing.T) {
	t.Parallel()
	const students = 6
	c := newBOS(t, "languages: [machine], practice: {repeats: 1}, final: {repeats: 150}", students)
	for student := 1; student <= students; student += 2 {
		c.serve()
		for _, student := range []int{student, student + 1} {
			_, err := c.hand(student, "m.yaml", tossingMachine)
			c.must(err)
		}
		c.kill(syscall.SIGKILL)
	}
	c.serve("--threads", "1")
	announced := c.leaderboard("round", "--final", "--no-wait").Round.SeedHash
	c.until("the final has begun", func() bool {
		board, err := client.Get[classroom.Leaderboard](c.Context(), client.New(c.url, c.tokens["1"], nil), "/api/competitions/bos/leaderboard?round=1")
		c.must(err)
		return board.Round.Games > 0
	})
	c.kill(syscall.SIGKILL)

	board := c.leaderboard("resume")
	if board.Round.SeedHash != announced || len(board.Standings) != students+1 || board.Round.Done != 7*7*150 {
		t.Errorf("%+v", board)
	}
	c.run(0, "class", "verify")
	// The round is an ordinary experiment, so a run of its file that nothing stops must give the same games.
	const round = "class-data/rounds/bos/1/round"
	c.run(0, "run", round+".yaml", "--db", "straight.db")
	if c.run(0, "results", round+".db", "--raw", "--format", "csv") != c.run(0, "results", "straight.db", "--raw", "--format", "csv") {
		t.Error("the games differ")
	}
}

func TestAClassOverTLSAndBehindAProxy(t *testing.T) {
	t.Parallel()
	c := newBOS(t, "languages: [machine]", 2)
	c.write("m.yaml", stubbornMachine)
	var behind *url.URL
	proxy := httptest.NewTLSServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(behind)
		r.SetXForwarded()
		r.Out.Host = "games.example.edu"
	}})
	defer proxy.Close()
	key, _ := x509.MarshalPKCS8PrivateKey(proxy.TLS.Certificates[0].PrivateKey)
	c.write("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: proxy.Certificate().Raw})))
	c.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))

	c.serve("--tls-cert", "cert.pem", "--tls-key", "key.pem")
	c.wants(c.run(1, "class", "serve", "--addr", "127.0.0.1:0"), "another agon has this class open")
	c.wants(c.submit(2, "1", "m.yaml"), "--tls-ca")
	c.wants(c.run(2, "submit", "m.yaml", "--url", strings.Replace(c.url, "https", "http", 1), "--token", c.tokens["1"]), "with https://")
	c.wants(c.submit(0, "1", "m.yaml", "--tls-ca", "cert.pem"), "version 1 in bos: accepted")
	c.wants(c.run(0, "submit", "m.yaml"), "version 2 in bos: accepted")
	c.wants(c.run(2, "submit", "m.yaml", "--url", proxy.URL), "give your token")
	if code := c.kill(syscall.SIGTERM); code != 0 {
		t.Error("the server's exit code is", code)
	}

	c.serve("--behind-proxy", "--host", "games.example.edu")
	behind, _ = url.Parse(c.url)
	c.url = proxy.URL
	c.wants(c.submit(0, "2", "m.yaml", "--tls-ca", "cert.pem"), "accepted")
	c.background(c.command("join", c.url, "m.yaml", "--name", "On a laptop"), "laptop.log")
	c.until("the laptop is present", func() bool { return strings.Contains(c.run(0, "class", "status"), "present") })
	instructor := strings.TrimSpace(c.run(0, "class", "token", "--instructor"))
	c.wants(c.run(0, "class", "round", "--live", "--url", c.url, "--token", instructor), "On a laptop")
	c.run(0, "class", "verify")
	c.until("the laptop has heard", func() bool { return strings.Contains(c.read("laptop.log"), "your rank 1 of 1") })
	c.run(0, "class", "token", "2")
	c.until("the laptop is sent away", func() bool { return strings.Contains(c.read("laptop.log"), "token has been replaced") })
}

func TestAClassWithNoSandboxRunsCodeOnlyElsewhereOrIfTold(t *testing.T) {
	testutil.Long(t)
	testutil.NeedProgram(t, "python3")
	needsSandbox(t)
	t.Parallel()
	c := newBOS(t, "languages: [machine, python], practice: {repeats: 1}, final: {repeats: 2}", 1)
	// Unconfined, it leaves a mark.
	mark := filepath.Join(c.dir, "mark")
	c.write("agent.py", fmt.Sprintf("try:\n    open(%q, 'w').write('ran')\nexcept OSError:\n    pass\n", mark)+pythonAgent)
	worker := c.command()
	c.env = append(c.env, "AGON_SANDBOX=none")

	c.serve()
	c.wants(c.read("server.log"), "only machine files and laptops")
	c.wants(c.submit(1, "1", "agent.py"), "no sandbox")
	c.kill(syscall.SIGTERM)

	c.serve("--workers", "127.0.0.1:0")
	worker.Args = strings.Fields(regexp.MustCompile(`agon worker nats.*`).FindString(c.read("server.log")))
	c.background(worker, "worker.log")
	c.wants(c.submit(0, "1", "agent.py"), "accepted")
	if board := c.leaderboard("round", "--final"); board.Round.Done != 8 || board.Standings[1].Faults > 0 || c.read("mark") != "" {
		t.Errorf("the mark is %q, and the final %+v", c.read("mark"), board)
	}
	c.kill(syscall.SIGTERM)

	c.wants(c.run(1, "class", "rejudge", "1"), "sandbox")
	if c.read("mark") != "" {
		t.Error("a command with no server ran the agent")
	}
	c.serve("--unsafe-no-sandbox")
	c.run(0, "class", "resume")
	if c.read("mark") != "ran" {
		t.Error("the agent did not run unconfined")
	}
}
