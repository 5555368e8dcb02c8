package runner

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/testutil"
)

func (s *testClass) checked(rules classfile.Rules, spec string) Verdict {
	s.t.Helper()
	v, err := s.Check(s.t.Context(), rules, spec)
	if err != nil {
		s.t.Fatal(err)
	}
	if left, _ := os.ReadDir(s.Scratch); len(left) > 0 {
		s.t.Errorf("the check left %v", left)
	}
	if shown := fmt.Sprintf("%s %v %#v", v.Refusal, v.Notes, v.Fault); strings.Contains(shown, os.TempDir()) || strings.Contains(shown, "co #1") {
		s.t.Errorf("the verdict shows a path: %s", shown)
	}
	return v
}

// python returns an agent or a player with one statement for its move, and a count of its starts.
func (s *testClass) python(name, kind, statement string) (spec string, starts func() int) {
	testutil.NeedProgram(s.t, "python3")
	marks := filepath.Join(s.t.TempDir(), "starts")
	spec = s.put("agents/"+name+"/agent.py", fmt.Sprintf(`import contextlib, time, agon
with contextlib.suppress(OSError), open(%q, "a") as marks:
    marks.write(".")
class Mine(agon.%s):
    def %s(self, seen):
        %s
`, marks, kind, map[string]string{"Agent": "act", "Player": "move"}[kind], statement))
	return spec, func() int {
		data, _ := os.ReadFile(marks)
		return len(data)
	}
}

