package lab

import (
	"bufio"
	"context"
	"io"
	"strings"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/cli"
)

func TestServeCommand(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	printed, stdout := io.Pipe()
	code := make(chan int, 1)
	go func() {
		defer stdout.Close()
		code <- cli.Run(ctx, catalog.Builtin(), []string{"serve", "--addr", ":0", "../../examples/machines/diplomat.yaml"}, nil, stdout, io.Discard)
	}()
	line, _ := bufio.NewReader(printed).ReadString('\n')
	origin := strings.TrimSuffix(line, "/\n")
	if !strings.HasPrefix(origin, "http://127.0.0.1:") || strings.HasSuffix(origin, ":0") {
		t.Fatalf("it printed %q", line)
	}
	if _, names := exchange(t, origin+"/api/library", ""); !strings.Contains(string(names), `"diplomat`) {
		t.Errorf("the library is %s", names)
	}

	for part, args := range map[string][]string{
		"choose another":    {"--addr", strings.TrimPrefix(origin, "http://")},
		"is not an address": {"--addr", "127.0.0.1:99999"},
		"missing.yaml":      {"missing.yaml"},
		"m.yaml:2":          {tempFile(t, "m.yaml", "start: a\nstates: 3\n")},
	} {
		var stderr strings.Builder
		if got := cli.Run(ctx, catalog.Builtin(), append([]string{"serve"}, args...), nil, io.Discard, &stderr); got != 2 || !strings.Contains(stderr.String(), part) {
			t.Errorf("%v: exit code %d, and %s", args, got, &stderr)
		}
	}

	interrupt()
	if got := <-code; got != 0 {
		t.Errorf("it ended with %d", got)
	}
}
