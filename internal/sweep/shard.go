package sweep

import (
	"encoding/binary"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
)

const maxShards = 100_000

// A Shard is one of Count parts of a sweep, from 0. The zero Shard is the whole.
type Shard struct{ Index, Count int }

// ParseShard reads "I/N".
func ParseShard(text string) (s Shard, err error) {
	index, count, both := strings.Cut(text, "/")
	if !both {
		return s, input.Errorf("%s is not a shard; write I/N, as in 0/4 for the first of four", input.Quote(text))
	}
	if s.Count, err = num.ParseInt(count, 1, maxShards); err != nil {
		return s, err
	}
	if s.Index, err = num.ParseInt(index, 0, s.Count-1); err != nil {
		return s, input.Errorf("%v; shards count from 0, so the last of %d is %d/%d", err, s.Count, s.Count-1, s.Count)
	}
	return s, nil
}

func (s Shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// Database returns the name of the database beside an experiment file.
func (s Shard) Database(file string) string {
	stem := strings.TrimSuffix(file, filepath.Ext(file))
	if s.Count == 0 {
		return stem + ".db"
	}
	return fmt.Sprintf("%s.shard-%d-of-%d.db", stem, s.Index, s.Count)
}

// An assignment says which shard has each of a lane's jobs. Blocks of repeats go round
// the shards, from one that the lane's key picks. So a job's shard depends on
// neither the number of repeats nor the other lanes.
type assignment struct {
	first uint32
	block uint8
}

// assignmentOf reads a lane's key, whose last byte is its block.
func assignmentOf(key []byte) assignment {
	if len(key) < 5 {
		return assignment{block: 1}
	}
	return assignment{binary.BigEndian.Uint32(key), max(1, key[len(key)-1])}
}

// next returns the shard's first job from a repeat on.
func (s Shard) next(d assignment, repeat int64) int64 {
	if s.Count <= 1 {
		return repeat
	}
	count, block := int64(s.Count), repeat/int64(d.block)
	wait := (int64(s.Index) - (int64(d.first)+block)%count + count) % count
	return max(repeat, (block+wait)*int64(d.block))
}

// jobs counts the shard's jobs among a lane's first repeats.
func (s Shard) jobs(d assignment, repeats int64) int64 {
	if s.Count <= 1 {
		return repeats
	}
	block, after := int64(d.block), max(0, repeats-s.next(d, 0))
	round := block * int64(s.Count)
	return after/round*block + min(block, after%round)
}
