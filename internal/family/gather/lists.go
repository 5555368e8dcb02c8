package gather

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/setting"
)

func numbersSetting(v *[]int, name string, most int, help string) *setting.Setting {
	return listSetting(v, name, "N,...", help, func(text string) (int, error) { return num.ParseInt(text, 1, most) }, strconv.Itoa)
}

// listSetting is values with commas between. One that is given twice counts once.
func listSetting[T comparable](v *[]T, name, kind, help string, parse func(string) (T, error), show func(T) string) *setting.Setting {
	return setting.New(v, name, kind, help, func(text string) (list []T, _ error) {
		for item := range strings.SplitSeq(strings.Trim(text, "[], "), ",") {
			value, err := parse(strings.TrimSpace(item))
			if err != nil {
				return nil, err
			}
			if !slices.Contains(list, value) {
				list = append(list, value)
			}
			if len(list) > maxSettings {
				return nil, input.Errorf("the list is past the limit of %d settings; shorten it", maxSettings)
			}
		}
		return list, nil
	}, func(list []T) string {
		items := make([]string, len(list))
		for i, value := range list {
			items[i] = show(value)
		}
		return strings.Join(items, ",")
	})
}

func parseSides(text string) (s Sides, err error) {
	l, w, paired := strings.Cut(strings.ReplaceAll(input.Fold(text), "×", "x"), "x")
	if !paired {
		return s, input.Errorf("%s is not a board; write its width and height, as in 15x22", input.Quote(text))
	}
	if s.L, err = num.ParseInt(l, 1, gather.MaxSide); err == nil {
		s.W, err = num.ParseInt(w, 1, gather.MaxSide)
	}
	if err != nil {
		return s, input.Errorf("in the board %s: %v", input.Quote(text), err)
	}
	return s, nil
}

func parseTeammates(text string) ([]string, error) {
	switch specs := setting.Split(text); {
	case len(specs) == 0:
		return nil, input.Errorf("a name is missing; write players with commas between, as in random,waiter")
	case len(specs) > gather.MaxPlayers:
		return nil, input.Errorf("the list is past the limit of %d players", gather.MaxPlayers)
	default:
		return specs, nil
	}
}

// formatTeammates falls back on semicolons if a path or a command has a comma of its own.
func formatTeammates(specs []string) string {
	if list := strings.Join(specs, ","); slices.Equal(setting.Split(list), specs) {
		return list
	}
	return strings.Join(specs, ";") + ";"
}
