package toolchain

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	javaToken      = regexp.MustCompile(`(?s)//[^\r\n]*|/\*.*?(?:\*/|$)|"""(?:\\.|[^\\])*?(?:"""|$)|"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'|[\pL\pN\pM_$]+|[{}()]`)
	javaIdentifier = regexp.MustCompile(`^[\pL_$][\pL\pN\pM_$]*$`)
)

// nameAfterClasses renames each source that is not named after its public class, such as a
// download called "Agent (1).java", which javac would refuse. It returns the entry's new path.
func nameAfterClasses(sources fileSet, entry string) string {
	for _, file := range slices.Sorted(maps.Keys(sources)) {
		name := publicType(sources[file])
		if name == "" {
			name = strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
		}
		proper := filepath.Join(filepath.Dir(file), name+".java")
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
