package sandbox

import (
	"os"
	"slices"
	"strings"
)

// Environ returns agon's environment without its secrets, for a program that is not confined.
// Each of agon's and NATS's variables counts as a secret unless it is known not to be one.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(variable), "=") // Windows ignores the case of names
		if name == "AGON_CACHE" || name == "AGON_SANDBOX" {
			return false
		}
		return strings.HasPrefix(name, "AGON_") || strings.HasPrefix(name, "NATS_")
	})
}
