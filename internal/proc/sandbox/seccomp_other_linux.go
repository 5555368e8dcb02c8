//go:build !amd64 && !arm64

package sandbox

import "errors"

func applySeccomp(spec) error { return errors.New("there is one only for amd64 and arm64") }
