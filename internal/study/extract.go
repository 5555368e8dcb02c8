package study

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/outfile"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/store"
)

// A KeptFile is a file that a job kept.
type KeptFile struct {
	Point int64
	// Sweep and Labels say whose it is, as JSON objects.
	Sweep, Labels string
	Position      int
	store.Kept
}

// Kept calls f for each kept file, by point, lane and repeat. f may call [Results.Blob].
func (r *Results) Kept(ctx context.Context, f func(KeptFile) error) error {
	return r.db.Points(ctx, func(p store.Point) error {
		for position, l := range p.Lanes {
			files, err := r.db.Kept(ctx, l.ID, p.Repeats)
			for _, k := range files {
				if err == nil {
					err = f(KeptFile{p.ID, p.Sweep, l.Labels, position, k})
				}
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// Blob returns a kept file's content.
func (r *Results) Blob(ctx context.Context, hash string) ([]byte, error) { return r.db.Blob(ctx, hash) }

// A placement says what a path in the experiment file leads to. It is stored.
type placement struct {
	Name   string `json:"name"`
	Folder bool   `json:"folder"`
}

func (s *Study) placements() map[string]placement {
	placed := map[string]placement{}
	for spec, in := range s.Inputs {
		if !in.Command {
			placed[spec] = placement{in.Name, in.Folder}
		}
	}
	return placed
}

// Extract writes the experiment file, its inputs and the files that jobs kept into a folder, and counts them.
func (r *Results) Extract(ctx context.Context, folder string) (files int, err error) {
	pathOf := func(names []string) string {
		path := folder
		for _, name := range names {
			path = filepath.Join(path, fileName(name))
		}
		return path
	}
	write := func(data []byte, names ...string) error {
		path := pathOf(names)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return input.FileError(path, "write", err)
		}
		f, err := outfile.Create(path)
		if err != nil {
			return err
		}
		defer f.Discard()
		f.Write(data)
		files++
		return f.Commit()
	}
	copyBlob := func(hash string, executable bool, names ...string) error {
		data, err := r.db.Blob(ctx, hash)
		if err == nil {
			err = write(data, names...)
		}
		if err == nil && executable {
			err = os.Chmod(pathOf(names), 0o755)
		}
		return err
	}
	var placed map[string]placement
	if err := json.Unmarshal([]byte(r.Inputs), &placed); err != nil {
		return 0, r.db.Damaged(err)
	}
	if err := write([]byte(r.Source), "experiment", r.File); err != nil {
		return 0, err
	}
	inputs, err := r.db.Inputs(ctx)
	for _, in := range inputs {
		// The experiment's own go where its file looks for them.
		path := "inputs/" + in.Name + "/" + in.Path
		for _, spec := range slices.Sorted(maps.Keys(placed)) {
			if p, local := placed[spec], filepath.ToSlash(filepath.Clean(spec)); p.Name == in.Name && filepath.IsLocal(spec) {
				if path = "experiment/" + local; p.Folder {
					path += "/" + in.Path
				}
			}
		}
		if err == nil {
			err = copyBlob(in.Hash, in.Executable, strings.Split(path, "/")...)
		}
	}
	if err != nil {
		return files, err
	}
	err = r.Kept(ctx, func(k KeptFile) error {
		var names []string
		// The numbers keep apart names that look alike once they are fit for a file system.
		for i, object := range []string{k.Sweep, k.Labels} {
			if cells := report.Flatten([]byte(object)); len(cells) > 0 {
				name := fmt.Sprint([]int64{k.Point, int64(k.Position)}[i])
				for _, cell := range cells {
					name += "_" + cell.Name + "=" + cell.Text
				}
				names = append(names, name)
			}
		}
		return copyBlob(k.Hash, false, append(names, fmt.Sprintf("%d-%s", k.Repeat, k.Name))...)
	})
	return files, err
}

// fileName returns text as one name that any system takes.
func fileName(text string) string {
	const longest = 200
	text = strings.Map(func(c rune) rune {
		if unicode.IsControl(c) || strings.ContainsRune(`/\:*?"<>|`, c) {
			return '_'
		}
		return c
	}, text)
	if text = strings.TrimRight(strings.ToValidUTF8(text[:min(len(text), longest)], ""), ". "); !filepath.IsLocal(text) {
		return "_" + text
	}
	return text
}
