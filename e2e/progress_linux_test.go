package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/agon/agon/internal/testutil"
)

// openTerminal returns the two ends of a new terminal: the user's, and the program's.
func openTerminal(t *testing.T) (user, program *os.File) {
	user, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { user.Close() })
	fd := int(user.Fd())
	if err := unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0); err != nil {
		t.Fatal(err)
	}
	if err := unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: 120}); err != nil {
		t.Fatal(err)
	}
	// By default, Ctrl-C throws away output that has not been read yet.
	modes := testutil.Must(unix.IoctlGetTermios(fd, unix.TCGETS))
	modes.Lflag |= unix.NOFLSH
	if err := unix.IoctlSetTermios(fd, unix.TCSETS, modes); err != nil {
		t.Fatal(err)
	}
	path := fmt.Sprint("/dev/pts/", testutil.Must(unix.IoctlGetInt(fd, unix.TIOCGPTN)))
	return user, testutil.Must(os.OpenFile(path, os.O_RDWR|unix.O_NOCTTY, 0))
}

func TestTheBarIsErasedAndNotesStay(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	const endless = "family: spatial\nseed: 1\nsettings: {size: 100, steps: 1000000000, update: async, rule: fermi, mutation: 0.1}\n"
	os.WriteFile(filepath.Join(dir, "x.yaml"), []byte(endless), 0o666)
	user, program := openTerminal(t)
	run := exec.CommandContext(t.Context(), "agon", "run", "x.yaml", "--threads", "1")
	run.Dir = dir
	run.Env = append(os.Environ(), "TERM=xterm")
	run.Stdin, run.Stdout, run.Stderr = program, program, program
	run.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	program.Close()

	var output strings.Builder
	lines := bufio.NewScanner(io.TeeReader(user, &output))
	for lines.Scan() {
		if strings.Contains(lines.Text(), "[-----") {
			break
		}
	}
	user.WriteString("\x03") // Ctrl-C, which the terminal echoes
	io.Copy(&output, user)
	run.Wait()

	// To erase the bar, the cursor goes to the first column and up a line.
	erased := regexp.MustCompile(`\[-{30}\] +0%  0 of 1 jobs in \w+\r\n\r\x1b\[1A\x1b\[J`)
	written := strings.ReplaceAll(output.String(), "^C", "")
	screen := strings.ReplaceAll(erased.ReplaceAllString(written, ""), "\r", "")
	const want = "To repeat: agon run x.yaml\nx.db: 1 job, 0 done, 1 to run\nStored 0 of 1 job. The same command carries on.\nagon: interrupted\n"
	if !erased.MatchString(written) || screen != want {
		t.Errorf("the terminal got %q", written)
	}
}
