// Package checkpoint saves the progress of lattice runs: of one job as bytes, and of all of a run's repeats in a [File].
//
// A checkpoint is a heading line with its version, a gob, and the CRC-32 of both.
// A gob is matched by field name, so a stored field must never be renamed.
package checkpoint

import (
	"bytes"
	"context"
	"crypto/sha256"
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
	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/fsutil"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/setting"
)

const (
	formatVersion = 1
	runHeading    = "agon checkpoint"
	jobHeading    = "agon job checkpoint"
)

func encode(w io.Writer, heading string, content any) error {
	sum := crc32.NewIEEE()
	both := io.MultiWriter(w, sum)
	if _, err := fmt.Fprintln(both, heading, formatVersion); err != nil {
		return err
	}
	if err := gob.NewEncoder(both).Encode(content); err != nil {
		return err
	}
	_, err := w.Write(sum.Sum(nil))
	return err
}

// checkHeading needs only the first few bytes of a checkpoint.
func checkHeading(data []byte, heading string) error {
	line, _, _ := bytes.Cut(data[:min(len(data), 64)], []byte("\n"))
	number, matches := strings.CutPrefix(string(line), heading+" ")
	switch version, err := strconv.Atoi(strings.TrimSpace(number)); {
	case !matches || err != nil:
		return input.Errorf("this is not a checkpoint, and is left as it is; name another file")
	case version > formatVersion:
		return input.Errorf("this checkpoint is of version %d, and this agon reads up to %d; use a newer agon", version, formatVersion)
	}
	return nil
}

func decode(data []byte, heading string, content any) error {
	if err := checkHeading(data, heading); err != nil {
		return err
	}
	end := len(data) - crc32.Size
	_, body, _ := bytes.Cut(data[:end], []byte("\n"))
	if crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) || gob.NewDecoder(bytes.NewReader(body)).Decode(content) != nil {
		return input.Errorf("this checkpoint is damaged; delete it to start afresh")
	}
	return nil
}

// EncodeJob returns the checkpoint of one job's state.
func EncodeJob(state any) ([]byte, error) {
	var data bytes.Buffer
	err := encode(&data, jobHeading, state)
	return data.Bytes(), err
}

// DecodeJob reads what [EncodeJob] wrote.
func DecodeJob(data []byte, state any) error { return decode(data, jobHeading, state) }

// A Run is what the file of --checkpoint holds.
type Run struct {
	// Settings are those that decide the result, and Inputs the digests of the files that they name.
	Settings, Inputs map[string]string
	Keep             []string
	// Samples holds the agents' pairings for each of the first repeats.
	Samples [][]repeatedfamily.Pairing
	// Pairings takes its place in the first release's files, whose repeats all shared one sample.
	Pairings []repeatedfamily.Pairing
	// Finished and Running are by repeat.
	Finished map[int64]FinishedJob
	Running  map[int64][]byte
}

// A FinishedJob is the record and the files of one repeat.
type FinishedJob struct {
	Record []byte
	Files  map[string][]byte
}

// A File keeps the progress of all of a run's repeats. It is safe for concurrent use.
type File struct {
	Path string
	// period counts the intervals that have passed.
	period atomic.Int64

	mu sync.Mutex
	// Saved may be used only while no job is running.
	Saved   Run
	written int64 // the period of the last write
}

// Open reads the file, if there is one yet.
func Open(path string) (*File, error) {
	c := &File{Path: path, Saved: Run{Finished: map[int64]FinishedJob{}, Running: map[int64][]byte{}}}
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
	if _, err = io.CopyN(&data, f, 64); checkHeading(data.Bytes(), runHeading) == nil && err == nil {
		_, err = data.ReadFrom(f)
	}
	if err != nil && err != io.EOF {
		return nil, input.FileError(path, "read", err)
	}
	if err := decode(data.Bytes(), runHeading, &c.Saved); err != nil {
		return nil, input.Place{Source: path}.Errorf("%v", err)
	}
	return c, nil
}

