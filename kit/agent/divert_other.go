//go:build !linux && !darwin

package agent

import "os"

func divert(stream **os.File, to *os.File) *os.File { return swap(stream, to) }
