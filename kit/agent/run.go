package agent

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"strings"
)

// RunAgent is what main calls. If agon started the program, it plays agon's
// games. Otherwise it plays a practice game with your agent inside this process,
// so that breakpoints work. Either way it then exits.
//
// newAgent must return a new agent, and is called for each match. practice is an
// agon command in which ME stands for your agent, or "" for bos against reluctant:
//
//	agent.RunAgent(func() agent.Agent { return &MyAgent{} }, "repeated play bos-moods reluctant ME")
//
// It is split at spaces. Any more arguments are added whole, so they may be paths
// with spaces.
func RunAgent(newAgent func() Agent, practice string, more ...string) {
	newSeat := func() seat { return &agentSeat{agent: newAgent()} }
	run(family{"repeated", "repeated play bos ME reluctant", newSeat}, practice, more)
}

// RunPlayer is [RunAgent] for gather. newPlayer is called for each seat of each game.
//
//	agent.RunPlayer(func() agent.Player { return &MyPlayer{} }, "gather play ME hunter --n 5")
func RunPlayer(newPlayer func() Player, practice string, more ...string) {
	newSeat := func() seat { return &playerSeat{player: newPlayer()} }
	run(family{"gather", "gather play ME --n 5 --l 20 --w 20", newSeat}, practice, more)
}

// A family is what differs between running an agent and running a player.
type family struct {
	name, usualPractice string
	newSeat             func() seat
}

func run(f family, practice string, more []string) {
	if fromAgon != nil {
		os.Exit(serve(f))
	}
	code, err := playPractice(f, append(strings.Fields(practice), more...))
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 2
	}
	os.Exit(code)
}

// These are agon's ends of standard input and output, or nil if agon did not
// start the program. They are taken before the author's package can print.
var fromAgon, toAgon = claimStreams()

// claimStreams leaves the author an empty input and standard error.
func claimStreams() (in, out *os.File) {
	if os.Getenv("AGON_PROTOCOL") == "" {
		return nil, nil
	}
	empty, err := os.Open(os.DevNull)
	if err != nil {
		// A sandbox may hide it, and a pipe with no writer is as empty.
		var writer *os.File
		empty, writer, _ = os.Pipe()
		writer.Close()
	}
	return divert(&os.Stdin, empty), divert(&os.Stdout, os.Stderr)
}

// swap diverts a stream for code that reaches it through package os.
func swap(stream **os.File, to *os.File) (original *os.File) {
	original, *stream = *stream, to
	return original
}

// serve plays until the input ends, and returns the exit code.
func serve(f family) (code int) {
	defer func() {
		if thrown := recover(); thrown != nil {
			fmt.Fprintf(os.Stderr, "panic: %v\n%s", thrown, authorsStack())
			code = fail(fmt.Sprint("panic: ", thrown))
		}
	}()
	if err := converse(f, f.newSeat(), fromAgon, toAgon); err != nil {
		return fail(err.Error())
	}
	return 0
}

func fail(summary string) (code int) {
	summary = strings.Join(strings.Fields(short(summary)), " ")
	_ = json.NewEncoder(toAgon).Encode(map[string]string{"type": "error", "message": summary})
	return 1
}

// authorsStack returns the innermost calls, without the kit's and the runtime's.
func authorsStack() string {
	var stack strings.Builder
	kit := reflect.TypeOf(family{}).PkgPath() + "."
	calls := make([]uintptr, 24)
	frames := runtime.CallersFrames(calls[:runtime.Callers(1, calls)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if !strings.HasPrefix(frame.Function, kit) && !strings.HasPrefix(frame.Function, "runtime.") {
			fmt.Fprintf(&stack, "%s\n\t%s:%d\n", frame.Function, frame.File, frame.Line)
		}
	}
	return stack.String()
}
