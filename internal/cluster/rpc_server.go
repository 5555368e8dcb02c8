package cluster

import (
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/agon/agon/internal/sweep/store"
)

// transferTime is how long a transfer is kept after its last part was asked for.
const transferTime = 30 * time.Second

// An rpcServer answers the requests of an [rpcClient]. It ignores all that is not sealed with the token.
type rpcServer struct {
	*keys
	// A handler's error leaves the request unanswered.
	handlers map[string]func(request []byte) (reply []byte, err error)
	partSize int

	mu        sync.Mutex
	transfers map[string]*transfer
	closed    bool
	busy      sync.WaitGroup
}

// A transfer is a large request or reply, kept while it travels in parts.
type transfer struct {
	data   []byte
	expiry *time.Timer
}

func newRPCServer(k *keys) *rpcServer {
	return &rpcServer{keys: k, handlers: map[string]func([]byte) ([]byte, error){}, transfers: map[string]*transfer{}}
}

func handle[Request, Reply any](s *rpcServer, on string, answer func(Request) (Reply, error)) {
	s.handlers[s.subject(on)] = func(body []byte) ([]byte, error) {
		var request Request
		if err := decode(body, &request); err != nil {
			return nil, err
		}
		reply, err := answer(request)
		return encode(reply), err
	}
}

// listen must come after every handle.
func (s *rpcServer) listen(conn *nats.Conn) error {
	s.partSize = partSizeFor(conn)
	_, err := conn.Subscribe(s.subject("ask.*"), func(m *nats.Msg) {
		var in envelope
		if s.open(m.Subject, m.Data, &in) != nil {
			return
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.closed {
			return
		}
		s.busy.Go(func() {
			if out, ok := s.answer(m.Subject, in); ok && m.Reply != "" {
				m.Respond(s.seal(replyPurpose(m.Data), out))
			}
		})
	})
	return err
}

// close waits for the requests that are being answered.
func (s *rpcServer) close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.busy.Wait()
}

func (s *rpcServer) answer(subject string, in envelope) (out envelope, ok bool) {
	switch name := in.Hash + in.Sender; {
	case subject == s.subject(onUpload):
		return envelope{Again: !s.extend(name, in)}, true
	case subject == s.subject(onDownload):
		data := s.transfer(name)
		if in.Offset < 0 || in.Offset >= len(data) {
			return envelope{Again: true}, true
		}
		return envelope{Body: data[in.Offset:min(in.Offset+s.partSize, len(data))]}, true
	case s.handlers[subject] == nil:
		return out, false
	case name != "":
		defer s.forget(name)
		if in.Body = s.transfer(name); store.Hash(in.Body) != in.Hash {
			return envelope{Again: true}, true
		}
	}
	reply, err := s.handlers[subject](in.Body)
	if err != nil || len(reply) <= s.partSize {
		return envelope{Body: reply}, err == nil
	}
	out = envelope{Hash: store.Hash(reply), Size: len(reply)}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.keep(out.Hash).data = reply
	return out, true
}

// keep finds or makes a transfer, and puts off its expiry. The caller holds the lock.
func (s *rpcServer) keep(name string) *transfer {
	if s.transfers[name] == nil {
		s.transfers[name] = &transfer{expiry: time.AfterFunc(transferTime, func() { s.forget(name) })}
	}
	s.transfers[name].expiry.Reset(transferTime)
	return s.transfers[name]
}

func (s *rpcServer) transfer(name string) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.keep(name).data
}

// extend adds a part, and reports whether all before it are there.
func (s *rpcServer) extend(name string, part envelope) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.keep(name)
	if part.Offset == 0 && p.data == nil {
		p.data = make([]byte, 0, max(0, part.Size))
	}
	if part.Offset == len(p.data) {
		p.data = append(p.data, part.Body...)
	}
	return part.Offset < len(p.data)
}

func (s *rpcServer) forget(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p := s.transfers[name]; p != nil {
		p.expiry.Stop()
		delete(s.transfers, name)
	}
}
