package toolchain

import (
	"os"
	"slices"
	"strings"

	"github.com/agon/agon/internal/proc/sandbox"
)

// isRuntimeSetting reports whether a variable changes how Go, Java or Python builds or runs a
// program. The user set it for other work, and here it could become an agent's fault.
// Those that say where the user's packages are stay.
func isRuntimeSetting(name string) bool {
	name = strings.ToUpper(name)
	switch name {
	case "PYTHONPATH", "PYTHONUSERBASE", "PYTHONNOUSERSITE", "PYTHONUTF8":
		return false
	case "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "JDK_JAVAC_OPTIONS", "_JAVA_OPTIONS", "_JAVA_LAUNCHER_DEBUG", "IBM_JAVA_OPTIONS", "OPENJ9_JAVA_OPTIONS",
		"GOGC", "GOMEMLIMIT", "GODEBUG", "GOTRACEBACK":
		return true
	}
	return strings.HasPrefix(name, "PYTHON")
}

// plainEnvironment returns ours without the settings of runtimes.
func plainEnvironment() []string {
	return slices.DeleteFunc(sandbox.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return isRuntimeSetting(name)
	})
}

// goEnvironment returns the changes after which the go command has only its own defaults and ours.
// To empty a variable would not do, since go then reads it from the user's env file.
func goEnvironment(more ...string) (changes []string) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(strings.ToUpper(name), "GO") {
			changes = append(changes, name)
		}
	}
	return slices.Concat(changes, []string{"GOENV=off", "CGO_ENABLED=0", "GOTOOLCHAIN=local", "GOPROXY=off", "GOSUMDB=off"}, more)
}

func agentEnvironment() []string {
	return []string{
		"AGON_PROTOCOL=1",
		"PYTHONUNBUFFERED=1", "PYTHONDONTWRITEBYTECODE=1", "PYTHONHASHSEED=0", "PYTHONIOENCODING=utf-8",
		// Libraries that start a thread for each CPU would take time from other games, and memory for each.
		"OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "MKL_NUM_THREADS=1", "GOMAXPROCS=1",
	}
}

// environment returns ours with some changes, of which a bare name removes it. It holds none of our secrets.
func (b *Builder) environment(changes ...string) []string {
	env := plainEnvironment()
	if b.Level != sandbox.None {
		env = []string{"PATH=/usr/local/bin:/usr/bin:/bin", "LANG=C.UTF-8"}
	}
	for _, change := range changes {
		name, _, sets := strings.Cut(change, "=")
		env = slices.DeleteFunc(env, func(e string) bool { return strings.HasPrefix(e, name+"=") })
		if sets {
			env = append(env, change)
		}
	}
	return env
}
