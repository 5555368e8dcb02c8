package sandbox

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

// startInBubblewrap makes the supervisor process 1 of new namespaces. There it sees the program's
// real status, which bubblewrap would fold into a code, and if it dies the kernel kills the rest.
func startInBubblewrap(ctx context.Context, p spec, streams []*os.File) (*Process, error) {
	bwrap, err := exec.LookPath("bwrap")
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	v := newView(p)
	p.Temp = "/tmp" // Java looks there whatever TMPDIR says
	if _, listed := v.mounts[p.Temp]; listed {
		p.Temp = "/.sandbox/tmp"
	}
	const supervisor = "/.sandbox/supervisor"
	try := func(size ...string) (*Process, error) {
		// There is no --die-with-parent: it follows a thread of agon, and the lifeline does its job.
		options := slices.Concat(
			[]string{"--unshare-all", "--unshare-user", "--as-pid-1", "--cap-drop", "ALL", "--hostname", "sandbox"},
			[]string{"--proc", "/proc", "--dev", "/dev", "--ro-bind", self, supervisor},
			size, []string{"--tmpfs", p.Temp},
			v.options(),
			[]string{"--remount-ro", "/proc", "--remount-ro", "/dev", "--remount-ro", "/"},
			[]string{"--chdir", "/", supervisor, supervisorRole},
		)
		return startSupervisor(ctx, exec.Command(bwrap, options...), p, streams)
	}
	process, err := try("--size", strconv.FormatInt(p.Limits.Temp, 10))
	if err != nil && strings.Contains(err.Error(), "Unknown option --size") {
		return try() // an old bubblewrap leaves the folder's size to the watchdog
	}
	return process, err
}