// Resumes reports whether the file holds any work. One that holds none may be taken over by any run.
func (c *File) Resumes() bool { return len(c.Saved.Running)+len(c.Saved.Finished) > 0 }

// Claim marks a new file as this run's, and refuses one that is another's. Those of the names that are files
// must not have changed. It returns the files that jobs must keep, which include all that earlier ones did.
func (c *File) Claim(settings map[string]string, names, keep []string) ([]string, error) {
	inputs := map[string]string{}
	for _, name := range names {
		if digest := digestOfFile(name); digest != "" {
			inputs[name] = digest
		}
	}
	if !c.Resumes() {
		c.Saved.Settings, c.Saved.Inputs, c.Saved.Keep = settings, inputs, keep
		c.Saved.Samples, c.Saved.Pairings = nil, nil
		return keep, c.Write()
	}
	const remedy = "run the command that began it, or name another file to start afresh"
	show := func(name, value string) string {
		if value == "" {
			return "no --" + name
		}
		return "--" + name + " " + input.Line(value)
	}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if saved, known := c.Saved.Settings[name]; known && saved != settings[name] {
			return nil, setting.Errorf("checkpoint", "%s is of a run with %s, and this one has %s; %s", c.Path, show(name, saved), show(name, settings[name]), remedy)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(inputs)) {
		if c.Saved.Inputs[path] != inputs[path] {
			return nil, setting.Errorf("checkpoint", "%s has changed since %s was saved; put it back, or name another file to start afresh", path, c.Path)
		}
	}
	for _, name := range keep {
		if !slices.Contains(c.Saved.Keep, name) {
			return nil, setting.Errorf("checkpoint", "%s is of a run that wrote no %s file, and has not kept what that needs; %s", c.Path, filepath.Ext(name), remedy)
		}
	}
	return c.Saved.Keep, nil
}

// Tick makes checkpoints fall due, until the context ends.
func (c *File) Tick(ctx context.Context, interval time.Duration) {
	for parallel.Sleep(ctx, interval) == nil {
		c.period.Add(1)
	}
}

// Write saves the file. Call it only while no job is running.
func (c *File) Write() error {
	f, err := fsutil.Create(c.Path)
	if err != nil {
		return err
	}
	defer f.Discard()
	if err = encode(f, runHeading, c.Saved); err == nil {
		err = f.Commit()
	}
	c.written = c.period.Load()
	return err
}

// Finished returns the result of a repeat, if the file has it.
func (c *File) Finished(repeat int64) (job FinishedJob, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	job, ok = c.Saved.Finished[repeat]
	return job, ok
}

// Finish takes a repeat's result, and saves the file if that is due.
func (c *File) Finish(repeat int64, job FinishedJob) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.Saved.Finished[repeat] = job
	delete(c.Saved.Running, repeat)
	if c.written < c.period.Load() {
		return c.Write()
	}
	return nil
}

// ForJob returns the checkpoint store of a job that runs under this context.
func (c *File) ForJob(ctx context.Context) experiment.CheckpointStore {
	return &jobCheckpoints{file: c, ctx: ctx, period: c.period.Load()}
}

// A jobCheckpoints is one job's view of the file.
type jobCheckpoints struct {
	file   *File
	ctx    context.Context
	period int64 // of its last checkpoint
}

func (s *jobCheckpoints) Load(repeat int64) ([]byte, error) {
	s.file.mu.Lock()
	defer s.file.mu.Unlock()
	return s.file.Saved.Running[repeat], nil
}

func (s *jobCheckpoints) Due() bool { return s.period < s.file.period.Load() }

func (s *jobCheckpoints) Save(repeat int64, checkpoint []byte) (err error) {
	s.file.mu.Lock()
	defer s.file.mu.Unlock()
	// An interrupted run has little time, so it writes once, when every job has stopped.
	s.file.Saved.Running[repeat] = checkpoint
	if s.ctx.Err() == nil {
		err = s.file.Write()
	}
	s.period = s.file.period.Load()
	return err
}

// digestOfFile returns "" unless a name is that of a file.
func digestOfFile(name string) string {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(data))
}
