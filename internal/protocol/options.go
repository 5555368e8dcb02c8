package protocol

import (
	"fmt"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/setting"
)

// DefaultMemory is an agent's limit in bytes unless a run sets another.
const DefaultMemory = 256 << 20

const (
	// leastBank covers a JVM's first move and a hiccup of the scheduler.
	leastBank = 250 * time.Millisecond
	// longestLimit keeps sums of limits from overflowing.
	longestLimit = 1000 * time.Hour
	unset        = -1
)

// Options are the limits on agents that are other processes. A limit of 0 is none.
type Options struct {
	StartTimeout, MoveTimeout time.Duration
	// TimeBank is what a seat may overrun MoveTimeout by, in all, in one game.
	TimeBank time.Duration
	// GameTimeout is for all of a seat's moves in one game.
	GameTimeout time.Duration
	// Memory is each process's limit and Budget that of all together, in bytes.
	Memory, Budget int64
	Sandbox        bool
	// Fresh starts new processes for every game.
	Fresh bool
	// Share lets an entrant's seats in one game share a process.
	Share bool
}

// DefaultOptions returns the limits that apply unless set.
func DefaultOptions() Options {
	return Options{StartTimeout: 30 * time.Second, MoveTimeout: time.Second, TimeBank: unset, Memory: DefaultMemory, Budget: unset}
}

// Settings returns settings that are bound to the options.
func (o *Options) Settings() []*setting.Setting {
	return []*setting.Setting{
		setting.Time(&o.MoveTimeout, "move-timeout", 0, longestLimit, "an outside agent's time for a move; 0 for no limit, as for a debugger").AsMinor(),
		setting.Time(&o.TimeBank, "time-bank", 0, longestLimit, "what it may overrun that by, in all, in a game (default: as much again, and at least 250ms)").AsMinor(),
		setting.Time(&o.GameTimeout, "game-timeout", 0, longestLimit, "its time for all the moves of a game (default: no limit)").AsMinor(),
		setting.Time(&o.StartTimeout, "start-timeout", 0, longestLimit, "its time to start; 0 for no limit").AsMinor(),
		setting.New(&o.Memory, "agent-memory", "SIZE", "the memory of each of its processes; 0 for no limit", parseSize, ShowSize).AsMinor(),
		setting.New(&o.Budget, "memory-budget", "SIZE", "the memory of all agents' processes together; 0 for no limit (default: half of the machine's)", parseSize, ShowSize).AsMinor(),
		setting.Bool(&o.Sandbox, "sandbox", "confine outside agents and their compilers (Linux)").AsMinor(),
	}
}

// FreshSetting returns the setting of Fresh, for experiments of many games.
func (o *Options) FreshSetting() *setting.Setting {
	return setting.Bool(&o.Fresh, "fresh", "start an outside agent anew for every game, not for every batch").AsMinor()
}

// ShareSetting returns the setting of Share, for games with teammates.
func (o *Options) ShareSetting() *setting.Setting {
	return setting.Bool(&o.Share, "share-process", "run all of an outside player's seats in one process, where they could share variables").AsMinor()
}

// Bank returns the time bank, which has a default that depends on MoveTimeout.
func (o *Options) Bank() time.Duration {
	if o.TimeBank == unset {
		return max(o.MoveTimeout, leastBank)
	}
	return o.TimeBank
}

// DefaultBudget returns the memory for agents unless set: half of the machine's, or of the cgroup's if that is less.
func DefaultBudget() int64 {
	memory, err := memlimit.FromSystem()
	if err != nil {
		return 4 << 30
	}
	if limit, err := memlimit.FromCgroup(); err == nil {
		memory = min(memory, limit)
	}
	return max(int64(memory)/2>>20<<20, 2*DefaultMemory)
}

// parseSize rounds down to whole MiB.
func parseSize(text string) (int64, error) {
	if bytes, ok := setting.Bytes(text); ok && (bytes == 0 || bytes >= 1<<20) {
		return bytes >> 20 << 20, nil
	}
	return 0, input.Errorf("%s is not a size of 1M or more; write one with its unit, such as 512M or 1.5G", input.Quote(text))
}

// ShowSize writes a size of whole MiB as the settings take it.
func ShowSize(bytes int64) string {
	switch {
	case bytes == unset:
		return ""
	case bytes == 0:
		return "0"
	case bytes%(1<<30) == 0:
		return fmt.Sprint(bytes>>30, "G")
	}
	return fmt.Sprint(bytes>>20, "M")
}
