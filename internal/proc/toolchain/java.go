package toolchain

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agon/agon/internal/fsutil"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/kit"
)

// findJava returns the java of the first JDK that will do, in JAVA_HOME or on the PATH.
func (b *Builder) findJava(ctx context.Context) (Tool, error) {
	return once(b, "java", func() (Tool, error) {
		candidates := []string{"javac"}
		if home := os.Getenv("JAVA_HOME"); home != "" {
			candidates = []string{filepath.Join(home, "bin", "javac"), "javac"}
		}
		return toolSearch{
			probe: jdkOf, need: "a JDK of version 17 or later", absent: "javac is not on the PATH or in JAVA_HOME", site: "https://adoptium.net",
			install: map[string]string{"linux": "apt install default-jdk", "darwin": "brew install --cask temurin", "windows": "winget install Microsoft.OpenJDK.21"},
		}.first(ctx, candidates...)
	})
}

// jdkOf finds the JDK behind a launcher, which may be a link or a shim.
func jdkOf(ctx context.Context, launcher string) (Tool, bool) {
	path, _ := filepath.EvalSymlinks(launcher)
	home := filepath.Dir(filepath.Dir(path))
	// The release file spares starting a JVM.
	text, _ := os.ReadFile(filepath.Join(home, "release"))
	version := regexp.MustCompile(`(?m)^JAVA_VERSION="(.*)"`).FindSubmatch(text)
	if version == nil {
		java := filepath.Join(filepath.Dir(launcher), "java")
		text = []byte(toolOutput(ctx, plainEnvironment(), java, "-XshowSettings:properties", "-version"))
		version = regexp.MustCompile(`java\.version = (\S+)`).FindSubmatch(text)
		where := regexp.MustCompile(`java\.home = ([^\r\n]+)`).FindSubmatch(text)
		if version == nil || where == nil {
			return Tool{}, false
		}
		home = string(where[1])
	}
	java, err := lookPath(filepath.Join(home, "bin", "java"))
	return Tool{Path: java, Version: string(version[1]), roots: []string{home}}, err == nil && atLeast(string(version[1]), 17)
}

// jvmFlags make a JVM start quickly, keep to one CPU, and keep its own messages off standard output.
func jvmFlags() []string {
	return []string{
		"-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:ActiveProcessorCount=1", "-XX:-UsePerfData", "-XX:+DisplayVMOutputToStderr",
		"-Xlog:disable", "-Xlog:all=warning:stderr", "-Dfile.encoding=UTF-8", "-Dstderr.encoding=UTF-8", "-Dsun.stderr.encoding=UTF-8",
	}
}

// heapFlags leave the JVM room for itself within a limit.
func heapFlags(limit int64) []string {
	if limit == 0 {
		return nil
	}
	heap := max(limit/3, limit-128<<20) >> 20
	return []string{fmt.Sprintf("-Xms%dm", min(heap, 16)), fmt.Sprintf("-Xmx%dm", heap)}
}

func (b *Builder) java(ctx context.Context, s *Source) (c sandbox.Command, err error) {
	jdk, err := b.findJava(ctx)
	if err != nil {
		return c, err
	}
	launch := []string{jdk.Path}
	if s.interpreter != nil {
		if launch[0], _, err = b.interpreter(s); err != nil {
			return c, err
		}
		launch = append(launch, s.interpreter[1:]...)
		if s.interpreter[0] == "java" {
			launch[0] = jdk.Path
		}
	}
	kitClasses, err := b.javac(ctx, jdk, fileSet{}.add("", kit.Files("java")), nil, nil)
	if err != nil {
		return c, asHostError(err, "the Java kit")
	}
	jars, digests, err := b.findJars(s)
	if err != nil {
		return c, err
	}
	sources, err := s.collect(func(file string) bool {
		return LanguageOf(file) == java && filepath.Base(file) != "module-info.java" && !isKitCopy(file)
	})
	if err != nil {
		return c, err
	}
	if len(sources) == 0 {
		return c, s.place.Errorf("there is no Java source here but the kit's own")
	}
	entry := nameAfterClasses(sources, s.entry)
	classes, err := b.javac(ctx, jdk, sources, append([]string{kitClasses}, jars...), digests)
	if err != nil {
		return c, err
	}
	// The agent's folder comes last, for its resources.
	path := slices.Concat([]string{kitClasses, classes}, jars)
	c.Readable = slices.Concat(jdk.roots, path)
	if s.isFolder {
		path = append(path, filepath.Join("src", "main", "resources"), ".")
	}
	c.Args = slices.Concat(launch[:1], jvmFlags(), heapFlags(b.Memory), launch[1:], []string{"-cp", classPath(path), "agon.Launcher", classes})
	if s.class != "" {
		c.Args = append(c.Args, s.class)
	} else if s.entry != "" {
		c.Args = append(c.Args, "?"+input.Stem(entry))
	}
	return c, nil
}

