package sandbox

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/agon/agon/internal/protocol/exits"
)

// attributeJobList is PROC_THREAD_ATTRIBUTE_JOB_LIST. A process made with it is born in its job,
// so there is no moment at which agon's death would leave it behind.
const attributeJobList = 0x2000d

// killedCode is the exit code of a killed program: what a Unix shell shows for SIGKILL.
const killedCode = 137

func start(_ context.Context, c Command) (*Process, error) {
	if c.Level != None {
		return nil, errors.ErrUnsupported
	}
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	defer null.Close()
	j, err := newJob(c.Memory, c.Untouched)
	if err != nil {
		return nil, fmt.Errorf("making a job object: %w", err)
	}

	process := &Process{kill: j.kill, done: make(chan struct{})}
	streams := c.streams(null)
	program, err := j.createProcess(c, streams)
	if err != nil {
		j.close()
		if !isProgramsFault(err) {
			return nil, err
		}
		process.exit.Code = cannotRun(streams[2], c.Args[0], err)
		close(process.done)
		return process, nil
	}
	go func() {
		defer close(process.done)
		defer j.close()
		defer windows.CloseHandle(program)
		var code uint32
		windows.WaitForSingleObject(program, windows.INFINITE)
		windows.GetExitCodeProcess(program, &code)
		process.exit = exits.Status{Code: int(code), CPU: j.drain()}
	}()
	return process, nil
}

// MaxProcesses returns no real limit, since Windows has none on open files that agon could reach.
func MaxProcesses() int64 { return math.MaxInt32 }

// CheckRoom returns [exits.ErrShortage] unless the machine can commit this much more memory.
func CheckRoom(memory int64) error {
	address, err := windows.VirtualAlloc(0, uintptr(max(memory, 1)), windows.MEM_RESERVE|windows.MEM_COMMIT, windows.PAGE_READWRITE)
	if err != nil {
		return exits.ErrShortage
	}
	return windows.VirtualFree(address, 0, windows.MEM_RELEASE)
}

func isProgramsFault(err error) bool {
	return slices.ContainsFunc([]error{
		os.ErrNotExist, os.ErrPermission, windows.ERROR_BAD_EXE_FORMAT, windows.ERROR_BAD_FORMAT,
		windows.ERROR_EXE_MACHINE_TYPE_MISMATCH, windows.ERROR_DIRECTORY, windows.ERROR_INVALID_NAME,
	}, func(target error) bool { return errors.Is(err, target) })
}

// A job holds a program and its descendants. Windows ends them when agon's handle closes.
type job struct {
	handle windows.Handle
	mutex  sync.Mutex // keeps kill off a handle that has been closed and given out again
	closed bool
}

// newJob limits committed memory, which includes what a program has mapped and not touched.
func newJob(memory, untouched int64) (*job, error) {
	handle, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	var info windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	info.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
		windows.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION // no dialog box after a crash
	if memory > 0 {
		info.BasicLimitInformation.LimitFlags |= windows.JOB_OBJECT_LIMIT_JOB_MEMORY
		info.JobMemoryLimit = uintptr(memory + untouched)
	}
	var pinner runtime.Pinner // the call takes a bare address, so info must not move
	pinner.Pin(&info)
	defer pinner.Unpin()
	if _, err := windows.SetInformationJobObject(handle, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info))); err != nil {
		windows.CloseHandle(handle)
		return nil, err
	}
	return &job{handle: handle}, nil
}

func (j *job) kill() {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if !j.closed {
		windows.TerminateJobObject(j.handle, killedCode)
	}
}

func (j *job) close() {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.closed = true
	windows.CloseHandle(j.handle)
}

// drain kills what is left in the job, waits until it is gone, and returns the CPU time used.
func (j *job) drain() time.Duration {
	var info struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, with times in units of 100 ns
		user, kernel, _, _ int64
		_, _, active, _    uint32
	}
	var pinner runtime.Pinner // the call takes a bare address, so info must not move
	pinner.Pin(&info)
	defer pinner.Unpin()
	for {
		j.kill()
		err := windows.QueryInformationJobObject(j.handle, windows.JobObjectBasicAccountingInformation,
			uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)), nil)
		if err != nil || info.active == 0 {
			return time.Duration(info.user+info.kernel) * 100
		}
		time.Sleep(time.Millisecond)
	}
}

// createProcess starts the program in the job, with a hidden console of its own that no Ctrl-C reaches.
func (j *job) createProcess(c Command, streams []*os.File) (windows.Handle, error) {
	self := windows.CurrentProcess()
	handles := make([]windows.Handle, len(streams))
	for i, f := range streams {
		err := windows.DuplicateHandle(self, windows.Handle(f.Fd()), self, &handles[i], 0, true, windows.DUPLICATE_SAME_ACCESS)
		if err != nil {
			return 0, err
		}
		defer windows.CloseHandle(handles[i])
	}
	attributes, err := windows.NewProcThreadAttributeList(2)
	if err != nil {
		return 0, err
	}
	defer attributes.Delete()
	const size = unsafe.Sizeof(j.handle)
	if err := errors.Join(
		attributes.Update(windows.PROC_THREAD_ATTRIBUTE_HANDLE_LIST, unsafe.Pointer(&handles[0]), size*uintptr(len(handles))),
		attributes.Update(attributeJobList, unsafe.Pointer(&j.handle), size),
	); err != nil {
		return 0, err
	}
	startup := windows.StartupInfoEx{ProcThreadAttributeList: attributes.List()}
	startup.Cb = uint32(unsafe.Sizeof(startup))
	startup.Flags = windows.STARTF_USESTDHANDLES
	startup.StdInput, startup.StdOutput, startup.StdErr = handles[0], handles[1], handles[2]

	// check has ruled out the NUL bytes on which these would panic.
	program := windows.StringToUTF16Ptr(c.Args[0])
	line := windows.StringToUTF16Ptr(windows.ComposeCommandLine(c.Args))
	var dir *uint16
	if c.Dir != "" {
		dir = windows.StringToUTF16Ptr(c.Dir)
	}
	const flags = windows.CREATE_NO_WINDOW | windows.CREATE_UNICODE_ENVIRONMENT | windows.EXTENDED_STARTUPINFO_PRESENT
	var info windows.ProcessInformation
	err = windows.CreateProcess(program, line, nil, nil, true, flags, environmentBlock(c.Env), dir, &startup.StartupInfo, &info)
	if err != nil {
		return 0, err
	}
	windows.CloseHandle(info.Thread)
	return info.Process, nil
}

// environmentBlock adds SYSTEMROOT, without which few programs start, and sorts as Windows expects.
func environmentBlock(env []string) *uint16 {
	byName := map[string]string{}
	for _, variable := range slices.Concat([]string{"SYSTEMROOT=" + os.Getenv("SYSTEMROOT")}, env) {
		if variable != "" {
			name, _, _ := strings.Cut(variable[1:], "=") // a name may begin with "="
			byName[strings.ToUpper(variable[:1]+name)] = variable
		}
	}
	var block []uint16
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		block = append(block, utf16.Encode([]rune(byName[name]+"\x00"))...)
	}
	return &append(block, 0)[0]
}
