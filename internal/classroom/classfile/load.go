package classfile

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/yamldoc"
	"github.com/agon/agon/internal/setting"
)

const (
	version         = 1
	maxFileSize     = 1 << 20
	maxCompetitions = 50
	maxUpload       = 64 << 20
)

// A loader holds what all of a file's competitions are read with.
type loader struct {
	catalog *catalog.Catalog
	folder  string
}

// Load reads and checks a class file. It runs and compiles nothing.
func Load(ctx context.Context, path string, c *catalog.Catalog) (*Class, error) {
	data, err := input.ReadFile(path, maxFileSize)
	if err != nil {
		return nil, err
	}
	root, err := yamldoc.Parse(path, data)
	if err != nil {
		return nil, err
	}
	// A later version is the cause of any key that is unknown.
	if err := root.Get("version").CheckVersion(version); err != nil {
		return nil, err
	}
	f, err := root.Fields("competitions", "version", "title", "leaderboard", "uploads")
	if err != nil {
		return nil, err
	}
	class := &Class{Title: "Class competition", Public: true, Uploads: Uploads{Size: 2 << 20, Files: 200, PerHour: 30}}
	if class.Folder, err = filepath.Abs(filepath.Dir(path)); err != nil {
		return nil, err
	}
	if err := cmp.Or(
		set(f, titleSetting(&class.Title)),
		readBlock(f["leaderboard"], setting.Bool(&class.Public, "public", ""), setting.Bool(&class.StudentNames, "student-names", "")),
		readBlock(f["uploads"],
			setting.New(&class.Uploads.Size, "size", "SIZE", "", parseUploadSize, func(n int64) string { return strconv.FormatInt(n, 10) }),
			setting.Int(&class.Uploads.Files, "files", 1, 10_000, ""),
			setting.Int(&class.Uploads.PerHour, "per-hour", 1, 100_000, "")),
	); err != nil {
		return nil, err
	}
	if class.Competitions, err = (loader{c, class.Folder}).competitions(ctx, root, f["competitions"]); err != nil {
		return nil, err
	}
	return class, nil
}

func (l loader) competitions(ctx context.Context, root, list yamldoc.Node) (all []*Competition, _ error) {
	items, err := list.List("a list of competitions, each of which starts with \"- name:\"")
	switch {
	case list.Exists() && err != nil:
		return nil, err
	case len(items) == 0:
		return nil, cmp.Or(list, root).Errorf("the class has no competitions; list them under competitions:, as agon class init does")
	case len(items) > maxCompetitions:
		return nil, items[maxCompetitions].Errorf("%d competitions are past the limit of %d", len(items), maxCompetitions)
	}
	lines := map[string]int{}
	for _, item := range items {
		c, err := l.competition(ctx, item)
		if err != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
		name := item.Get("name")
		if line, taken := lines[c.Name]; taken {
			return nil, name.Errorf("the competition on line %d is already named %s; give this one another name", line, c.Name)
		}
		all = append(all, c)
		lines[c.Name] = name.Place().Line
	}
	return all, nil
}

func titleSetting(v *string) *setting.Setting {
	return setting.New(v, "title", "TEXT", "", func(text string) (string, error) {
		return input.Line(text), input.CheckName(input.Line(text))
	}, strings.Clone)
}

func parseUploadSize(text string) (int64, error) {
	if bytes, ok := setting.Bytes(text); ok && bytes >= 1<<10 && bytes <= maxUpload {
		return bytes, nil
	}
	return 0, input.Errorf("%s is not a size from 1K to %dM; write one with its unit, such as 500K or 2M", input.Quote(text), maxUpload>>20)
}

// readBlock reads a map, if it is there, whose keys are the settings' names.
func readBlock(n yamldoc.Node, settings ...*setting.Setting) error {
	if !n.Exists() {
		return nil
	}
	f, err := n.Fields(namesOf(settings)...)
	if err != nil {
		return err
	}
	return set(f, settings...)
}

func namesOf(settings []*setting.Setting) (names []string) {
	for _, s := range settings {
		names = append(names, s.Name)
	}
	return names
}

// set gives settings the values that the file has for them.
func set(f yamldoc.Fields, settings ...*setting.Setting) error {
	for _, s := range settings {
		n := f[s.Name]
		if !n.Exists() {
			continue
		}
		text, err := n.Text()
		if n.IsList() && strings.HasSuffix(s.Kind, "...") {
			var items []item
			items, err = itemsOf(n)
			for _, i := range items {
				text += "," + i.text
			}
			text = strings.TrimPrefix(text, ",")
		}
		if err != nil {
			return err
		}
		if err := s.Set(text); err != nil {
			return blame(n, err)
		}
	}
	return nil
}

// blame moves bad input that names a flag, or no place, to a place in the file.
func blame(n yamldoc.Node, err error) error {
	e, bad := errors.AsType[*input.Error](err)
	if !bad {
		return err
	}
	if key, isFlag := strings.CutPrefix(e.Place.Source, "--"); isFlag {
		return n.Errorf("%s: %s", key, e.Message)
	}
	return n.Errorf("%v", err)
}

// An item is one value of a list.
type item struct {
	yamldoc.Node
	text string
}

// itemsOf reads a list, which may be absent, or lack its brackets.
func itemsOf(n yamldoc.Node) (items []item, _ error) {
	nodes, err := n.List("")
	if err != nil {
		text, err := n.Text()
		if err != nil {
			return nil, n.Expected("a list, as in [a, b]")
		}
		for _, part := range setting.Split(text) {
			items = append(items, item{n, part})
		}
	}
	for _, node := range nodes {
		text, err := node.Text()
		if err != nil {
			return nil, err
		}
		// Brackets cut an agent's parameters at their commas.
		if last := len(items) - 1; last >= 0 && text != "" && len(setting.Rejoin([]string{items[last].text, text})) == 1 {
			items[last].text += "," + text
		} else if text != "" {
			items = append(items, item{node, text})
		}
	}
	return items, nil
}
