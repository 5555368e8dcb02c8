package submission

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/proc/toolchain"
	"github.com/agon/agon/internal/protocol"
)

// An Agent is what a submission holds.
type Agent struct {
	// Name is the one that it gives itself, or else its main file's.
	Name, Language string
}

// A project is a submission whose language and entry are known. A machine's Entry is its file.
type project struct {
	toolchain.Outline
	// files are those below the folder that holds the agent, and paths their sorted keys.
	files map[string][]byte
	paths []string
}

// Inspect says what the submission is, or as bad input why the offer does not cover it. It runs nothing.
func (files Files) Inspect(offer classfile.Offer) (Agent, error) {
	if err := files.checkCompiled(offer); err != nil {
		return Agent{}, err
	}
	p, err := files.project(offer)
	if err != nil {
		return Agent{}, err
	}
	if !slices.Contains(offer.Languages, p.Language) {
		return Agent{}, input.Errorf("this is %s, but this competition takes only %s", cmp.Or(descriptions[p.Language], p.Language), wanted(offer))
	}
	mainFile := p.Entry
	switch p.Language {
	case classfile.Machine:
		var name string
		name, err = p.checkMachine(offer.States)
		p.Name = cmp.Or(p.Name, name)
	case classfile.Python:
		err = p.checkPython(offer.Python)
	case classfile.Java:
		mainFile, err = p.javaMainFile(), p.checkJars(offer)
	case classfile.Go:
		mainFile, err = p.checkGo()
	}
	if err != nil {
		return Agent{}, err
	}
	return Agent{Name: norm.NFC.String(cmp.Or(p.Name, input.Stem(mainFile), "agent")), Language: p.Language}, nil
}

// descriptions say what each language's agents are, in messages.
var descriptions = map[string]string{
	classfile.Machine: "a machine file (.yaml)",
	classfile.Python:  "Python (.py)",
	classfile.Java:    "Java (.java)",
	classfile.Go:      "Go (.go)",
}

func wanted(offer classfile.Offer) string {
	var kinds []string
	for _, language := range offer.Languages {
		kinds = append(kinds, descriptions[language])
	}
	return input.List(kinds, "or")
}

func extension(file string) string { return strings.ToLower(path.Ext(file)) }

func isSource(file string) bool { return toolchain.LanguageOf(file) != "" }

// isSetup reports whether a file says how the folder that holds it is built.
func isSetup(file string) bool { return protocol.IsManifest(file) || path.Base(file) == "go.mod" }

// project finds the agent among the files. The offer only words its errors.
func (files Files) project(offer classfile.Offer) (p project, err error) {
	p.files = map[string][]byte{}
	root := files.root()
	for _, f := range files {
		if below, ok := strings.CutPrefix(f.Path, root); ok {
			p.files[below] = f.Data
		}
	}
	p.paths = slices.Sorted(maps.Keys(p.files))
	for _, file := range p.paths {
		if top, _, nested := strings.Cut(strings.ToLower(file), "/"); nested && isSetup(top) || top == jarFolder {
			return p, input.Errorf("%s uses the name %s, which agon needs for itself; rename it", input.Quote(file), top)
		}
	}
	if !slices.ContainsFunc(p.paths, isSource) {
		return p, p.findMachine(offer)
	}
	if p.Outline, err = toolchain.OutlineOf(p.files); err != nil || p.Language != "" {
		return p, err
	}
	p.Language = classfile.Machine
	if !mayBeMachine(p.Entry) {
		return p, notAnAgent([]string{p.Entry}, offer)
	}
	return p, nil
}

// root returns the prefix of the folder that holds the project, which may have been handed in beside a report.
func (files Files) root() string {
	common, first, onlyGo := "", true, true
	for _, f := range files {
		if !isSource(f.Path) {
			continue
		}
		if first {
			common, _ = path.Split(f.Path)
		}
		for !strings.HasPrefix(f.Path, common) {
			common = parentDir(common)
		}
		first, onlyGo = false, onlyGo && toolchain.LanguageOf(f.Path) == classfile.Go
	}
	for dir := common; ; dir = parentDir(dir) {
		if slices.ContainsFunc(files, func(f File) bool { return isSetup(f.Path) && parentDir(f.Path) == dir }) {
			return dir
		}
		if dir == "" {
			break
		}
	}
	if onlyGo {
		return common
	}
	return ""
}

// parentDir returns the prefix of the folder that holds a file or folder, which is "" at the top.
func parentDir(p string) string {
	dir, _ := path.Split(strings.TrimSuffix(p, "/"))
	return dir
}

func notAnAgent(files []string, offer classfile.Offer) error {
	for _, file := range files {
		quoted := input.Quote(file)
		switch extension(file) {
		case ".zip", ".tar", ".gz", ".tgz", ".rar", ".7z":
			return input.Errorf("%s is an archive inside what you handed in, and those are not unpacked; hand in what it holds", quoted)
		case ".ipynb":
			return input.Errorf("%s is a notebook; export it as a .py file, and hand in that", quoted)
		case ".rtf", ".doc", ".docx", ".odt", ".pages", ".pdf":
			if len(files) == 1 {
				return input.Errorf("%s is a document; save the agent as plain text, and hand in %s", quoted, wanted(offer))
			}
		case ".txt":
			if name := file[:len(file)-len(".txt")]; isSource(name) {
				return input.Errorf("%s has gained the ending .txt; rename it to %s", quoted, input.Quote(path.Base(name)))
			}
		}
	}
	return input.Errorf("there is no agent in %s; hand in %s", quoteAll(files), wanted(offer))
}

func quoteAll(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = input.Quote(name)
	}
	return input.List(quoted, "and")
}

// text returns a source in UTF-8 with "\n" line ends, or "" if it is not text, which its compiler will say.
func (p project) text(file string) string {
	text, _ := input.Decode(file, p.files[file])
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
}

// Migrated returns stored files with [input.Migrate] applied to the files that agon
// reads as text. An agent's own data stays as it is.
func (files Files) Migrated() Files {
	files = slices.Clone(files)
	for i, f := range files {
		text := input.Migrate(f.Data)
		if isSource(f.Path) || isSetup(f.Path) || mayBeMachine(f.Path) && looksLikeMachine(text) {
			files[i].Data = text
		}
	}
	return files
}
