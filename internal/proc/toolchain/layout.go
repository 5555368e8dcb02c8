package toolchain

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Every process pays for its copy, so what is past these limits is linked instead.
// They are lower for the folder around a single file or a command, which may be anything.
const (
	ownEntries    = maxFiles
	ownBytes      = 64 << 20
	nearbyEntries = 200
	nearbyBytes   = 8 << 20
	// aboveEntries is for each folder on the way up, unless the agent's code seems to look there.
	aboveEntries = 100
)

// A layout says what a [Workdir] holds. All its paths are the originals', and absolute.
type layout struct {
	// entry is the file that the command runs, or "". Roots are the folders that are copied.
	entry string
	roots []string

	folders []string
	copies  map[string]fs.FileInfo
	// links has the target of each, and above lists the links that are outside the roots.
	links map[string]string
	above []string
}

func newLayout(s *Source, cache string) (*layout, error) {
	l := &layout{entry: s.entryPath(), roots: []string{s.dir}, copies: map[string]fs.FileInfo{}, links: map[string]string{}}
	if home := filepath.Dir(l.entry); l.entry != "" && within(s.dir, home) {
		l.roots[0] = home
	} else if l.entry != "" && !within(home, s.dir) {
		l.roots = append(l.roots, home)
	}
	entries, bytes := nearbyEntries, int64(nearbyBytes)
	if s.isFolder {
		entries, bytes = ownEntries, ownBytes
	}
	// The folders on the way to the working one and to the entry are copied whatever they hold.
	needed := func(folder string) bool { return within(s.dir, folder) || within(l.entry, folder) }
	var files []string
	for queue := slices.Clone(l.roots); len(queue) > 0; queue = queue[1:] {
		folder := queue[0]
		list, err := os.ReadDir(folder)
		if err != nil && !errors.Is(err, fs.ErrPermission) && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if !needed(folder) {
			if err != nil || len(list) > entries || folder == cache || s.isForeign(folder, list) {
				l.links[folder] = folder
				continue
			}
			entries -= len(list)
		}
		l.folders = append(l.folders, folder)
		for _, e := range list {
			switch path := filepath.Join(folder, e.Name()); {
			case e.IsDir(), path != l.entry && needed(path):
				queue = append(queue, path)
			case path == l.entry, e.Type().IsRegular() && !isDatabase(e.Name(), list):
				files = append(files, path)
			default:
				l.links[path] = l.target(path)
			}
		}
	}
	l.chooseCopies(files, bytes)
	l.linkAbove(l.mayLookAbove(s.words))
	return l, nil
}

// entryPath returns the agent's own program or script, which may find its folder by its own path.
func (s *Source) entryPath() string {
	if !s.IsCommand() {
		if s.entry == "" {
			return ""
		}
		return filepath.Join(s.dir, s.entry)
	}
	// An interpreter is named without a path, or is a link, or is in a folder such as /usr/bin.
	program := inFolder(s.dir, s.words[0])
	info, err := os.Lstat(program)
	isFile := err == nil && info.Mode().IsRegular() && strings.ContainsAny(s.words[0], `/\`)
	if isFile && filepath.Base(filepath.Dir(program)) != "bin" && !onPath(program) && !isPython(program) {
		return program
	}
	if i := slices.IndexFunc(s.words[1:], isRegularFile); i >= 0 {
		return inFolder(s.dir, s.words[1+i])
	}
	return ""
}

// within reports whether a path is a folder or is below it.
func within(path, folder string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// isForeign reports whether a folder is a tool's or the system's, such as .git, ~/.ssh or /proc, and so is not to be copied.
func (s *Source) isForeign(folder string, list []fs.DirEntry) bool {
	name, parent := filepath.Base(folder), filepath.Dir(folder)
	if !s.isFolder && (strings.HasPrefix(name, ".") || parent == filepath.Dir(parent)) {
		return true
	}
	return slices.Contains([]string{".git", "__pycache__", "node_modules"}, name) || holds(list, "pyvenv.cfg")
}

// isDatabase reports whether a file may be one of a database that agon has open.
// To read and close it would drop the locks that SQLite holds on it.
func isDatabase(name string, list []fs.DirEntry) bool {
	for _, suffix := range []string{"-wal", "-shm", "-journal", ".lock"} {
		if stem, has := strings.CutSuffix(name, suffix); has && holds(list, stem) || holds(list, name+suffix) {
			return true
		}
	}
	return false
}

func holds(sorted []fs.DirEntry, name string) bool {
	_, found := slices.BinarySearchFunc(sorted, name, func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
	return found
}

// target returns where the link in a path's place leads. A link within the agent's folder stays within the copy.
func (l *layout) target(path string) string {
	target, err := os.Readlink(path)
	if err == nil && !filepath.IsAbs(target) && within(filepath.Join(filepath.Dir(path), target), l.roots[0]) {
		return target
	}
	return path
}

// chooseCopies takes the entry, and then the smallest files while there is room.
func (l *layout) chooseCopies(files []string, room int64) {
	for _, path := range files {
		if info, err := os.Stat(path); err == nil {
			l.copies[path] = info
		}
	}
	files = slices.DeleteFunc(files, func(path string) bool {
		return l.copies[path] == nil || path == l.entry && l.copies[path].Size() <= room
	})
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(l.copies[a].Size(), l.copies[b].Size()) })
	for _, path := range files {
		room -= l.copies[path].Size()
		if room < 0 {
			delete(l.copies, path)
			l.links[path] = path
		}
	}
}

// mayLookAbove reports whether the command or the copied code names a parent folder in one of the usual ways.
func (l *layout) mayLookAbove(command []string) bool {
	parent := regexp.MustCompile(`\.\.[/\\"']|(?i:\.(get)?parent|pardir|dirname)|\.Dir\(`)
	if slices.ContainsFunc(command, parent.MatchString) {
		return true
	}
	for path := range l.copies {
		isKit := filepath.Base(filepath.Dir(path)) == "agon" // a starter project's copy
		if path != l.entry && (isKit || LanguageOf(path) == other) {
			continue
		}
		text, _ := os.ReadFile(path) // what cannot be read cannot be run either
		if parent.Match(text) {
			return true
		}
	}
	return false
}

// linkAbove lists what lies beside the roots and beside the folders that hold them.
func (l *layout) linkAbove(crowdedToo bool) {
	for _, root := range l.roots {
		for folder := root; folder != filepath.Dir(folder); {
			folder = filepath.Dir(folder)
			list, _ := os.ReadDir(folder)
			if len(list) > aboveEntries && !crowdedToo {
				continue
			}
			for _, e := range list {
				l.above = append(l.above, filepath.Join(folder, e.Name()))
			}
		}
	}
	l.above = slices.DeleteFunc(l.above, func(path string) bool {
		return slices.ContainsFunc(l.roots, func(root string) bool { return within(root, path) })
	})
}
