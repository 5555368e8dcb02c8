package setting

import (
	"strings"

	"github.com/agon/agon/internal/num"
)

// Split cuts a list of agents or players at its semicolons or, if it has none,
// at the commas that are not among one's parameters.
func Split(list string) []string {
	if strings.Contains(list, ";") {
		return Rejoin(strings.Split(list, ";"))
	}
	return Rejoin(strings.Split(list, ","))
}

// Rejoin mends a list that was cut at every comma, as YAML's brackets cut it: it
// gives "a:x=1" and "y=2" back as one item. It drops empty items.
func Rejoin(items []string) (specs []string) {
	for _, item := range items {
		item = strings.TrimSpace(item)
		name, _, named := strings.Cut(item, "=")
		_, err := num.Parse(item)
		isParameter := err == nil || named && !strings.ContainsAny(name, `:/\.`)
		if last := len(specs) - 1; isParameter && last >= 0 && strings.Contains(specs[last], ":") && strings.Contains(specs[last], "=") {
			specs[last] += "," + item
		} else if item != "" {
			specs = append(specs, item)
		}
	}
	return specs
}
