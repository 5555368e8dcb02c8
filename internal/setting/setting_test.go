package setting

import (
	"strings"
	"testing"
	"time"

	"github.com/agon/agon/internal/input"
)

func TestTimes(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"0": 0, "500ms": 500 * time.Millisecond, " 1.5 S ": 1500 * time.Millisecond, "1h 30m": 90 * time.Minute,
		"2\u00a0m": 2 * time.Minute, "7µs": 7 * time.Microsecond, "9000h": 9000 * time.Hour,
	} {
		if got, err := ParseTime(text, 0, Forever); got != want || err != nil {
			t.Errorf("%q: got %v, %v; want %v", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		"": "not a time", "5": "with its unit", "1,5s": "1.5s", "9999999h": "not a time",
		"-1s": "the least is 1ms", "999us": "the least is 1ms", "61s": "the most is 1m0s",
	} {
		if _, err := ParseTime(text, time.Millisecond, time.Minute); !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	d := time.Duration(-1)
	s := Time(&d, "wait", 0, Forever, "")
	if before := s.String(); before != "" || s.Set("90 s") != nil || s.String() != "1m30s" {
		t.Errorf("shown as %q, then as %q", before, s)
	}
}

func TestSplit(t *testing.T) {
	for list, want := range map[string]string{
		" a, b ,": "a|b", "a:x=1,y=2,b:z=3,c": "a:x=1,y=2|b:z=3|c", "a:p=1,0,1/2,b": "a:p=1,0,1/2|b", "exec:run a,b; c": "exec:run a,b|c",
	} {
		if got := strings.Join(Split(list), "|"); got != want {
			t.Errorf("%q is %q", list, got)
		}
	}
}
