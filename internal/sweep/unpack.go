package sweep

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/sweep/store"
)

// Paths returns the inputs as this machine finds them.
func (s *Definition) Paths() (paths []string) {
	for _, in := range s.Inputs {
		paths = append(paths, in.location)
	}
	return paths
}

// Portable fails if some input cannot be sent to another machine.
func (s *Definition) Portable() error {
	for _, spec := range slices.Sorted(maps.Keys(s.Inputs)) {
		if s.Inputs[spec].Command {
			return input.Errorf("%s cannot be sent to workers; put the agent in a folder whose agon.yaml gives its entry: and interpreter:", input.Quote(spec))
		}
	}
	return nil
}

// Unpack writes the inputs of a study that came as JSON into an empty folder, and makes it use them there.
func (s *Definition) Unpack(ctx context.Context, folder string, fetch func(ctx context.Context, hash string) ([]byte, error)) error {
	if _, known := findCommand(s.Family, s.Command); !known {
		return fmt.Errorf("this agon has no command %s %s", input.Quote(s.Family), input.Quote(s.Command))
	}
	if err := s.Portable(); err != nil {
		return err
	}
	for i, spec := range slices.Sorted(maps.Keys(s.Inputs)) {
		in := s.Inputs[spec]
		root := filepath.Join(folder, fmt.Sprint(i))
		in.location = filepath.Join(root, in.Base)
		if in.Folder {
			root = in.location
		}
		if !filepath.IsLocal(in.Base) || slices.ContainsFunc(in.Files, func(f File) bool { return !filepath.IsLocal(filepath.FromSlash(f.Path)) }) {
			return fmt.Errorf("%s has a file whose name leads outside its folder", input.Quote(spec))
		}
		if err := os.MkdirAll(root, 0o777); err != nil {
			return err
		}
		for _, f := range in.Files {
			data, err := fetch(ctx, f.Hash)
			if err != nil {
				return err
			}
			if store.Hash(data) != f.Hash {
				return fmt.Errorf("%s of %s arrived damaged", input.Quote(f.Path), input.Quote(spec))
			}
			path, mode := filepath.Join(root, filepath.FromSlash(f.Path)), os.FileMode(0o666)
			if f.Executable {
				mode = 0o777
			}
			if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
				return err
			}
			if err := os.WriteFile(path, data, mode); err != nil {
				return err
			}
		}
	}
	return nil
}
