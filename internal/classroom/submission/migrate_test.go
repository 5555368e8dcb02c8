package submission

import (
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

func TestStoredSubmissionsInOldEncodingsAreMigrated(t *testing.T) {
	const machine, other = "name: zoë\nstates: {}\n", "# 猫\n"
	for _, old := range []encoding.Encoding{
		utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
		unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		wideMachine, _ := old.NewEncoder().Bytes([]byte(machine))
		wideOther, _ := old.NewEncoder().Bytes([]byte(other))
		b := Files{{"m.yaml", wideMachine}, {"agent.py", wideOther}, {"data.txt", wideOther}}.Migrated()
		if string(b[0].Data) != machine || string(b[1].Data) != other || string(b[2].Data) != string(wideOther) {
			t.Errorf("%v gave %q", old, b)
		}
	}
}
