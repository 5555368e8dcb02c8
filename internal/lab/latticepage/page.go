// Package latticepage answers the lab's Lattice page.
package latticepage

import (
	"bytes"
	"compress/zlib"
	"context"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"image"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/agon/agon/game"
	spatialfamily "github.com/agon/agon/internal/family/spatial"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/jsonapi"
	"github.com/agon/agon/internal/lab"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/spatial"
)

// maxStampSide keeps whole lattices out of the menu of stamps.
const maxStampSide = 64

// Menus are the choices that the page offers beside its form.
type Menus struct {
	// Games are those that neighbours can play.
	Games  []string `json:"games"`
	Stamps []stamp  `json:"stamps"`
}

// A stamp is a small pattern, which a click puts on the lattice.
type stamp struct {
	Name string  `json:"name"`
	Rows [][]int `json:"rows"`
}

// MenusOf returns the menus for a library.
func MenusOf(library *lab.Library) Menus {
	c := &library.Catalog
	m := Menus{[]string{}, []stamp{}}
	for _, name := range c.Games.Names() {
		if g, err := c.Games.Get(name); err == nil && g.Symmetric() && g.NumActions(game.Row) > 1 {
			m.Games = append(m.Games, name)
		}
	}
	for _, name := range c.Patterns.Names() {
		p, err := c.Patterns.Get(name)
		if err != nil {
			continue
		}
		width, height := p.Size()
		if max(width, height) > maxStampSide {
			continue
		}
		rows := make([][]int, height)
		for i := range width * height {
			rows[i/width] = append(rows[i/width], int(p.At(i%width, i/width)))
		}
		m.Stamps = append(m.Stamps, stamp{name, rows})
	}
	return m
}

const (
	// The time for one frame's steps. A new run has longer, to catch up with the one that it replaces.
	frameTime   = 20 * time.Millisecond
	openingTime = 100 * time.Millisecond

	maxRounds      = 1000
	maxPatternFile = 4 << 20
	// startFile is what a command calls a start that came as cells.
	startFile = "start.rle"
)

// A request is one message from the page. docs/contributors/api-lattice.md has its keys, and those of an answer.
type request struct {
	// Open replaces the run, unless it is refused.
	Open    *newRun `json:"open"`
	Step    int64   `json:"step"`
	Payoffs *[4]int `json:"payoffs"`
	Explain *[2]int `json:"explain"`
	// Save is the extension of a file to send in place of the frame.
	Save string `json:"save"`
}

// A newRun says how a run starts.
type newRun struct {
	Settings lab.Values `json:"settings"`
	// Cells is a pattern file, in zlib and then base64url.
	Cells string `json:"cells"`
}

// An answer is the JSON that comes before a frame.
type answer struct {
	spatialfamily.LiveStatus
	Look    *spatialfamily.LiveLook   `json:"look,omitempty"`
	Command string                    `json:"command"`
	Payoffs []string                  `json:"payoffs,omitempty"`
	Choice  *spatialfamily.LiveChoice `json:"choice,omitempty"`
}

// A Session is the run that one open page shows.
type Session struct {
	library *lab.Library

	form     *lab.Form
	settings *spatialfamily.Lattice
	run      *spatialfamily.LiveLattice
	// body is the latest answer's frame or file.
	body []byte
}

// NewSession returns a session that has no run yet.
func NewSession(library *lab.Library) *Session { return &Session{library: library} }

// Reply answers a request. It appends to message the length of the answer's JSON, the JSON, and its frame or file.
func (s *Session) Reply(ctx context.Context, data, message []byte) []byte {
	head, err := lab.WithTimeLimit(ctx, func(ctx context.Context) (any, error) {
		var r request
		if err := jsonapi.Unmarshal(data, &r); err != nil {
			return nil, err
		}
		return s.answer(ctx, r)
	})
	if err != nil {
		head = map[string]*jsonapi.Problem{"error": jsonapi.ProblemOf(err)}
		s.body = nil
	}
	text, _ := json.Marshal(head) // it holds nothing that can fail
	message = binary.LittleEndian.AppendUint32(message, uint32(len(text)))
	message = append(message, text...)
	return append(message, s.body...)
}

func (s *Session) answer(ctx context.Context, r request) (a answer, err error) {
	within := frameTime
	if r.Open != nil {
		if err := s.open(ctx, r.Open); err != nil {
			return a, err
		}
		a.Look = new(s.run.Look())
		within = openingTime
	}
	if s.run == nil {
		return a, input.Errorf("there is no run yet; send open first")
	}
	if err := s.run.Seek(ctx, r.Step, within); err != nil {
		return a, err
	}
	a.LiveStatus = s.run.Status()
	s.settings.Steps = int(a.Step)
	a.Command = s.form.Command("agon spatial run")
	if w := r.Payoffs; w != nil {
		if a.Payoffs, err = s.run.Payoffs(image.Rectangle{image.Pt(w[0], w[1]), image.Pt(w[2], w[3])}); err != nil {
			return a, err
		}
	}
	if cell := r.Explain; cell != nil {
		if a.Choice, err = s.run.Explain(ctx, cell[0], cell[1]); err != nil {
			return a, err
		}
	}
	if r.Save == "" {
		s.body = s.run.AppendFrame(s.body[:0])
		return a, nil
	}
	var file bytes.Buffer
	err = s.run.Export(ctx, r.Save, &file)
	s.body = file.Bytes()
	return a, err
}

func (s *Session) open(ctx context.Context, o *newRun) error {
	form, settings := s.library.Form(), spatialfamily.NewLattice()
	if o.Settings == nil {
		o.Settings = lab.Values{}
	}
	if o.Cells != "" {
		start, err := unpack(o.Cells)
		if err != nil {
			return jsonapi.InField("init", err)
		}
		o.Settings["init"] = form.AddPattern(startFile, startFile, start)
	}
	// The page has no mean from which to leave steps out, so its command need not say so.
	all := slices.DeleteFunc(slices.Clone(settings.Settings()), func(s *setting.Setting) bool { return s.Name == "burn-in" })
	form.Limit("rounds", maxRounds)
	allowed := strings.Fields(`size b init p shares seed edges ties neighbors payoffs game c r self average
		update rule temperature selection mutation agents rounds noise palette`)
	if err := form.Set(all, o.Settings, allowed...); err != nil {
		if jsonapi.ProblemOf(err).Field == "size" { // whose own errors quote the command line's limit
			return setting.Errorf("size", "%s is not a size that the lab takes; write a side up to %d, or a width and height, as in 200x120",
				input.Quote(o.Settings["size"]), spatialfamily.MaxLiveSide)
		}
		return err
	}
	run, err := settings.Live(ctx, form.Runtime(), s.run)
	if err == nil {
		s.form, s.settings, s.run = form, settings, run
	}
	return err
}

func unpack(cells string) (*spatial.Lattice, error) {
	var data []byte
	file, err := zlib.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(cells)))
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(file, maxPatternFile+1))
	}
	switch {
	case err != nil:
		return nil, input.Errorf("the cells are damaged, as when an address is cut short; copy it again, or choose another start")
	case len(data) > maxPatternFile:
		return nil, jsonapi.TooMuch("", "the file is past the lab's limit of %d MiB; use agon spatial run --init", maxPatternFile>>20)
	}
	return spatialfamily.ParseLiveStart("the file", data)
}
