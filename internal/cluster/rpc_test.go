package cluster

import (
	"bytes"
	"context"
	"math/rand/v2"
	"sync"
	"testing"
	"time"
)

func TestCallsOfAnySize(t *testing.T) {
	t.Parallel()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	k, err := Token("one").keys()
	must(err)
	s, err := embed(&Network{Listen: "127.0.0.1:0"}, k, func(string) {})
	must(err)
	defer s.Shutdown()
	defer s.conn.Close()
	d := newRPCServer(k)
	handle(d, onFile, func(data []byte) ([]byte, error) { return append(data, '!'), nil })
	must(d.listen(s.conn))
	l, data := newRPCClient(s.conn, k), make([]byte, 5*largestPart)
	rand.NewChaCha8([32]byte{}).Read(data)
	var calls sync.WaitGroup
	for _, size := range []int{0, largestPart - 9, largestPart - 8, largestPart, 2 * largestPart, len(data), len(data)} {
		calls.Go(func() {
			if echo, err := ask[[]byte](t.Context(), l, onFile, data[:size]); err != nil || !bytes.Equal(echo, append(data[:size:size], '!')) {
				t.Errorf("%d bytes came back as %d: %v", size, len(echo), err)
			}
		})
	}
	calls.Wait()

	other, err := Token("two").keys()
	must(err)
	other.name = k.name
	if _, err := newRPCClient(s.conn, other).try(t.Context(), onFile, envelope{Body: encode(data[:1])}, 100*time.Millisecond); err != context.DeadlineExceeded {
		t.Error("a request with another token should go unanswered:", err)
	}
}
