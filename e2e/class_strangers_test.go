//go:build unix

package e2e

import (
	"bufio"
	"encoding/json"
	"net"
	"net/url"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/agon/agon/internal/classroom/client"
	"github.com/agon/agon/internal/testutil"
)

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
