package sandbox

import "golang.org/x/sys/unix"

const architecture = unix.AUDIT_ARCH_AARCH64

func oldMetadataCalls() []uint32 { return nil }

func openCalls() map[uint32]uint32 { return map[uint32]uint32{unix.SYS_OPENAT: 2} }
