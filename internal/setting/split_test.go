package setting

import (
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for list, want := range map[string]string{
		" a, b ,": "a|b", "a:x=1,y=2,b:z=3,c": "a:x=1,y=2|b:z=3|c", "a:p=1,0,1/2,b": "a:p=1,0,1/2|b", "exec:run a,b; c": "exec:run a,b|c",
	} {
		if got := strings.Join(Split(list), "|"); got != want {
			t.Errorf("%q is %q", list, got)
		}
	}
}
