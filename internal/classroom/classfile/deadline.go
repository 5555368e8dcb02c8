package classfile

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/agon/agon/internal/input"
)

// parseDeadline reads a date, year first, with an optional time of day and an optional zone.
func parseDeadline(text string) (time.Time, error) {
	parts := regexp.MustCompile(`(?i)^(\d{4})[-/.](\d\d?)[-/.](\d\d?)` +
		`(?:(?:T|,? (?:at )?)(\d\d?)(?::(\d\d)(?::(\d\d)(?:\.\d+)?)?)? ?(?:([ap])\.?m\b\.?)?)? ?([a-z+(\[-].*)?$`).FindStringSubmatch(text)
	if parts == nil || parts[4] != "" && parts[5] == "" && parts[7] == "" {
		return time.Time{}, input.Errorf("%s is not a deadline; write the year, month and day, and then any time and zone, as in 2027-03-05 23:59 Europe/Paris", input.Quote(text))
	}
	zone, err := parseZone(strings.Trim(parts[8], "()[]"))
	if err != nil {
		return time.Time{}, err
	}
	year, month, day := number(parts[1]), time.Month(number(parts[2])), number(parts[3])
	if y, m, d := time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Date(); y != year || m != month || d != day || year < 2000 {
		return time.Time{}, input.Errorf("%s has no such date; write the year, then the month, then the day", input.Quote(text))
	}
	hour, minute, second, half := number(parts[4]), number(parts[5]), number(parts[6]), strings.ToLower(parts[7])
	switch {
	case parts[4] == "" || hour == 24 && minute+second == 0 && half == "":
		// Clocks that go back at midnight give a day two last hours.
		end := time.Date(year, month, day, 23, 59, 59, 0, zone)
		if later := end.Add(time.Hour); later.Day() == day {
			end = later
		}
		return end, nil
	case hour > 23 || minute > 59 || second > 59 || half != "" && (hour < 1 || hour > 12):
		return time.Time{}, input.Errorf("%s has no such time of day; write one from 00:00 to 23:59", input.Quote(text))
	case half == "a":
		hour %= 12
	case half == "p":
		hour = hour%12 + 12
	}
	t := time.Date(year, month, day, hour, minute, second, 0, zone)
	if t.Hour() != hour || t.Add(time.Hour).Hour() == hour || t.Add(-time.Hour).Hour() == hour {
		return time.Time{}, input.Errorf("the clocks change at %s, so that it comes twice or never; choose another hour, or give an offset such as +01:00", input.Quote(text))
	}
	return t, nil
}

// parseZone refuses abbreviations, since CST or IST is several zones, and people write EST in summer too.
func parseZone(text string) (*time.Location, error) {
	offset := regexp.MustCompile(`(?i)^(?:UTC|GMT)? ?([+-])(\d\d?)(?::?([0-5]\d))?$`).FindStringSubmatch(text)
	switch upper := strings.ToUpper(text); {
	case text == "":
		return time.Local, nil
	case upper == "Z" || upper == "UTC" || upper == "GMT":
		return time.UTC, nil
	case upper == "AOE": // anywhere on Earth
		return time.FixedZone("AoE", -12*3600), nil
	case offset != nil && number(offset[2]) <= 14:
		return time.FixedZone("", number(offset[1]+"1")*(number(offset[2])*3600+number(offset[3])*60)), nil
	case strings.Contains(text, "/"):
		if zone, err := time.LoadLocation(strings.ReplaceAll(text, " ", "_")); err == nil {
			return zone, nil
		}
	}
	return nil, input.Errorf("%s is not a time zone that has one meaning; write a name such as America/New_York, an offset such as -05:00, or UTC", input.Quote(text))
}

// number reads digits that a pattern has matched. No digits are 0.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
