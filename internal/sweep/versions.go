package sweep

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/agon/agon/catalog"
)

// noteVersions finds the built-ins of a planned point whose behaviour is past its first version.
// The others add nothing to a key, so their stored jobs count as they always did.
func (s *Study) noteVersions(p *point, c *catalog.Catalog, values map[string]Value) error {
	builtins := s.kind().Builtins(c, s.gameSpec(values["game"]))
	p.versions = map[string]int{}
	note := func(specs []string) error {
		for _, spec := range specs {
			if p.versions[spec] > 0 {
				continue
			}
			version, err := builtins.Version(spec)
			if err != nil {
				return err
			}
			p.versions[spec] = version
		}
		return nil
	}
	for _, lane := range p.design.Lanes {
		if err := note(lane.Entrants); err != nil {
			return err
		}
	}
	if s.Family != "spatial" {
		return nil
	}
	// A lattice's rule and agents take part in all its jobs, whether or not a lane lists them.
	rule := cmp.Or(strings.Join(values["rule"], ","), "best")
	if version := c.Rules.Version(rule); version > 1 {
		p.deciding["rule-version"] = strconv.Itoa(version)
	}
	if err := note(values["agents"]); err != nil {
		return err
	}
	p.addVersions(p.deciding, values["agents"])
	return nil
}

// hasVersions reports whether any of some entrants is past its first version.
func (p *point) hasVersions(specs []string) bool {
	return slices.ContainsFunc(specs, func(spec string) bool { return p.versions[spec] > 1 })
}

// addVersions adds to a lane's settings each entrant that is past its first version.
func (p *point) addVersions(settings map[string]string, specs []string) {
	for _, spec := range specs {
		if version := p.versions[spec]; version > 1 {
			settings["version of "+spec] = strconv.Itoa(version)
		}
	}
}