func isKitCopy(file string) bool {
	_, err := fs.Stat(kit.Files(java), filepath.Base(filepath.Dir(file))+"/"+filepath.Base(file))
	return err == nil
}

func classPath(entries []string) string { return strings.Join(entries, string(os.PathListSeparator)) }

// findJars returns the manifest's jars, and a digest of each for the cache.
func (b *Builder) findJars(s *Source) (jars, digests []string, err error) {
	own, _ := filepath.EvalSymlinks(s.dir)
	for _, pattern := range s.jars {
		paths := []string{inFolder(s.dir, pattern)}
		if strings.Contains(pattern, "*") && filepath.IsLocal(pattern) {
			matches, _ := fs.Glob(os.DirFS(s.dir), filepath.ToSlash(pattern))
			paths = paths[:0]
			for _, match := range matches {
				paths = append(paths, inFolder(s.dir, match))
			}
		}
		for _, path := range paths {
			real, err := filepath.EvalSymlinks(path)
			if err != nil || !isRegularFile(real) {
				return nil, nil, s.jarsAt.Errorf("there is no jar %s; give its path from the agent's folder", input.Quote(pattern))
			}
			if inside, _ := filepath.Rel(own, real); b.Level != sandbox.None && !filepath.IsLocal(inside) {
				return nil, nil, s.jarsAt.Errorf("in a sandbox the jar %s must be inside the folder; copy it there", input.Quote(pattern))
			}
			digest, err := fsutil.Digest(real)
			if err != nil {
				return nil, nil, input.FileError(path, "read", err)
			}
			jars = append(jars, real)
			digests = append(digests, digest)
		}
	}
	return jars, digests, nil
}

// javac compiles copies of the sources, under their own relative names so that its errors read as usual.
func (b *Builder) javac(ctx context.Context, jdk Tool, sources fileSet, path, digests []string) (string, error) {
	inputs := slices.Concat([]string{jdk.Path, jdk.Version}, path[:min(1, len(path))], digests)
	return b.cached("java", sources, inputs, func(src, out string) error {
		args := []string{filepath.Join(filepath.Dir(jdk.Path), "javac"+filepath.Ext(jdk.Path))}
		for _, flag := range append(jvmFlags(), heapFlags(compileMemory/2)...) {
			args = append(args, "-J"+flag)
		}
		// No annotation processors, which would run the agent's code, and an empty folder to find
		// plug-ins in. Joining strings inline saves a JVM some 50 ms at its first "a" + b.
		args = append(args, "-encoding", "UTF-8", "-g", "-proc:none", "-processorpath", out, "-XDstringConcat=inline",
			"-d", out, "-cp", classPath(append(slices.Clone(path), out)))
		for _, file := range slices.Sorted(maps.Keys(sources)) {
			if strings.ContainsAny(file[:1], "-@") {
				file = "./" + file
			}
			args = append(args, file)
		}
		return b.compileAgent(ctx, src, out, sources, sandbox.Command{Args: args, Readable: slices.Concat(jdk.roots, path)})
	})
}

var (
	javaToken      = regexp.MustCompile(`(?s)//[^\r\n]*|/\*.*?(?:\*/|$)|"""(?:\\.|[^\\])*?(?:"""|$)|"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'|[\pL\pN\pM_$]+|[{}()]`)
	javaIdentifier = regexp.MustCompile(`^[\pL_$][\pL\pN\pM_$]*$`)
)

// nameAfterClasses renames each source that is not named after its public class, such as a
// download called "Agent (1).java", which javac would refuse. It returns the entry's new path.
func nameAfterClasses(sources fileSet, entry string) string {
	for _, file := range slices.Sorted(maps.Keys(sources)) {
		stem := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
		proper := filepath.Join(filepath.Dir(file), cmp.Or(publicType(sources[file]), stem)+".java")
		if _, taken := sources[proper]; taken {
			continue
		}
		sources[proper] = sources[file]
		delete(sources, file)
		if file == entry {
			entry = proper
		}
	}
	return entry
}

// publicType returns the name of a source's public top-level type, or "" if it has none that could name a file.
func publicType(text string) string {
	const longest = 240
	depth, public, named := 0, false, false
	for {
		at := javaToken.FindStringIndex(text)
		if at == nil {
			return ""
		}
		token := text[at[0]:at[1]]
		text = text[at[1]:]
		switch {
		case token[0] == '/':
		case named:
			if len(token) > longest || !javaIdentifier.MatchString(token) || strings.HasPrefix(text, `\`) {
				return ""
			}
			return token
		case token == "{" || token == "(":
			depth++
		case token == "}" || token == ")":
			depth--
		case depth != 0:
		case token == "public":
			public = true
		case public:
			named = slices.Contains([]string{"class", "interface", "enum", "record"}, token)
		}
	}
}
