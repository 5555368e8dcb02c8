package report

import (
	"encoding/json"
	"flag"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestFlatten(t *testing.T) {
	got := fmt.Sprint(Flatten([]byte(`{"a": -1.5, "b":"x\"},", "c":{"d":null,"e":[1, 2]},"f":["g"],"h":{}}`)))
	want := `[{a $."a" -1.5 true} {b $."b" x"}, false} {c_d $."c"."d"  true} {c_e_0 $."c"."e"[0] 1 true} {c_e_1 $."c"."e"[1] 2 true} {f $."f" ["g"] false}]`
	if got != want || Flatten([]byte(`{"a": 1`)) != nil {
		t.Error(got)
	}
}

func TestMembersAgreesWithTheLibrary(t *testing.T) {
	flag.Set("rapid.seed", "1")
	text := rapid.StringOfN(rapid.RuneFrom([]rune(`a{}[],:"\ é`+"\n")), 0, 4, -1)
	rapid.Check(t, func(t *rapid.T) {
		data, _ := json.MarshalIndent(rapid.MapOfN(text, rapid.OneOf(
			text.AsAny(), rapid.Float64Range(-9, 9).AsAny(), rapid.MapOfN(text, rapid.SliceOfN(text, 0, 2), 0, 2).AsAny(),
		), 0, 4).Draw(t, "object"), "", " ")
		checkMembers(t, data)
	})
}

// checkMembers compares Members with encoding/json, if data is an object.
func checkMembers(t rapid.TB, data []byte) {
	var want map[string]json.RawMessage
	if json.Unmarshal(data, &want) != nil || want == nil || !utf8.Valid(data) {
		return
	}
	got := map[string]json.RawMessage{}
	for key, value := range Members(data) {
		got[key] = value
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %s from %s", got, data)
	}
}

func FuzzMembers(f *testing.F) {
	f.Add(`{"a": [1, {"b": "x\"},"}], "\u00e9": null}`)
	f.Fuzz(func(t *testing.T, text string) {
		Flatten([]byte(text))
		checkMembers(t, []byte(text))
	})
}

func written(t *testing.T, r Report, format string) string {
	t.Helper()
	var b strings.Builder
	if err := Write(t.Context(), &b, r, format); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestDefuse(t *testing.T) {
	for cell, want := range map[string]string{
		"=1+1": "'=1+1", " @a": "' @a", "+1": "'+1", "-1+2": "'-1+2", "-a": "'-a", "-1/A1": "'-1/A1",
		"a;=2+2": "a;'=2+2", `a; "-b;@c`: `a;' "-b;'@c`, "=a;=b": "'=a;'=b",
		"": "", "a;b": "a;b", "-2": "-2", "-0.5": "-0.5", "-1e-9": "-1e-9", "-1/3": "-1/3",
	} {
		if got := Defuse(cell); got != want || Defuse(got) != want {
			t.Errorf("%q gave %q, and then %q", cell, got, Defuse(got))
		}
	}
}

func TestStoredCSVIsDefused(t *testing.T) {
	got := written(t, Stored{CSV: []byte("a;=1,score\nb;=2,-3\n'=c,-1/3\n")}, CSV)
	if want := "a;'=1,score\nb;'=2,-3\n'=c,-1/3\n"; got != want {
		t.Errorf("got %q", got)
	}
}

type doubtful struct{ Stored }

func (doubtful) Warnings() []string { return []string{"too few games"} }

func TestStoredReportKeepsItsWarnings(t *testing.T) {
	stored := Stored{JSON: []byte(written(t, doubtful{}, JSON))}
	if got := Warnings(stored); !slices.Equal(got, []string{"too few games"}) {
		t.Errorf("got %q", got)
	}
}
