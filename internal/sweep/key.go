package sweep

import (
	"cmp"
	"crypto/sha256"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/sweep/store"
	"github.com/agon/agon/internal/tournament"
)

// addToKey adds a setting to those that go into the keys of a point's lanes.
// Defaults are left out, so that a later version's new settings change no key.
func (s *Definition) addToKey(cmd command, p *point, one *setting.Setting, usual string, value Value) {
	switch now := one.String(); {
	case slices.Contains([]string{"sandbox", "memory-budget", "kernel", retireAfter}, one.Name):
	case one.Incidental && len(s.Keep) == 0:
	case now == usual && one.Name != "seed" && (one.HasDefault == nil || one.HasDefault()):
	case cmd.namesFiles(one.Name):
		p.keySettings[one.Name] = s.identify(value)
	default:
		p.keySettings[one.Name] = now
	}
}

// toStored returns the point as the database keeps it.
func (s *Definition) toStored(p *point) (store.Point, error) {
	var failure error
	text := func(value any) string {
		data, err := report.Marshal(value)
		failure = cmp.Or(failure, err)
		return string(data)
	}
	out := store.Point{ID: p.id, Sweep: text(sweptObject(p.swept)), Metadata: text(p.jobs.Metadata), Repeats: p.jobs.Repeats}
	// The limits on programs decide nothing in a lane that has none.
	inProcess, limits := maps.Clone(p.keySettings), new(protocol.Options)
	for _, one := range append(limits.Settings(), limits.FreshSetting(), limits.ShareSetting()) {
		delete(inProcess, one.Name)
	}
	usual, withPrograms := text(inProcess), text(p.keySettings)
	for _, lane := range p.jobs.Lanes {
		names := make([]string, len(lane.Entrants))
		deciding, settings, block := inProcess, usual, byte(1)
		for i, spec := range lane.Entrants {
			if in := p.inputs[spec]; in == nil {
				names[i] = spec
				p.named[spec] = true
			} else {
				names[i] = in.Name
				if in.Program {
					deciding, settings, block = p.keySettings, withPrograms, tournament.ProcessGames
				}
			}
		}
		if versioned := p.laterVersions(lane.Entrants); versioned != nil {
			maps.Copy(versioned, deciding)
			settings = text(versioned)
		}
		l := store.Lane{Settings: settings, Labels: text(lane.Labels), Entrants: text(names)}
		sum := sha256.Sum256([]byte(strings.Join([]string{s.Family, s.Command, l.Settings, l.Labels, l.Entrants}, "\n")))
		l.Key = append(sum[:15:15], block) // see shard.go
		out.Lanes = append(out.Lanes, l)
	}
	return out, failure
}

// findVersions finds the built-ins of a planned point whose behaviour is past its first version.
// The others add nothing to a key, so their stored jobs count as they always did.
func (s *Definition) findVersions(cmd command, p *point, c *catalog.Catalog, values map[string]Value) error {
	builtins := cmd.family.Builtins(c, s.gameSpec(values["game"]))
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

// laterVersions returns a setting for each of a lane's entrants that is past its first version, or nil if none is.
func (p *point) laterVersions(specs []string) (settings map[string]string) {
	for _, spec := range specs {
		if version := p.versions[spec]; version > 1 {
			if settings == nil {
				settings = map[string]string{}
			}
			settings["version of "+spec] = strconv.Itoa(version)
		}
	}
	return settings
}
