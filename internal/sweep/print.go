package sweep

import (
	"fmt"
	"strings"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input/yamldoc"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/setting"
)

// Print returns the experiment file that plays the same games as a command. Its paths start from the current folder.
func Print(c experiment.Command, e experiment.Experiment, settings []*setting.Setting) []byte {
	cmd, _ := findCommand(c.Family, c.Name)
	arguments := e.Arguments()
	head, body := fmt.Sprintf("version: %d\nfamily: %s\n", fileVersion, cmd.Family), ""
	if cmd.Name != cmd.family.Commands[0].Name {
		head += "command: " + cmd.Name + "\n"
	}
	if cmd.TakesGame {
		body = "  game: " + yamldoc.Scalar(arguments[0]) + "\n"
		arguments = arguments[1:]
	}
	if len(arguments) > 0 {
		var items []string
		for _, spec := range arguments {
			items = append(items, yamldoc.Scalar(spec))
		}
		body += "  " + cmd.Entrants + ": [" + strings.Join(items, ", ") + "]\n"
	}
	defaults := cmd.settings()
	for i, s := range settings {
		switch {
		case s.Name == "seed" || s.Name == "repeats" && cmd.Repeats == s.Name:
			head += s.Name + ": " + s.String() + "\n"
		case s.String() == "", s.Name == retireAfter, strings.HasPrefix(s.Name, "checkpoint"):
		case s.Given || s.String() != defaults[i].String():
			body += "  " + s.Name + ": " + scalar(s.String()) + "\n"
		}
	}
	if body != "" {
		head += "settings:\n" + body
	}
	return []byte(head)
}

// scalar leaves numbers bare, as a person would.
func scalar(text string) string {
	if _, err := num.Parse(text); err == nil || text == "true" || text == "false" {
		return text
	}
	return yamldoc.Scalar(text)
}
