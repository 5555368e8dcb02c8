package sweep

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/agon/agon/internal/fsutil"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/sweep/store"
)

// Merge copies shards into a database of the whole experiment, which it makes if
// need be. Unless partial is set, every shard must be there and be finished.
func Merge(ctx context.Context, out string, shards []string, partial bool, note func(string)) error {
	if r, err := OpenResults(ctx, out); err == nil {
		r.Close()
		if r.Shards > 0 {
			return input.Place{Source: out}.Errorf("this is itself a shard; name the new database first, as in agon merge all.db SHARD.db...")
		}
	}
	first, err := checkShards(ctx, out, shards, partial, note)
	if err != nil {
		return err
	}
	db, err := store.Open(ctx, out, store.Options{Networked: true, Note: note})
	if err != nil {
		return err
	}
	defer db.Close()
	switch before, err := db.Experiment(ctx); {
	case err != nil:
		return err
	case before == nil:
	case before.Shards > 0 || before.Family != first.Family || before.Command != first.Command || before.Seed != first.Seed:
		return input.Place{Source: out}.Errorf("this database holds another experiment; name a new one")
	case before.Digest != first.Digest:
		note("warning: " + input.Line(out) + " held another version of the experiment. Its jobs that no longer belong are set aside.")
	}
	for _, path := range shards {
		if err := ctx.Err(); err != nil {
			return err
		}
		if !fsutil.Same(path, out) {
			if err := db.MergeShard(path); err != nil {
				return err
			}
		}
	}
	return errors.Join(db.UpdateTidyView(), db.Close())
}

// checkShards returns the first of them, if they belong together.
func checkShards(ctx context.Context, out string, paths []string, partial bool, note func(string)) (*Results, error) {
	var first *Results
	var unfinished []string
	holders := map[int]string{}
	for _, path := range paths {
		r, err := OpenResults(ctx, path)
		if err != nil {
			return nil, err
		}
		r.Close()
		if r.Shards == 0 && fsutil.Same(path, out) { // as when *.db takes in an earlier merge
			continue
		}
		if first == nil {
			first = r
		}
		switch place := (input.Place{Source: path}); {
		case r.Shards == 0:
			return nil, place.Errorf("this database is no shard; name only those that agon run --shard wrote")
		case r.Shards != first.Shards:
			return nil, place.Errorf("this is one of %d shards, and %s is one of %d; merge the shards of one division", r.Shards, first.db.Path, first.Shards)
		case r.Seed != first.Seed:
			return nil, place.Errorf("this shard has the seed %s, and %s has %s; they are of different experiments", r.Seed, first.db.Path, first.Seed)
		case r.Digest != first.Digest:
			return nil, place.Errorf("this shard's settings, repeats, agents' files or built-ins differ from those of %s; run both again with the same experiment file and the same agon", first.db.Path)
		case holders[r.Shard] != "":
			return nil, place.Errorf("this is shard %v, and so is %s; name each shard once", r.shard(), holders[r.Shard])
		}
		holders[r.Shard] = path
		if r.Done < r.Jobs {
			unfinished = append(unfinished, fmt.Sprintf("%d (%d of %d jobs)", r.Shard, r.Done, r.Jobs))
		}
	}
	if first == nil {
		return nil, input.Errorf("no shard is named; the form is: agon merge OUT.db SHARD.db...")
	}
	var missing []int
	for i := range first.Shards {
		if holders[i] == "" {
			missing = append(missing, i)
		}
	}
	var complaints []string
	if len(missing) > 0 {
		complaints = append(complaints, fmt.Sprintf("of %d shards, these are missing: %s", first.Shards, ranges(missing)))
	}
	if len(unfinished) > 0 {
		complaints = append(complaints, "these shards are unfinished: "+input.List(unfinished, "and"))
	}
	complaint := strings.Join(complaints, "; ")
	if complaint != "" && !partial {
		return nil, input.Errorf("%s. Run them, or merge what there is with --partial", complaint)
	} else if complaint != "" {
		note("warning: " + complaint)
	}
	return first, nil
}

// ranges writes rising numbers as Slurm's --array takes them, as in "1,4-7".
func ranges(numbers []int) string {
	var parts []string
	for i := 0; i < len(numbers); i++ {
		from := i
		for i+1 < len(numbers) && numbers[i+1] == numbers[i]+1 {
			i++
		}
		switch part := strconv.Itoa(numbers[from]); i - from {
		case 0:
			parts = append(parts, part)
		case 1:
			parts = append(parts, part, strconv.Itoa(numbers[i]))
		default:
			parts = append(parts, part+"-"+strconv.Itoa(numbers[i]))
		}
	}
	return strings.Join(parts, ",")
}
