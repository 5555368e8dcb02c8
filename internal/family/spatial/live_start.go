package spatial

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/spatial"
)

// ParseLiveStart reads a pattern file that fits a live run.
func ParseLiveStart(source string, data []byte) (*spatial.Lattice, error) {
	tooLarge := input.Errorf("the pattern is past the lab's limit of %d cells a side; use agon spatial run --init", MaxLiveSide)
	text, err := input.Text(source, data)
	if err != nil {
		return nil, err
	}
	if longestRLESide(text) > MaxLiveSide {
		return nil, tooLarge
	}
	start, err := spatial.ParsePattern(source, data)
	if err != nil {
		return nil, err
	}
	if width, height := start.Size(); max(width, height) > MaxLiveSide {
		return nil, tooLarge
	}
	return start, nil
}

// longestRLESide sizes a pattern without building it, since a few bytes of RLE
// can stand for billions of cells. It returns 0 for the other forms, which cannot.
func longestRLESide(text string) (longest int) {
	header := regexp.MustCompile(`(?i)^x\s*=\s*(\d+)[\s,]*y\s*=\s*(\d+)(?:[^:#]*:\s*[PTKCS](\d+)[^,]*,?\s*(\d*))?`)
	var cells strings.Builder
	for line := range strings.Lines(text) {
		if m := header.FindStringSubmatch(strings.TrimSpace(line)); m != nil {
			for _, digits := range m[1:] {
				side, _ := strconv.Atoi(digits) // the largest int, if it is larger
				longest = max(longest, side)
			}
			continue
		}
		line, _, _ = strings.Cut(line, "#")
		line, _, _ = strings.Cut(line, "//")
		cells.WriteString(line)
	}
	runs, _, _ := strings.Cut(cells.String(), "!")
	if longest == 0 && !strings.ContainsAny(runs, "$bo") {
		return 0
	}
	x, y, count := 0, 0, 0
	for _, r := range runs {
		switch {
		case '0' <= r && r <= '9':
			count = min(10*count+int(r-'0'), MaxLiveSide+1)
		case r == '$':
			x, y, count = 0, y+max(count, 1), 0
		case r >= '.':
			x, count = x+max(count, 1), 0
			longest = max(longest, x, y+1)
		}
	}
	return longest
}
