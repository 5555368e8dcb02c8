package cmdutil

import (
	"bytes"
	"testing"
)

func TestABufferHoldsAllBackAndKeepsItsOrder(t *testing.T) {
	var got, want bytes.Buffer
	s := &Buffer{To: &got}
	for i := range 7 {
		part := bytes.Repeat([]byte{byte(i)}, maxBufferMemory/4)
		s.Write(part)
		want.Write(part)
	}
	if got.Len() > 0 || s.file == nil || s.Flush() != nil || !bytes.Equal(got.Bytes(), want.Bytes()) {
		t.Errorf("got %d bytes of %d", got.Len(), want.Len())
	}
}
