package spatial

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/fsutil"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/setting"

	repeatedfamily "github.com/agon/agon/internal/family/repeated"
)

// A checkpoint is a heading line with its kind and version, a gob, and the CRC-32 of both.
const (
	checkpointVersion = 1
	runCheckpoint     = "agon checkpoint"
	jobCheckpoint     = "agon job checkpoint"
)

func writeCheckpoint(w io.Writer, kind string, content any) error {
	sum := crc32.NewIEEE()
	both := io.MultiWriter(w, sum)
	if _, err := fmt.Fprintln(both, kind, checkpointVersion); err != nil {
		return err
	}
	if err := gob.NewEncoder(both).Encode(content); err != nil {
		return err
	}
	_, err := w.Write(sum.Sum(nil))
	return err
}

// checkHeading needs only the first few bytes of a checkpoint.
func checkHeading(data []byte, kind string) error {
	line, _, _ := bytes.Cut(data[:min(len(data), 64)], []byte("\n"))
	number, isKind := strings.CutPrefix(string(line), kind+" ")
	switch version, err := strconv.Atoi(strings.TrimSpace(number)); {
	case !isKind || err != nil:
		return input.Errorf("this is not a checkpoint, and is left as it is; name another file")
	case version > checkpointVersion:
		return input.Errorf("this checkpoint is of version %d, and this agon reads up to %d; use a newer agon", version, checkpointVersion)
	}
	return nil
}

func readCheckpoint(data []byte, kind string, content any) error {
	if err := checkHeading(data, kind); err != nil {
		return err
	}
	end := len(data) - crc32.Size
	_, body, _ := bytes.Cut(data[:end], []byte("\n"))
	if crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) || gob.NewDecoder(bytes.NewReader(body)).Decode(content) != nil {
		return input.Errorf("this checkpoint is damaged; delete it to start afresh")
	}
	return nil
}

// A savedRun is what the file of --checkpoint holds.
type savedRun struct {
	// Settings are those that decide the result, and Inputs the digests of the files that they name.
	Settings, Inputs map[string]string
	Keep             []string
	// Samples holds the agents' pairings for each of the first repeats.
	Samples [][]repeatedfamily.Pairing
	// Finished and Running are by repeat.
	Finished map[int64]finishedJob
	Running  map[int64][]byte
}

type finishedJob struct {
	Record []byte
	Files  map[string][]byte
}

// A checkpointFile keeps the progress of all of a run's repeats. It is safe for concurrent use.
type checkpointFile struct {
	path string
	// period counts the intervals that have passed.
	period atomic.Int64

	mu      sync.Mutex
	saved   savedRun
	written int64 // the period of the last write
}

// openCheckpoint reads the file, if there is one yet.
func openCheckpoint(path string) (*checkpointFile, error) {
	c := &checkpointFile{path: path, saved: savedRun{Finished: map[int64]finishedJob{}, Running: map[int64][]byte{}}}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && (info.Size() == 0 || !info.Mode().IsRegular()) {
		return c, nil // the first write says what is wrong with a folder
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, input.FileError(path, "read", err)
	}
	defer f.Close()
	var data bytes.Buffer
	if _, err = io.CopyN(&data, f, 64); checkHeading(data.Bytes(), runCheckpoint) == nil && err == nil {
		_, err = data.ReadFrom(f)
	}
	if err != nil && err != io.EOF {
		return nil, input.FileError(path, "read", err)
	}
	if err := readCheckpoint(data.Bytes(), runCheckpoint, &c.saved); err != nil {
		return nil, input.Place{Source: path}.Errorf("%v", err)
	}
	return c, nil
}

// resumes is false for the file of a run that never took a step, which any other may have.
func (c *checkpointFile) resumes() bool { return len(c.saved.Running)+len(c.saved.Finished) > 0 }

// claim marks a new file as this run's, and refuses one that is another's. It
// returns the files that jobs must keep, which include all that earlier ones did.
func (c *checkpointFile) claim(settings, inputs map[string]string, keep []string) ([]string, error) {
	if !c.resumes() {
		c.saved.Settings, c.saved.Inputs, c.saved.Keep, c.saved.Samples = settings, inputs, keep, nil
		return keep, c.write()
	}
	const remedy = "run the command that began it, or name another file to start afresh"
	show := func(name, value string) string {
		if value == "" {
			return "no --" + name
		}
		return "--" + name + " " + input.Line(value)
	}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if saved, known := c.saved.Settings[name]; known && saved != settings[name] {
			return nil, setting.Errorf("checkpoint", "%s is of a run with %s, and this one has %s; %s", c.path, show(name, saved), show(name, settings[name]), remedy)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(inputs)) {
		if c.saved.Inputs[path] != inputs[path] {
			return nil, setting.Errorf("checkpoint", "%s has changed since %s was saved; put it back, or name another file to start afresh", path, c.path)
		}
	}
	for _, name := range keep {
		if !slices.Contains(c.saved.Keep, name) {
			return nil, setting.Errorf("checkpoint", "%s is of a run that wrote no %s file, and has not kept what that needs; %s", c.path, filepath.Ext(name), remedy)
		}
	}
	return c.saved.Keep, nil
}

// tick makes checkpoints fall due, until the context ends.
func (c *checkpointFile) tick(ctx context.Context, interval time.Duration) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			c.period.Add(1)
		case <-ctx.Done():
			return
		}
	}
}

// write needs the lock, or no job to be running.
func (c *checkpointFile) write() error {
	f, err := fsutil.Create(c.path)
	if err != nil {
		return err
	}
	defer f.Discard()
	if err = writeCheckpoint(f, runCheckpoint, c.saved); err == nil {
		err = f.Commit()
	}
	c.written = c.period.Load()
	return err
}

func (c *checkpointFile) finished(repeat int64) (job finishedJob, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	job, ok = c.saved.Finished[repeat]
	return job, ok
}

func (c *checkpointFile) finish(repeat int64, job finishedJob) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.saved.Finished[repeat] = job
	delete(c.saved.Running, repeat)
	if c.written < c.period.Load() {
		return c.write()
	}
	return nil
}

// forJob returns one for a job that runs under this context.
func (c *checkpointFile) forJob(ctx context.Context) experiment.CheckpointStore {
	return &jobCheckpoints{c, ctx, c.period.Load()}
}

// A jobCheckpoints is one job's view of the file.
type jobCheckpoints struct {
	file   *checkpointFile
	ctx    context.Context
	period int64 // of its last checkpoint
}

func (s *jobCheckpoints) Load(repeat int64) ([]byte, error) {
	s.file.mu.Lock()
	defer s.file.mu.Unlock()
	return s.file.saved.Running[repeat], nil
}

func (s *jobCheckpoints) Due() bool { return s.period < s.file.period.Load() }

func (s *jobCheckpoints) Save(repeat int64, checkpoint []byte) (err error) {
	s.file.mu.Lock()
	defer s.file.mu.Unlock()
	// An interrupted run has little time, so it writes once, when every job has stopped.
	s.file.saved.Running[repeat] = checkpoint
	if s.ctx.Err() == nil {
		err = s.file.write()
	}
	s.period = s.file.period.Load()
	return err
}
