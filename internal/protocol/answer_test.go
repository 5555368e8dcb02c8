package protocol

import (
	"reflect"
	"testing"
)

func FuzzAnswer(f *testing.F) {
	for _, line := range []string{
		`{"game":12,"action":"stubborn"}`, `{"game":1,"action":"é"}`, `{"game":01,"action":"a"}`, `{"game":1,"action":"a","state":"b"}`,
		`{"game":1,"action":"a\"}`, `{"game":1,"action":"}`, `{"game":1,"move":[1.0,-1]}`, `{"game":1,"move":"North_East"}`,
	} {
		f.Add([]byte(line))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		quick, plain := answer{line: line}, answer{line: line}
		if quick.parse() != plain.parseAny() || !reflect.DeepEqual(quick, plain) {
			t.Fatalf("%q was read as %+v, and should be %+v", line, quick, plain)
		}
		parseMove(plain.Move)
	})
}
