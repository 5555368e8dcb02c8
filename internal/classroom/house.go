package classroom

import (
	"fmt"
	"os"
	"slices"
)

// checkHouses refuses a new class that names a house agent which cannot exist in its game.
// A class that has begun must still show its rounds, so it opens without that agent, and warns.
func (c *Class) checkHouses() error {
	_, err := os.Stat(c.path(databaseFile))
	begun := err == nil
	for _, competition := range c.file.Competitions {
		for _, reason := range competition.LeftOut {
			if !begun {
				return reason
			}
			warning := fmt.Sprintf("%v. It is left out of practice and of new rounds.", reason)
			c.options.Warnings = append(slices.Clip(c.options.Warnings), warning)
			c.note("warning: %s", warning)
		}
	}
	return nil
}
