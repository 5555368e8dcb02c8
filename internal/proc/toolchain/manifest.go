package toolchain

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/yamldoc"
	"github.com/agon/agon/internal/protocol"
)

const (
	manifestName    = "agon.yaml"
	manifestVersion = 1
	maxEntry        = 4096
)

// A Manifest is what a folder may say about its agent.
type Manifest struct {
	protocol.Manifest

	// entry is a file below the folder, and class the agent's class.
	entry, class    string
	interpreter     []string
	interpreterText string // the interpreter, before it is split into words
	jars            []string
	entryAt         input.Place
	interpreterAt   input.Place
	jarsAt          input.Place
}

// readManifest reads the folder's manifest, if it has one.
func (s *Source) readManifest(folder string) error {
	entries, err := os.ReadDir(s.dir)
	if err != nil {
		return input.FileError(folder, "read", err)
	}
	i := slices.IndexFunc(entries, func(e os.DirEntry) bool { return protocol.IsManifest(e.Name()) })
	if i < 0 {
		return nil
	}
	data, err := s.readBytes(entries[i].Name())
	if err != nil {
		return err
	}
	if err := s.Manifest.parse(filepath.Join(folder, entries[i].Name()), data); err != nil {
		return err
	}
	return s.splitInterpreter(folder)
}

// parse looks at no other file.
func (m *Manifest) parse(path string, data []byte) error {
	m.Path = path
	root, err := yamldoc.Parse(path, data)
	if yamldoc.IsEmpty(err) {
		return nil
	} else if err != nil {
		return err
	}
	f, err := root.Fields("name", "version", "entry", "interpreter", "jars", "game", "role")
	if err != nil {
		return err
	}
	if err := f["version"].CheckVersion(manifestVersion); err != nil {
		return err
	}
	if f["name"].Exists() {
		if m.Name, err = f["name"].Name(); err != nil {
			return err
		}
	}
	for key, into := range map[string]*string{"game": &m.Game, "role": &m.Role, "entry": &m.entry, "interpreter": &m.interpreterText} {
		if *into, err = f[key].Text(); err != nil {
			return err
		}
	}
	if m.Role != "" {
		if m.Role, err = input.Choose("role", m.Role, []string{"row", "column"}); err != nil {
			return f["role"].Blame(err)
		}
	}
	m.entryAt, m.interpreterAt, m.jarsAt = f["entry"].Place(), f["interpreter"].Place(), f["jars"].Place()
	// It becomes an argument, and one that the system refuses would look like the host's failure.
	if len(m.entry) > maxEntry || strings.ContainsRune(m.entry, 0) {
		return m.entryAt.Errorf("%s is not the name of a file or class; correct it", input.Quote(m.entry))
	}
	if file, class, ok := strings.Cut(m.entry, ":"); ok && LanguageOf(file) == python {
		m.entry, m.class = file, strings.TrimSpace(class)
	}
	if m.entry != "" {
		if m.entry = localPath(m.entry); !filepath.IsLocal(m.entry) {
			return m.entryAt.Errorf("the entry %s is outside the folder; move it inside", input.Quote(m.entry))
		}
	}
	return m.parseJars(f["jars"])
}

func (m *Manifest) splitInterpreter(folder string) (err error) {
	if m.interpreterText == "" {
		return nil
	}
	// A path with spaces needs no more quotes than YAML's own.
	if _, err := os.Stat(inFolder(folder, m.interpreterText)); err == nil {
		m.interpreter = []string{m.interpreterText}
		return nil
	}
	if m.interpreter, err = splitWords(m.interpreterText); err != nil {
		return m.interpreterAt.Errorf("%v", err)
	}
	return nil
}

func (m *Manifest) parseJars(n yamldoc.Node) error {
	if !n.Exists() {
		return nil
	}
	items, err := n.List("")
	if err != nil { // One jar needs no list.
		items = []yamldoc.Node{n}
	}
	for _, item := range items {
		jar, err := item.Name()
		if err != nil {
			return err
		}
		m.jars = append(m.jars, localPath(jar))
	}
	return nil
}

// localPath reads a path that may have been written on another system.
func localPath(path string) string {
	return filepath.Clean(filepath.FromSlash(strings.ReplaceAll(path, `\`, "/")))
}

func inFolder(folder, path string) string {
	if path = localPath(path); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}
