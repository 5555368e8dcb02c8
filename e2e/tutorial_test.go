package e2e

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/agon/agon/internal/testutil"
)

// TestTutorial does what each part of the page says. A block after "Save this as
// `FILE`:" is that file. In a console block, the lines after "$ COMMAND" are all of
// its standard output, where "..." stands for any lines.
func TestTutorial(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../docs/tutorial.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)(?:Save\\sthis\\sas\\s`([^`]+)`:\n\n)?```(\\w+)\n(.*?)```\n")
	for _, part := range strings.Split(string(page), "\n## ")[1:] {
		title, _, _ := strings.Cut(part, "\n")
		t.Run(title[:1], func(t *testing.T) {
			for language, program := range map[string]string{"Java": "javac", "Python": "python3"} {
				if strings.Contains(title, language) {
					testutil.Long(t)
					testutil.NeedProgram(t, program)
				}
			}
			d, commands := newFolder(t), 0
			for _, block := range blocks.FindAllStringSubmatch(part, -1) {
				switch file, kind, text := block[1], block[2], block[3]; {
				case file != "":
					d.write(file, text)
				case kind == "console":
					commands += d.replay(text)
				default:
					t.Fatalf("this block is neither a file nor commands:\n%s", text)
				}
			}
			if commands == 0 {
				t.Error("found no commands")
			}
		})
	}
}

// replay runs the commands of a console block, and returns how many there were.
func (d folder) replay(console string) int {
	steps := strings.Split("\n"+strings.TrimSuffix(console, "\n"), "\n$ ")[1:]
	for _, step := range steps {
		command, quoted, _ := strings.Cut(step+"\n", "\n")
		pattern := strings.ReplaceAll(regexp.QuoteMeta(quoted), `\.\.\.`+"\n", `(?:.*\n)*`)
		got := d.run(0, strings.Fields(command)...).stdout
		if !regexp.MustCompile("^" + pattern + "$").MatchString(got) {
			d.Errorf("%s printed\n%s\nbut the page says\n%s", command, got, quoted)
		}
	}
	return len(steps)
}
