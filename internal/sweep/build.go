package sweep

import (
	"github.com/agon/agon/internal/sweep/store"
	"github.com/agon/agon/internal/version"
)

// Version returns the version of agon in the running program.
func Version() string { return version.This().Version }

// ThisBuild identifies the running program, as [version.ID] does.
func ThisBuild() (store.Build, error) {
	id, _, err := version.ID()
	return store.Build{Version: Version(), ID: id}, err
}
