package spatial

import (
	"errors"
	"strings"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/setting"
)

// A condition says when a setting has an effect, and why it has none otherwise.
type condition struct {
	*setting.Setting
	holds func() bool
	why   string
	// strict says that any value but the usual one then leaves the meaning in doubt.
	strict bool
	usual  string
}

// only makes settings an error unless a condition holds, or they are at their defaults.
func (s *Spatial) only(holds func() bool, why string, settings ...*setting.Setting) []*setting.Setting {
	return s.restrict(condition{holds: holds, why: why, strict: true}, settings)
}

// usedIf lets settings be ignored, with a warning, unless a condition holds.
// A keptMoves or a sweep can then give the same ones to several models.
func (s *Spatial) usedIf(holds func() bool, why string, settings ...*setting.Setting) []*setting.Setting {
	return s.restrict(condition{holds: holds, why: why}, settings)
}

func (s *Spatial) restrict(c condition, settings []*setting.Setting) []*setting.Setting {
	for i, one := range settings {
		c.Setting, c.usual = defaultOnlyIf(c.holds, one), one.String()
		settings[i], s.conditions = c.Setting, append(s.conditions, c)
	}
	return settings
}

// defaultOnlyIf returns a setting that has no default unless a condition holds,
// so that settings which are written out never contradict each other.
func defaultOnlyIf(holds func() bool, inner *setting.Setting) *setting.Setting {
	outer := setting.New(new(bool), inner.Name, inner.Kind, inner.Help, func(text string) (bool, error) {
		if bad, ok := errors.AsType[*input.Error](inner.Set(text)); ok {
			return false, input.Errorf("%s", bad.Message)
		}
		return true, nil
	}, func(given bool) string {
		if given || holds() {
			return inner.String()
		}
		return ""
	})
	if usual := inner.String(); !holds() && usual != "" && inner.Kind != setting.BoolKind && !strings.Contains(inner.Help, "(default") {
		outer.Help += " (default " + usual + ")"
	}
	outer.Choices, outer.Minor, outer.Incidental = inner.Choices, inner.Minor, inner.Incidental
	outer.HasDefault = holds
	return outer
}

func (s *Spatial) checkConditions(m experiment.Monitor) error {
	for _, c := range s.conditions {
		switch {
		case !c.Given || c.holds():
		case !c.strict:
			warnUnused(m, c.Name, c.why)
		case c.String() != c.usual:
			return setting.Errorf(c.Name, "%s", c.why)
		}
	}
	return nil
}

func warnUnused(m experiment.Monitor, flag, why string) {
	m.Note("warning: --" + flag + " has no effect, since " + why)
}
