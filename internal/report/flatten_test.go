package report

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"reflect"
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
		got, want := map[string]json.RawMessage{}, map[string]json.RawMessage{}
		for key, value := range Members(data) {
			got[key] = bytes.Clone(value)
		}
		json.Unmarshal(data, &want)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %s from %s", got, data)
		}
	})
}

func FuzzMembers(f *testing.F) {
	f.Add(`{"a": [1, {"b": "x\"},"}], "\u00e9": null}`)
	f.Fuzz(func(t *testing.T, text string) {
		Flatten([]byte(text))
		var want map[string]json.RawMessage
		if json.Unmarshal([]byte(text), &want) != nil || want == nil || !utf8.ValidString(text) {
			return
		}
		got := map[string]json.RawMessage{}
		for key, value := range Members([]byte(text)) {
			got[key] = value
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %s from %s", got, text)
		}
	})
}
