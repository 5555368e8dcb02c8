package sweep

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

	"github.com/agon/agon/internal/fsutil"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep/store"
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

func (s *Definition) placements() map[string]placement {
	placed := map[string]placement{}
	for spec, in := range s.Inputs {
		if !in.Command {
			placed[spec] = placement{in.Name, in.Folder}
		}
	}
	return placed
}

// An extracted is one file that [Results.Extract] writes.
type extracted struct {
	// names lead to it from the folder.
	names []string
	// hash is "" for the experiment file.
	hash string
	// input says that it is a file which people edit, and no job's result.
	input, executable bool
}

// CheckExtract fails if the guard refuses any file that [Results.Extract] would write.
func (r *Results) CheckExtract(ctx context.Context, folder string, guard *fsutil.Guard) error {
	files, err := r.toExtract(ctx)
	if err != nil {
		return err
	}
	for _, f := range files {
		if err := r.checkExtracted(ctx, f, folder, guard); err != nil {
			return err
		}
	}
	return nil
}

// Extract writes the experiment file, its inputs and the files that jobs kept into a
// folder, and counts them. For a user's folder, ask [Results.CheckExtract] first.
func (r *Results) Extract(ctx context.Context, folder string) (int, error) {
	files, err := r.toExtract(ctx)
	if err != nil {
		return 0, err
	}
	for _, f := range files {
		if err := r.writeExtracted(ctx, f, folder); err != nil {
			return 0, err
		}
	}
	return len(files), nil
}

func (f extracted) path(folder string) string {
	for _, name := range f.names {
		folder = filepath.Join(folder, fileName(name))
	}
	return folder
}

func (r *Results) content(ctx context.Context, f extracted) ([]byte, error) {
	if f.hash == "" {
		return []byte(r.Source), nil
	}
	return r.db.Blob(ctx, f.hash)
}

func (r *Results) checkExtracted(ctx context.Context, f extracted, folder string, guard *fsutil.Guard) error {
	path := f.path(folder)
	if !f.input {
		return guard.Check(path)
	}
	data, err := r.content(ctx, f)
	if err != nil || fsutil.HasExactly(path, data) {
		return err
	}
	return guard.CheckCopy(path, data)
}

func (r *Results) writeExtracted(ctx context.Context, f extracted, folder string) error {
	data, err := r.content(ctx, f)
	if err != nil {
		return err
	}
	path := f.path(folder)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return input.FileError(path, "write", err)
	}
	out, err := fsutil.Create(path)
	if err != nil {
		return err
	}
	if f.executable {
		out.SetMode(0o755)
	}
	out.Write(data) // Commit reports any failure
	return out.Commit()
}

func (r *Results) toExtract(ctx context.Context) ([]extracted, error) {
	var placed map[string]placement
	if err := json.Unmarshal([]byte(r.Inputs), &placed); err != nil {
		return nil, r.db.Damaged(err)
	}
	files := []extracted{{names: []string{"experiment", r.File}, input: true}}
	inputs, err := r.db.Inputs(ctx)
	if err != nil {
		return nil, err
	}
	for _, in := range inputs {
		// The experiment's own go where its file looks for them.
		path := "inputs/" + in.Name + "/" + in.Path
		for _, spec := range slices.Sorted(maps.Keys(placed)) {
			if p, local := placed[spec], filepath.ToSlash(filepath.Clean(spec)); p.Name == in.Name && filepath.IsLocal(spec) {
				path = "experiment/" + local
				if p.Folder {
					path += "/" + in.Path
				}
			}
		}
		files = append(files, extracted{names: strings.Split(path, "/"), hash: in.Hash, input: true, executable: in.Executable})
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
		files = append(files, extracted{names: append(names, fmt.Sprintf("%d-%s", k.Repeat, k.Name)), hash: k.Hash})
		return nil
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
