package toolchain

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/protocol/exits"
)

// A Tool is a language's runtime, as found on this machine.
type Tool struct {
	Path, Version string
	// roots are the files and folders that it needs to run.
	roots []string
	// caches are the variables that tell an unconfined Go where the user's modules and builds are.
	caches []string
}

// A ToolStatus says whether a language can be used here.
type ToolStatus struct {
	Language string
	Tool
	// Problem says what is missing and how to get it, or is nil.
	Problem error
}

// FindTools looks for each language's tools.
func FindTools(ctx context.Context) []ToolStatus {
	var b Builder
	statuses := []ToolStatus{{Language: "Java"}, {Language: "Python"}, {Language: "Go"}}
	for i, find := range []func(context.Context) (Tool, error){b.findJava, b.findPython, b.findGo} {
		statuses[i].Tool, statuses[i].Problem = find(ctx)
	}
	return statuses
}

// toolOutput returns all that one of the host's own tools prints, or "" if it fails.
func toolOutput(ctx context.Context, env []string, path string, args ...string) string {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	var out []byte
	err := exits.Retry(ctx, func() (err error) {
		cmd := exec.CommandContext(ctx, path, args...)
		cmd.Env, cmd.WaitDelay = env, time.Second
		out, err = cmd.CombinedOutput()
		if err != nil && exits.MentionsShortage(string(out)) {
			return cmp.Or(sandbox.CheckRoom(0), err)
		}
		return exits.AsShortage(err)
	})
	if err != nil {
		return ""
	}
	return string(out)
}

// toolJSON reads the first JSON object among what a tool prints, and reports whether there was one.
func toolJSON(ctx context.Context, into any, env []string, path string, args ...string) bool {
	_, rest, _ := strings.Cut(toolOutput(ctx, env, path, args...), "{")
	return json.NewDecoder(strings.NewReader("{"+rest)).Decode(into) == nil
}

// atLeast compares a version such as "3.11.7" or "17-ea" with a least one.
func atLeast(version string, least ...int) bool {
	var numbers []int
	for part := range strings.FieldsFuncSeq(version, func(r rune) bool { return r < '0' || r > '9' }) {
		number, _ := strconv.Atoi(part)
		numbers = append(numbers, number)
	}
	return slices.Compare(numbers, least) >= 0
}

// A toolSearch says how to find a language's tool, and what to tell a user who lacks it.
type toolSearch struct {
	// probe returns the tool behind a program, and whether it will do.
	probe func(ctx context.Context, path string) (Tool, bool)
	// need is as in "Go 1.22 or later", and absent says that no program was found.
	need, absent string
	// install has a command for each system, and site is for any.
	install map[string]string
	site    string
}

// first returns the tool behind the first of some programs that will do.
func (s toolSearch) first(ctx context.Context, programs ...string) (Tool, error) {
	found := s.absent
	for _, program := range programs {
		if path, err := lookPath(program); err == nil {
			if t, ok := s.probe(ctx, path); ok {
				return t, nil
			}
			found = path + " is older, or does not run"
		}
	}
	how := "get it from " + s.site
	if command := s.install[runtime.GOOS]; command != "" {
		how = fmt.Sprintf("install it with `%s`, or from %s", command, s.site)
	}
	return Tool{}, fmt.Errorf("%s is needed, but %s; %s", s.need, found, how)
}

func lookPath(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

func onPath(path string) bool {
	return slices.Contains(filepath.SplitList(os.Getenv("PATH")), filepath.Dir(path))
}
