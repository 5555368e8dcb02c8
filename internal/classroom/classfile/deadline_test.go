package classfile

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata" // for machines that have no zones

	"github.com/agon/agon/internal/input"
)

func TestDeadlines(t *testing.T) {
	local := func(hour, minute, second int) string {
		return time.Date(2027, 3, 5, hour, minute, second, 0, time.Local).UTC().Format(time.DateTime)
	}
	for text, want := range map[string]string{
		"2027-03-05":                           local(23, 59, 59),
		"2027/3/5 9:30":                        local(9, 30, 0),
		"2027-03-05T23:59":                     local(23, 59, 0),
		"2027-03-05 24:00":                     local(23, 59, 59),
		"2027-03-05 at 5pm":                    local(17, 0, 0),
		"2027-03-05, 12:05 a.m.":               local(0, 5, 0),
		"2027-03-05t23:59:30.000z":             "2027-03-05 23:59:30",
		"2027-03-05 11:59 PM UTC":              "2027-03-05 23:59:00",
		"2027-03-05T23:59:00+05:30":            "2027-03-05 18:29:00",
		"2027-03-05 23:59 -0330":               "2027-03-06 03:29:00",
		"2027-03-05 23:59 GMT+1":               "2027-03-05 22:59:00",
		"2027-03-05 AoE":                       "2027-03-06 11:59:59",
		"2027-03-05 11:00 America/New_York":    "2027-03-05 16:00:00",
		"2027-07-05 11:00 (America/New York)":  "2027-07-05 15:00:00",
		"2027-03-05 Asia/Tokyo":                "2027-03-05 14:59:59",
		"2018-02-17 America/Sao_Paulo":         "2018-02-18 02:59:59",
		"2027-03-05T23:59+01:00[Europe/Paris]": "is not a time zone",
		"2027-03-05 23:59 EST":                 "is not a time zone",
		"2027-03-05 23:59 Europe/Atlantis":     "is not a time zone",
		"2027-03-05 23:59 +15":                 "is not a time zone",
		"2027-02-29":                           "no such date",
		"2027-13-05":                           "no such date",
		"2027-03-05 24:30":                     "no such time",
		"2027-03-05 13:00 pm":                  "no such time",
		"2027-03-05 23":                        "is not a deadline",
		"03/05/2027":                           "is not a deadline",
		"next Friday":                          "is not a deadline",
		"2025-03-30 02:30 Europe/Paris":        "the clocks change",
		"2025-10-26 02:30 Europe/Paris":        "the clocks change",
	} {
		got, err := parseDeadline(text)
		if err == nil && got.UTC().Format(time.DateTime) != want || err != nil && !(input.IsBad(err) && strings.Contains(err.Error(), want)) {
			t.Errorf("%s gave %v and %v, want %s", text, got.UTC(), err, want)
		}
	}
}
