package study

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/yamldoc"
)

// KindOf returns an experiment's kind, if it has one that a file can name.
func KindOf(e experiment.Experiment) (experiment.Kind, bool) {
	for _, k := range experiment.Kinds() {
		if k.Type == reflect.TypeOf(e) {
			return k, true
		}
	}
	return experiment.Kind{}, false
}

// Print returns the experiment file that plays the same games as a command. Its paths start from the current folder.
func Print(e experiment.Experiment, settings []*setting.Setting) []byte {
	k, _ := KindOf(e)
	usual, _ := kindOf(k.Family, "")
	arguments := e.Arguments()
	head, body := fmt.Sprintf("version: %d\nfamily: %s\n", fileVersion, k.Family), ""
	if k.Command != usual.Command {
		head += "command: " + k.Command + "\n"
	}
	if k.Game {
		body, arguments = "  game: "+yamldoc.Scalar(arguments[0])+"\n", arguments[1:]
	}
	if len(arguments) > 0 {
		var items []string
		for _, spec := range arguments {
			items = append(items, yamldoc.Scalar(spec))
		}
		body += "  " + k.Entrants + ": [" + strings.Join(items, ", ") + "]\n"
	}
	for _, s := range settings {
		switch {
		case s.Name == "seed" || s.Name == "repeats" && k.Repeats == s.Name:
			head += s.Name + ": " + s.String() + "\n"
		case s.Given && s.String() != "" && s.Name != retireAfter && s.Name != "checkpoint":
			body += "  " + s.Name + ": " + yamldoc.Scalar(s.String()) + "\n"
		}
	}
	if body != "" {
		head += "settings:\n" + body
	}
	return []byte(head)
}
