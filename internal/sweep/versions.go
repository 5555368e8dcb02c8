package sweep

import (
	"slices"
	"strconv"

	"github.com/agon/agon/catalog"
)

// noteVersions finds the built-ins of a planned point whose behaviour is past its first version.
// The others add nothing to a key, so their stored jobs count as they always did.
func (s *Definition) noteVersions(p *point, c *catalog.Catalog, values map[string]Value) error {
	builtins := s.command().family.Builtins(c, s.gameSpec(values["game"]))
	p.versions = map[string]int{}
	for _, lane := range p.jobs.Lanes {
		for _, spec := range lane.Entrants {
			if p.versions[spec] > 0 {
				continue
			}
			version, err := builtins.Version(spec)
			if err != nil {
				return err
			}
			p.versions[spec] = version
		}
	}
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