func TestCheckScoresAMachine(t *testing.T) {
	s := newTestClass(t)
	s.put("scratch/check-crashed/round.db", "")
	s.Runner = New(s.Options)
	s.Workers = poolFunc(func(context.Context, *sweep.Run) error { panic("machines need no workers") })
	rules := bosRules(classfile.Check, 2, "uncompromising", "accommodating")
	rules.Settings["self-play"] = "false"
	got := s.checked(rules, s.put("agents/1/mine.yaml", "name: accommodating\ngame: /no/such.yaml\nstart: a\nstates:\n  a: {play: stubborn, next: a}\n  b: {play: stubborn, next: a}\n"))
	want := Verdict{
		Measure: "payoff a round", Notes: []string{`mine.yaml:6:3: warning: the state "b" is unreachable`},
		Scores: []Score{{"itself", 0, new(0.0), 2}, {"uncompromising", 0, new(0.0), 4}, {"accommodating", 7, new(3.0), 4}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestCheckRefusesWhatCannotEnter(t *testing.T) {
	s := newTestClass(t)
	moods := bosRules(classfile.Check, 1, "follower")
	moods.Game = "bos-moods"
	s.put("agents/4/agent.py", "")
	for _, c := range []struct {
		rules      classfile.Rules
		spec, want string
	}{
		{moods, s.put("agents/1/a.yaml", "states:\n  a: {play: defect, next: a}\n"), `it cannot play bos-moods: a.yaml:2:13: in the game bos-moods: unknown action "defect"`},
		{moods, s.put("agents/2/a.yaml", "states: [\n"), "a.yaml:"},
		{moods, s.put("agents/3/a.yaml", "row:\n  states:\n    a: {play: stubborn, next: a}\n"), "it plays only row"},
		{moods, filepath.Dir(s.put("agents/4/agon.yaml", "role: column\n")), "it plays only column"},
		{gatherRules(classfile.Check, "single", 1), s.put("agents/5/a.yaml", stubbornWith(0.5)), "a machine file cannot play gather"},
	} {
		if v := s.checked(c.rules, c.spec); !strings.HasPrefix(v.Refusal, c.want) {
			t.Errorf("got %q, want %q", v.Refusal, c.want)
		}
	}
}

func TestTheHostsFailingsAreNoRefusal(t *testing.T) {
	s := newTestClass(t)
	good := s.machines(1)[0].Spec
	for _, c := range [][2]string{{"tit-for-tat", good}, {filepath.Join(s.root, "gone.yaml"), good}, {"follower", good + ".gone"}} {
		if v, err := s.Check(t.Context(), bosRules(classfile.Check, 1, c[0]), c[1]); err == nil {
			t.Errorf("%q gave %+v", c, v)
		}
	}
	t.Setenv("AGON_SANDBOX", "none")
	s.Sandbox = true
	spec, starts := s.python("1", "Agent", `return "stubborn"`)
	if v, err := s.Check(t.Context(), bosRules(classfile.Check, 1), spec); err == nil || starts() > 0 {
		t.Errorf("with no sandbox, a check gave %+v", v)
	}
	round := Round{Folder: s.frozen(bosRules(classfile.Final, 1)), Entrants: []Entrant{{"entrant-1-v1", spec}}}
	if table, err := s.Play(t.Context(), round); err == nil || starts() > 0 {
		t.Errorf("with no sandbox, a round gave %+v", table)
	}
}

func TestCheckStopsAtTheFirstFault(t *testing.T) {
	testutil.Long(t)
	s := newTestClass(t)
	rules := bosRules(classfile.Check, 50, "follower")
	spec, _ := s.python("1", "Agent", `raise ValueError("oh no")`)
	v := s.checked(rules, spec)
	if !strings.HasPrefix(v.Refusal, "it faulted in round 1 as row against itself: crashed") || !strings.Contains(v.Fault.Log, `File "agent.py", line 6`) || len(v.Scores) > 0 {
		t.Errorf("got %+v with %#v", v, v.Fault)
	}
	spec, _ = s.python("2", "Agent", `return (`)
	if v := s.checked(rules, spec); v.Fault.Kind != fault.DidNotStart || !strings.Contains(v.Fault.Log, "SyntaxError") {
		t.Errorf("got %+v with %#v", v, v.Fault)
	}
	rules.Settings["move-timeout"] = "250ms"
	spec, starts := s.python("3", "Agent", `time.sleep(60)`)
	if v := s.checked(rules, spec); v.Fault.Kind != fault.TimedOut || starts() >= 150 { // That is one for each game.
		t.Errorf("after %d starts, got %+v", starts(), v)
	}
}

func TestWorkersPlayOnlyTheCandidatesGames(t *testing.T) {
	s := newTestClass(t)
	var games atomic.Int64
	s.Workers = countingPool(&games)
	broken, _ := s.python("house", "Agent", `raise ValueError("the house's secret")`)
	v := s.checked(bosRules(classfile.Check, 1, broken, "follower"), s.machines(1)[0].Spec)
	if games.Load() != 5 || v.Refusal != "" || v.Fault != nil || len(v.Scores) != 3 || !strings.Contains(v.Notes[0], "house faulted") {
		t.Errorf("%d games gave %+v", games.Load(), v)
	}
}

func TestProgramsStayOffAServerWithWorkers(t *testing.T) {
	s := newTestClass(t)
	s.Workers = poolFunc(func(context.Context, *sweep.Run) error { return nil })
	spec, starts := s.python("1", "Agent", `return "stubborn"`)
	_, checkErr := s.Check(t.Context(), bosRules(classfile.Check, 1), spec)
	_, playErr := s.Play(t.Context(), Round{Folder: s.frozen(bosRules(classfile.Final, 1)), Entrants: []Entrant{{"entrant-1-v1", spec}}})
	if checkErr == nil || playErr == nil || starts() > 0 {
		t.Errorf("workers that played nothing gave %v and %v, with %d starts here", checkErr, playErr, starts())
	}
}

func TestCheckScoresGatherByBoard(t *testing.T) {
	testutil.Long(t)
	s := newTestClass(t)
	s.Sandbox = sandbox.Probe(t.Context()).Level != sandbox.None
	spec, _ := s.python("1", "Player", "return agon.Move.STAY")
	v := s.checked(gatherRules(classfile.Check, "mixed", 2, "random"), spec)
	if len(v.Scores) != 2 || v.Scores[1].Against != "3 on 9 x 1" || v.Scores[1].Games != 2 || v.Scores[1].Theirs != nil || v.Measure != "turns a game" {
		t.Errorf("got %+v", v)
	}
}

func TestWhenProgramsAreStarted(t *testing.T) {
	testutil.Long(t)
	s := newTestClass(t)
	rules := gatherRules(classfile.Practice, "mixed", 3, "random")
	rules.Settings["boards"] = "4x4"
	first, firstStarts := s.python("1", "Player", "return agon.Move.STAY")
	second, secondStarts := s.python("2", "Player", "return agon.Move.STAY")
	round := Round{Folder: s.frozen(rules), Entrants: []Entrant{{"entrant-1-v1", first}}}
	s.played(round)
	before := firstStarts()
	round.Entrants = append(round.Entrants, Entrant{"entrant-2-v1", second})
	s.played(round)
	if firstStarts() != before || secondStarts() == 0 {
		t.Errorf("another's submission started a program %d times", firstStarts()-before)
	}
	agent, starts := s.python("3", "Agent", `return "stubborn"`)
	final := bosRules(classfile.Final, 2, "follower")
	final.Settings["self-play"], final.Settings["fresh"] = "false", "false"
	s.played(Round{Folder: s.frozen(final), Entrants: []Entrant{{"entrant-3-v1", agent}}})
	if starts() != 1+4 {
		t.Errorf("a try and 4 matches of a final took %d starts", starts())
	}
}

func TestPathsAreHidden(t *testing.T) {
	hide := pathHider(filepath.FromSlash("/srv/my class/data/agents/7/a.py"))
	for _, c := range [][2]string{
		{filepath.FromSlash(`File "/srv/my class/data/agents/7/lib/b.py", line 1`), filepath.FromSlash(`File "lib/b.py", line 1`)},
		{`File "/tmp/agon-worker-1/0/a.py", line 2`, `File "a.py", line 2`},
		{"/usr/lib/python3/json/decoder.py:3: bad\n\t/a/b/c.go:12 +0x1d", "decoder.py:3: bad\n\tc.go:12 +0x1d"},
		{`open(C:\Users\me\x.txt)`, `open(x.txt)`},
	} {
		if got := hide(c[0]); got != c[1] {
			t.Errorf("got %q, want %q", got, c[1])
		}
	}
	for _, text := range []string{"at java.base/java.lang.Thread.run(Thread.java:1)", "x = 1/2/3 // a / b", "https://example.org/a/b", `print("a\n\tb")`, `"\n\t"`} {
		if got := hide(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestCheckHasTheCompilersWords(t *testing.T) {
	testutil.Long(t)
	testutil.NeedProgram(t, "javac")
	s := newTestClass(t)
	s.Sandbox = sandbox.Probe(t.Context()).Level != sandbox.None
	spec := s.put("agents/1/Mine.java", "public class Mine extends agon.Agent { public String act(agon.Match m) { return nothing; } }")
	v := s.checked(bosRules(classfile.Check, 1, "follower"), filepath.Dir(spec))
	if v.Refusal != "did-not-start: it does not compile" || !strings.Contains(v.Fault.Log, "Mine.java:1: error") {
		t.Errorf("got %+v with %#v", v, v.Fault)
	}
}

func TestCheckRefusesAnAgentThatFailsAtTheEnd(t *testing.T) {
	testutil.Long(t)
	s := newTestClass(t)
	spec, _ := s.python("1", "Agent", "return 'compromise'\n    def end(self, match):\n        raise ValueError('could not save')")
	v := s.checked(bosRules(classfile.Check, 1, "follower"), spec)
	if !strings.HasPrefix(v.Refusal, "it faulted at the end of a game") || !v.Fault.AtEnd || !strings.Contains(v.Fault.Log, "could not save") {
		t.Errorf("got %+v with %#v", v, v.Fault)
	}
}
