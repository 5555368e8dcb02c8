package num

import (
	"strings"
	"testing"

	"github.com/agon/agon/internal/input"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"1.85": "37/20", " 2 / 3 ": "2/3", "010": "10", "010/08": "5/4", "-.5": "-1/2", "+3.": "3", "1E3": "1000", "\u22127": "-7", "1.5/2": "3/4",
	} {
		if r, err := Parse(text); err != nil || r.RatString() != want {
			t.Errorf("%q gave %v, %v", text, r, err)
		}
	}
	for text, want := range map[string]string{
		"1,85": "as in 1.85", "1,000.5": "commas", "1/0": "zero", "0x10": "not a number", "1_000": "not a number", "NaN": "not a number",
		"": "not a number", "1/2/3": "not a number", "1e999999999999999999999": "limit", strings.Repeat("9", 81): "limit",
	} {
		if _, err := Parse(text); !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"1.85", "2/3", "-1e-5", "1,85"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		r, err := Parse(text)
		if err != nil {
			if !input.IsBad(err) {
				t.Fatal(err)
			}
			return
		}
		if again, err := Parse(String(r)); err != nil || again.Cmp(r) != 0 {
			t.Fatalf("%q does not survive printing: %v", text, err)
		}
	})
}
