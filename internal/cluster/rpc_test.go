package cluster

import (
	"bytes"
	"context"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/agon/agon/internal/testutil"
)

func TestCallsOfAnySize(t *testing.T) {
	t.Parallel()
	k := testutil.Must(Token("one").keys())
	s := testutil.Must(embed(&Network{Listen: "127.0.0.1:0"}, k, func(string) {}))
	defer s.Shutdown()
	defer s.conn.Close()
	d := newRPCServer(k)
	handle(d, onFile, func(data []byte) ([]byte, error) { return append(data, '!'), nil })
	if err := d.listen(s.conn); err != nil {
		t.Fatal(err)
	}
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

	other := testutil.Must(Token("two").keys())
	other.name = k.name
	if _, err := newRPCClient(s.conn, other).try(t.Context(), onFile, envelope{Body: encode(data[:1])}, 100*time.Millisecond); err != context.DeadlineExceeded {
		t.Error("a request with another token should go unanswered:", err)
	}
}
