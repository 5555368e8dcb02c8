package experiment

import (
	"encoding/json"
	"slices"
	"strings"
)

// Labels are those of a stored lane that name entrants, in a tournament of either family.
type Labels struct {
	Row, Column string
	// Agent has a lane of gather to itself, Among any teammates. Agents play in mixed teams.
	Agent, Among, Agents string
}

// nameJoint is between the names in a label.
const nameJoint = ", "

// ParseLabels reads a lane's labels.
func ParseLabels(text string) (l Labels, _ error) {
	err := json.Unmarshal([]byte(text), &l)
	return l, err
}

// Seats reports whether a name plays in a lane of so many entrants. Its member is its
// number in the records' teams, or -1 if it must be taken to play in every job.
func (l Labels) Seats(name string, entrants int) (member int, found bool) {
	among := func(list string) bool { return strings.Contains(nameJoint+list+nameJoint, nameJoint+name+nameJoint) }
	if names := strings.Split(l.Agents, nameJoint); l.Agents != "" && len(names) == entrants { // or some name holds the joint
		member = slices.Index(names, name)
		return member, member >= 0
	}
	return everyone, name != "" && (name == l.Row || name == l.Column || name == l.Agent || among(l.Among) || among(l.Agents))
}
