package e2e

import (
	"crypto/sha256"
	"database/sql"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/agon/agon"
	"github.com/agon/agon/catalog"
)

var update = flag.Bool("update", false, "rewrite the outputs in testdata/golden")

// TestGolden holds seeded results, lane keys and stored records to what they were.
//
// In each archive, a section named "agon ..." is that command's standard output, and one
// named "stored FILE" is the content of that database. Any other section is an input file.
// The commands run in this process, so that the test also runs under an emulator.
func TestGolden(t *testing.T) {
	paths, _ := filepath.Glob("testdata/golden/*.txtar")
	if len(paths) == 0 {
		t.Fatal("found no archives")
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			path, _ := filepath.Abs(path)
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			t.Chdir(t.TempDir())
			for i, section := range archive.Files {
				got := runSection(t, section)
				if got != string(section.Data) && !*update {
					t.Errorf("%s gives:\n%s\nand not:\n%s", section.Name, got, section.Data)
				}
				archive.Files[i].Data = []byte(got)
			}
			if *update {
				writeFile(t, path, txtar.Format(archive))
			}
		})
	}
}

func runSection(t *testing.T, section txtar.File) string {
	switch kind, rest, _ := strings.Cut(section.Name, " "); kind {
	case "agon":
		return outputOf(t, rest)
	case "stored":
		return describeDatabase(t, rest)
	}
	writeFile(t, section.Name, section.Data)
	return string(section.Data)
}

func writeFile(t *testing.T, path string, data []byte) {
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
}

func outputOf(t *testing.T, line string) string {
	var stdout, stderr strings.Builder
	if code := agon.Run(t.Context(), catalog.Builtin(), strings.Fields(line), &stdout, &stderr); code != 0 {
		t.Fatalf("agon %s exited with %d: %s", line, code, &stderr)
	}
	return stdout.String()
}

// describeDatabase lists the lanes in order, each with its key and a hash of what its jobs stored.
func describeDatabase(t *testing.T, path string) string {
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	rows, err := db.Query(`
		SELECT point.sweep || ' ' || lane.labels || ' key ' || lower(hex(lane.key)),
			point.facts ||
			(SELECT group_concat(record ORDER BY repeat) FROM job WHERE job.lane = lane.id) ||
			(SELECT coalesce(group_concat(name || hash ORDER BY repeat, name), '') FROM kept WHERE kept.lane = lane.id)
		FROM point_lane JOIN point ON point.id = point_lane.point JOIN lane ON lane.id = point_lane.lane
		ORDER BY point.id, position`)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	for rows.Next() {
		var lane, content string
		if err := rows.Scan(&lane, &content); err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(&text, "%s content %.6x\n", lane, sha256.Sum256([]byte(content)))
	}
	if err := rows.Err(); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// A checkpoint is a gob, in which a field that was renamed is silently zero.
// Each of these was saved by an earlier build, part of the way through its run.
func TestOldCheckpointsResume(t *testing.T) {
	for name, line := range map[string]string{
		"classic": "--size 40 --b 1.85 --steps 1000 --burn-in 100 --repeats 3 --measure clusters",
		"agents":  "--size 12 --game ipd --self --agents gradual,random,defector --rounds 20 --noise 0.05 --mutation 0.01 --steps 12000 --repeats 2",
		"graph":   "--graph scale-free:nodes=300 --self --game snowdrift --r 0.6 --update async --rule fermi --mutation 0.01 --steps 4000 --repeats 2",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			saved, err := os.ReadFile("testdata/checkpoints/" + name)
			if err != nil {
				t.Fatal(err)
			}
			path := filepath.Join(t.TempDir(), name)
			writeFile(t, path, saved)
			line = "spatial run --seed 1 --threads 1 --format json " + line
			resumed := outputOf(t, line+" --checkpoint "+path)
			if whole := outputOf(t, line); resumed != whole {
				t.Errorf("the resumed run gives:\n%s\nand a whole one:\n%s", resumed, whole)
			}
		})
	}
}
