//go:build unix

package sandbox

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"sync"
	"syscall"

	"github.com/agon/agon/internal/protocol/exits"
)

// A check of room takes all the threads that an agent is promised, and the descriptors that a runtime needs.
const checkedThreads, checkedFiles = 64, 16

const memoryVariable = "ROOM_CHECK_MEMORY"

// CheckRoom returns [exits.ErrShortage] unless a new process can have what an agent with this much memory is promised.
func CheckRoom(memory int64) error {
	self, err := executable()
	if err != nil {
		return err
	}
	check := &exec.Cmd{Path: self, Args: []string{"check", roomCheckRole}}
	check.Env = append(roleEnv(), fmt.Sprint(memoryVariable, "=", memory))
	if check.Run() != nil {
		return exits.ErrShortage
	}
	return nil
}

// MaxProcesses returns how many programs at once fit within agon's limit on open files.
func MaxProcesses() int64 {
	const agonsOwn, each = 16, 10
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return math.MaxInt32
	}
	return (int64(min(limit.Cur, math.MaxInt32)) - agonsOwn) / each
}

// takeRoom is the room check's main function. Go ends the process if it is refused a thread.
func takeRoom() error {
	if memory, _ := strconv.Atoi(os.Getenv(memoryVariable)); memory > 0 {
		mapped, err := syscall.Mmap(-1, 0, memory, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
		if err != nil {
			return err
		}
		syscall.Munmap(mapped)
	}
	for range checkedFiles {
		if _, err := syscall.Open(os.DevNull, syscall.O_RDONLY, 0); err != nil {
			return err
		}
	}
	var started sync.WaitGroup
	started.Add(checkedThreads)
	for range checkedThreads {
		go func() {
			runtime.LockOSThread()
			started.Done()
			select {}
		}()
	}
	started.Wait()
	return nil
}
