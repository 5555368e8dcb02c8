//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/internal/web/browsertest"
)

// It passes the check, in which nobody is stubborn for long, and then crashes. It also says what it can see.
const faultyAgent = `import os
from agon import Agent

class Fragile(Agent):
    def act(self, match):
        if match.round > 20 and all(r.opponent_action == "stubborn" for r in match.history):
            seen = [path for path in %s if os.path.exists(path) and os.access(path, os.R_OK) and readable(path)]
            raise RuntimeError(f"PRIVATE WORDS, and I can read {seen}")
        return "compromise" if match.round == 10 else "stubborn"

def readable(path):
    try:
        return bool(open(path, "rb").read(1))
    except OSError:
        return False
`

// The steps are those of docs/instructors/class.md.
func TestAClassFromTheRosterToTheGrades(t *testing.T) {
	testutil.Long(t)
	testutil.NeedProgram(t, "python3", "javac", "java", "chromium")
	needsSandbox(t)
	t.Parallel()
	c := newCourse(t)
	c.run(0, "class", "init")
	small := regexp.MustCompile(`repeats: [1-9]\d*(, auto|\})`).ReplaceAllString(c.read("class.yaml"), "repeats: 2$1")
	// A busy machine must not cost an agent a fault.
	small = regexp.MustCompile(`(?m)^( +(?:move|game|start)-timeout:) \w+`).ReplaceAllString(small, "$1 5m")
	c.write("class.yaml", regexp.MustCompile(`house: \[.*\]`).ReplaceAllString(small, "house: [reluctant]"))
	c.enrol("\ufeffGame Theory, spring;;\r\n\r\nID;NAME;E-Mail\r\nj;Zoë Müller;z@example.edu\r\np;李 明;l@example.edu\r\n;;\r\n" +
		"m;=HYPERLINK(1);m@example.edu\r\nf;<img src=x>;f@example.edu\r\nn;Nobody Home;n@example.edu\r\n")
	c.serve()

	c.run(0, "agent", "new", "my java", "--lang", "java")
	c.run(0, "agent", "new", "my-python", "--lang", "python")
	c.wants(c.submit(0, "j", "my java", "--name", "Kaffee und Kuchen"), "accepted")
	c.wants(c.submit(0, "p", "my-python", "--name", "蛇 <b>bold</b>"), "accepted")
	c.write("crash.py", "raise SystemError('at once')")
	c.wants(c.submit(1, "p", "crash.py"), "at once")
	data := filepath.Join(c.dir, "class-data")
	secrets := []string{filepath.Join(data, "class.db"), filepath.Join(data, "door.json"), filepath.Join(data, "rounds/bos/1/round.yaml"), filepath.Join(data, "agents/bos/entrant-2-v1/my_agent.py")}
	c.write("fragile.py", fmt.Sprintf(faultyAgent, `["`+strings.Join(secrets, `", "`)+`"]`))

	var browser browsertest.Browser
	t.Cleanup(browser.Close)
	student := browser.Open(t, c.url, "/student")
	student.Fill("#token", c.tokens["m"])
	student.Click("#sign-in-submit")
	student.WaitText("#who", "=HYPERLINK(1)")
	browsertest.Eval[bool](student, fmt.Sprintf(`(() => {
		const chosen = new DataTransfer(), input = document.querySelector("#files");
		chosen.items.add(new File([%q], "wall.yaml"));
		input.files = chosen.files;
		return input.dispatchEvent(new Event("change", {bubbles: true}));
	})()`, stubbornMachine))
	student.WaitText("#chosen", "wall.yaml")
	student.Fill("#agent-name", "@wall")
	student.Click("#submit")
	student.WaitText("#verdict", "reluctant")
	c.wants(c.submit(0, "f", "fragile.py"), "accepted")

	link := regexp.MustCompile(`/instructor#token=\w+`).FindString(c.read("server.log"))
	instructor := browser.Open(t, c.url, link)
	instructor.WaitText("#entries", "<img src=x>")
	instructor.Click("#start-final")
	instructor.Click("#confirm-yes")
	c.until("the final has ended", func() bool { return strings.Contains(c.read("server.log"), "round 1 has ended") })
	c.wants(c.submit(1, "j", "my java"), "closed")
	c.wants(c.run(0, "class", "verify"), "of 50 games follow")
	board := c.leaderboard("leaderboard")

	projector := browser.Open(t, c.url, "/")
	projector.WaitText("#seed", *board.Round.Seed)
	for _, agent := range []string{"Kaffee und Kuchen", "蛇 <b>bold</b>", "@wall", "fragile"} {
		c.wants(projector.Text("#standings"), agent)
	}
	if text := projector.Text("main"); strings.Contains(text, "Zoë") || strings.Contains(text, "crash") {
		t.Error("the leaderboard shows:", text)
	}
	projector.Shoot("class-leaderboard")

	// The one whose agent crashed reads its log, and its opponent only that it did.
	for who, sees := range map[string]bool{"f": true, "m": false} {
		tab := browser.Open(t, c.url, "/student#token="+c.tokens[who])
		tab.Wait(`document.querySelector("#games-round option[value='1']")`)
		tab.Fill("#games-round", "1")
		tab.Wait(`(() => {
			const row = [...document.querySelectorAll("#games tr")].find((row) => /crashed/.test(row.textContent) && /@wall|fragile/.test(row.textContent));
			row?.querySelector("button").click();
			return row;
		})()`)
		tab.WaitText("#replay[open]", "It scored")
		if text := tab.Text("#replay"); strings.Contains(text, "PRIVATE WORDS, and I can read []") != sees || strings.Contains(text, "PRIVATE") != sees {
			t.Errorf("%s sees:\n%s", who, text)
		}
		tab.Shoot("class-replay-" + who)
	}
	for _, path := range secrets {
		if _, err := os.Stat(path); err != nil {
			t.Error("the agent looked in the wrong place:", err)
		}
	}

	c.run(0, "class", "grades", "--out", "grades.csv")
	grades := map[string]map[string]string{}
	for _, row := range c.table(c.read("grades.csv")) {
		grades[row["id"]] = row
	}
	for id, want := range map[string]string{
		"j": "Zoë Müller|Kaffee und Kuchen|ranked|1|0", "p": "李 明|蛇 <b>bold</b>|ranked|1|0", "m": "'=HYPERLINK(1)|'@wall|ranked|1|0",
		"f": "<img src=x>|fragile|ranked|1|4", "n": "Nobody Home||absent||0",
	} {
		g := grades[id]
		if got := strings.Join([]string{g["name"], g["agent"], g["status"], g["version"], g["faults"]}, "|"); got != want {
			t.Errorf("%s has %s", id, got)
		}
	}
	for _, s := range board.Standings {
		for _, g := range grades {
			if score, _ := strconv.ParseFloat(g["score"], 64); strings.TrimPrefix(g["agent"], "'") == s.Agent && (score != *s.Score || g["rank"] != strconv.Itoa(s.Rank)) {
				t.Errorf("the leaderboard has %+v, and the grades %v", s, g)
			}
		}
	}
}
