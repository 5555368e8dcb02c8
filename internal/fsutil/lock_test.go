package fsutil

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
)

func TestTwoNeverHoldALock(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	var holders, turns atomic.Int32
	var contenders sync.WaitGroup
	for range 4 {
		contenders.Go(func() {
			for range 500 {
				unlock, _ := TryLock(path) // Windows may refuse to open a file that is being removed.
				if unlock == nil {
					continue
				}
				turns.Add(1)
				if holders.Add(1) > 1 {
					t.Error("two hold the lock")
				}
				runtime.Gosched()
				holders.Add(-1)
				unlock()
			}
		})
	}
	contenders.Wait()
	if turns.Load() == 0 {
		t.Error("nobody got the lock")
	}
}

func TestAKilledProcessFreesItsLock(t *testing.T) {
	if path := os.Getenv("LOCK_TO_HOLD"); path != "" {
		unlock, _ := TryLock(path)
		defer unlock()
		fmt.Println("held")
		io.ReadAll(os.Stdin)
		return
	}
	path := filepath.Join(t.TempDir(), "lock")
	holder := exec.CommandContext(t.Context(), os.Args[0], "-test.run="+t.Name())
	holder.Env = append(os.Environ(), "LOCK_TO_HOLD="+path)
	holder.StdinPipe()
	output, _ := holder.StdoutPipe()
	if err := holder.Start(); err != nil {
		t.Fatal(err)
	}
	bufio.NewReader(output).ReadString('\n')
	if unlock, err := TryLock(path); unlock != nil || err != nil {
		t.Errorf("the lock was not refused: %v", err)
	}
	holder.Process.Kill()
	holder.Wait()
	unlock, err := TryLock(path)
	if unlock == nil {
		t.Fatalf("the lock is not free: %v", err)
	}
	unlock()
	if _, err := os.Stat(path); err == nil {
		t.Error("the file was left")
	}
}
