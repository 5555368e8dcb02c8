//go:build !amd64

package kernel

// AVX2 returns nil: this is not an x86-64 CPU.
func AVX2() *Routines { return nil }

// AVX512 returns nil: this is not an x86-64 CPU.
func AVX512() *Routines { return nil }
