package toolchain

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// link makes a path lead to a file or a folder. Most users of Windows may not make symbolic
// links, and then get a junction for a folder, and a hard link or a copy for a file.
func link(target, path string) error {
	if os.Symlink(target, path) == nil {
		return nil
	}
	target = inFolder(filepath.Dir(path), target)
	info, err := os.Stat(target)
	if err != nil {
		return nil // the agent could not have read it either
	}
	if info.IsDir() {
		// The paths go through the environment, so that cmd reads nothing in them as its own syntax.
		mklink := exec.Command("cmd")
		mklink.Env = append(os.Environ(), "AGON_LINK="+path, "AGON_TARGET="+target)
		mklink.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /d /c mklink /J "%AGON_LINK%" "%AGON_TARGET%"`}
		return mklink.Run()
	}
	if os.Link(target, path) == nil {
		return nil
	}
	data, err := os.ReadFile(target)
	if err != nil {
		return nil // as above
	}
	return os.WriteFile(path, data, info.Mode().Perm())
}
