package web

import (
	"context"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"github.com/agon/agon/internal/input/jsonapi"
	"github.com/agon/agon/internal/lab/latticepage"
)

const (
	maxSockets  = 16
	maxSendTime = 30 * time.Second
	maxIdleTime = 10 * time.Minute
)

// serveLattice gives a WebSocket a run of its own, until the tab closes or the server stops.
func (l *Lab) serveLattice(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered
	}
	defer conn.CloseNow()
	// A browser hides the status of a refused handshake from its page, but not the reason for a close.
	release, err := l.sockets.Take(r.Context())
	if err != nil {
		conn.Close(websocket.StatusTryAgainLater, err.Error())
		return
	}
	defer release()
	if answerRequests(r.Context(), conn, latticepage.NewSession(l.library).Reply) == nil {
		conn.Close(websocket.StatusNormalClosure, "")
	}
}

// answerRequests answers each request once. It computes and sends nothing unasked,
// so a page that is slow, hidden or gone costs nothing and has no backlog.
func answerRequests(ctx context.Context, conn *websocket.Conn, reply func(ctx context.Context, request, buffer []byte) []byte) error {
	conn.SetReadLimit(jsonapi.MaxJSON)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	requests := make(chan []byte, 1)
	// A closed tab shows only as an error in reading, so something must always be reading.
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
		case <-time.After(maxIdleTime):
			return nil
		case data := <-requests:
			message = reply(ctx, data, message[:0])
		}
		sending, done := context.WithTimeout(ctx, maxSendTime)
		err := conn.Write(sending, websocket.MessageBinary, message)
		done()
		if err != nil {
			return err
		}
	}
}
