package web

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/coder/websocket"
)

// dialBusy returns a socket whose server is working on a request, and goes on until it is cancelled.
// The channel closes when the server has let go of the socket.
func dialBusy(t *testing.T) (*websocket.Conn, <-chan struct{}) {
	began, ended := make(chan struct{}, 2), make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer close(ended)
		conn, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		defer conn.CloseNow()
		answerRequests(t.Context(), conn, func(ctx context.Context, _, _ []byte) []byte {
			began <- struct{}{}
			<-ctx.Done()
			return nil
		})
	}))
	t.Cleanup(server.Close)
	conn, _, err := websocket.Dial(t.Context(), server.URL, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.CloseNow() })
	send(t, conn)
	<-began
	return conn, ended
}

func send(t *testing.T, conn *websocket.Conn) {
	if err := conn.Write(t.Context(), websocket.MessageText, []byte("{}")); err != nil {
		t.Fatal(err)
	}
}

func TestClosedTabStopsItsRun(t *testing.T) {
	conn, ended := dialBusy(t)
	conn.Close(websocket.StatusGoingAway, "")
	<-ended
}

func TestRequestsDoNotQueue(t *testing.T) {
	conn, _ := dialBusy(t)
	send(t, conn)
	send(t, conn)
	if _, _, err := conn.Read(t.Context()); websocket.CloseStatus(err) != websocket.StatusPolicyViolation {
		t.Errorf("got %v, want the socket closed", err)
	}
}
