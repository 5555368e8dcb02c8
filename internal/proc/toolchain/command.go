package toolchain

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/proc/sandbox"
)

// command returns the command for an exec: agent. Its own files are those that its command names.
func (b *Builder) command(ctx context.Context, s *Source) (c sandbox.Command, err error) {
	path, err := lookPath(s.words[0])
	if err != nil {
		if info, err := os.Stat(s.words[0]); err == nil && !info.IsDir() {
			return c, s.place.Errorf("cannot run %s; put its interpreter before it, or make it executable and write it with its path, as in ./agent", input.Quote(s.words[0]))
		}
		return c, s.place.Errorf("cannot find the program %s; check its name, and quote a path that holds spaces", input.Quote(s.words[0]))
	}
	t := b.runtimeOf(ctx, path, !strings.ContainsAny(s.words[0], `/\`) || onPath(path) || isPython(path))
	c.Args, c.Readable = append([]string{t.Path}, s.words[1:]...), append(slices.Clone(t.roots), path)
	for _, word := range s.words[1:] {
		if _, err := os.Stat(word); err == nil {
			c.Readable = append(c.Readable, inFolder(s.dir, word))
		}
	}
	c.Env = b.jvmEnvironment()
	c.Threaded = true
	return c, nil
}

// script returns the command for a folder whose manifest names an entry in some other language.
func (b *Builder) script(ctx context.Context, s *Source) (c sandbox.Command, err error) {
	c.Args, c.Env = []string{filepath.Join(s.dir, s.entry)}, b.jvmEnvironment()
	c.Threaded = true
	if s.interpreter == nil {
		if _, err := lookPath(c.Args[0]); err != nil {
			return c, s.entryAt.Errorf("cannot run %s; name its interpreter: in %s, or make it executable", input.Quote(s.entry), manifestName)
		}
		return c, nil
	}
	path, own, err := b.interpreter(s)
	if err != nil {
		return c, err
	}
	t := b.runtimeOf(ctx, path, !own)
	c.Args, c.Readable = slices.Concat([]string{t.Path}, s.interpreter[1:], c.Args), slices.Clone(t.roots)
	return c, nil
}

// jvmEnvironment is for any JVM behind a command, which would otherwise size its heap by the machine and fail to start.
func (b *Builder) jvmEnvironment() []string {
	if b.Memory == 0 {
		return nil
	}
	options := append(heapFlags(b.Memory), "-XX:ActiveProcessorCount=1")
	return []string{"JAVA_TOOL_OPTIONS=" + strings.Join(options, " ")}
}

// splitWords splits a command at spaces outside quotes. No shell is involved, so
// nothing is expanded. A backslash protects a space, quote or backslash that
// follows it, except on Windows, where it separates folders.
func splitWords(command string) ([]string, error) {
	var words []string
	var word strings.Builder
	var quote rune
	runes, inWord := []rune(command), false
	for i := 0; i < len(runes); i++ {
		switch r := runes[i]; {
		case r == '\\' && quote != '\'' && runtime.GOOS != "windows" && i+1 < len(runes) && strings.ContainsRune(` "'\`, runes[i+1]):
			i++
			word.WriteRune(runes[i])
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote == 0 && unicode.IsSpace(r):
			if inWord {
				words = append(words, word.String())
			}
			word.Reset()
			inWord = false
			continue
		default:
			word.WriteRune(r)
		}
		inWord = true
	}
	if inWord {
		words = append(words, word.String())
	}
	switch {
	case quote != 0:
		return nil, input.Errorf("a %c is never closed; close it", quote)
	case len(words) == 0 || words[0] == "":
		return nil, input.Errorf(`there is no command; write one as in "exec:node agent.js"`)
	}
	return words, nil
}
