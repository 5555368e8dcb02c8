package latticepage

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"github.com/agon/agon/internal/web/guard"
)

const (
	// maxWork bounds the making of an answer, and again its sending.
	maxWork = 30 * time.Second
	maxIdle = 10 * time.Minute
)

// converse answers each request once. It computes and sends nothing unasked,
// so a page that is slow, hidden or gone costs nothing and has no backlog.
func converse(ctx context.Context, conn *websocket.Conn, s *session) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	requests := make(chan []byte, 1)
	go func() {
		defer stop()
		for {
			_, data, err := conn.Read(ctx)
			if err != nil {
				return
			}
			select {
			case requests <- data:
			default:
				conn.Close(websocket.StatusPolicyViolation, "wait for each answer before asking again")
				return
			}
		}
	}()
	var message []byte
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(maxIdle):
			return nil
		case data := <-requests:
			message = s.reply(ctx, data, message[:0])
		}
		sending, done := context.WithTimeout(ctx, maxWork)
		err := conn.Write(sending, websocket.MessageBinary, message)
		done()
		if err != nil {
			return err
		}
	}
}

// reply appends the length of an answer's JSON, the JSON, and its frame or file.
func (s *session) reply(ctx context.Context, data, message []byte) []byte {
	ctx, done := context.WithTimeout(ctx, maxWork)
	defer done()
	var r request
	var head any
	err := guard.Unmarshal(data, &r)
	if err == nil {
		head, err = s.answer(ctx, r)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = guard.Refuse(http.StatusServiceUnavailable, "this takes more than the lab's limit of %v; ask for less, or use the command line", maxWork)
	}
	if err != nil {
		head, s.body = map[string]*guard.Problem{"error": guard.ProblemOf(err)}, nil
	}
	text, _ := json.Marshal(head) // it holds nothing that can fail
	return append(append(binary.LittleEndian.AppendUint32(message, uint32(len(text))), text...), s.body...)
}
