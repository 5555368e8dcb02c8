package cluster

import (
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/agon/agon/internal/sweep/store"
)

// parcelTime is how long a parcel is kept after its last part was asked for.
const parcelTime = 30 * time.Second

// A desk answers the requests that come by a [line]. It ignores all that is not sealed with the token.
type desk struct {
	*keys
	// A handler's error leaves the request unanswered.
	handlers map[string]func(request []byte) (reply []byte, err error)
	partSize int

	mu      sync.Mutex
	parcels map[string]*parcel
	closed  bool
	busy    sync.WaitGroup
}

type parcel struct {
	data   []byte
	expiry *time.Timer
}

func newDesk(k *keys) *desk {
	return &desk{keys: k, handlers: map[string]func([]byte) ([]byte, error){}, parcels: map[string]*parcel{}}
}

func handle[Request, Reply any](d *desk, on string, answer func(Request) (Reply, error)) {
	d.handlers[d.subject(on)] = func(body []byte) ([]byte, error) {
		var request Request
		if err := decode(body, &request); err != nil {
			return nil, err
		}
		reply, err := answer(request)
		return encode(reply), err
	}
}

// listen must come after every handle.
func (d *desk) listen(conn *nats.Conn) error {
	d.partSize = partSizeFor(conn)
	_, err := conn.Subscribe(d.subject("ask.*"), func(m *nats.Msg) {
		var in envelope
		if d.open(m.Subject, m.Data, &in) != nil {
			return
		}
		d.mu.Lock()
		defer d.mu.Unlock()
		if d.closed {
			return
		}
		d.busy.Go(func() {
			if out, ok := d.answer(m.Subject, in); ok && m.Reply != "" {
				m.Respond(d.seal(answering(m.Data), out))
			}
		})
	})
	return err
}

// close waits for the requests in hand.
func (d *desk) close() {
	d.mu.Lock()
	d.closed = true
	d.mu.Unlock()
	d.busy.Wait()
}

func (d *desk) answer(subject string, in envelope) (out envelope, ok bool) {
	switch name := in.Hash + in.Sender; {
	case subject == d.subject(onUpload):
		return envelope{Again: !d.extend(name, in)}, true
	case subject == d.subject(onDownload):
		data := d.parcel(name)
		if in.Offset < 0 || in.Offset >= len(data) {
			return envelope{Again: true}, true
		}
		return envelope{Body: data[in.Offset:min(in.Offset+d.partSize, len(data))]}, true
	case d.handlers[subject] == nil:
		return out, false
	case name != "":
		defer d.forget(name)
		if in.Body = d.parcel(name); store.Hash(in.Body) != in.Hash {
			return envelope{Again: true}, true
		}
	}
	reply, err := d.handlers[subject](in.Body)
	if err != nil || len(reply) <= d.partSize {
		return envelope{Body: reply}, err == nil
	}
	out = envelope{Hash: store.Hash(reply), Size: len(reply)}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.keep(out.Hash).data = reply
	return out, true
}

// keep finds or makes a parcel, and puts off its expiry. The caller holds the lock.
func (d *desk) keep(name string) *parcel {
	if d.parcels[name] == nil {
		d.parcels[name] = &parcel{expiry: time.AfterFunc(parcelTime, func() { d.forget(name) })}
	}
	d.parcels[name].expiry.Reset(parcelTime)
	return d.parcels[name]
}

func (d *desk) parcel(name string) []byte {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.keep(name).data
}

// extend adds a part, and reports whether all before it are there.
func (d *desk) extend(name string, part envelope) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	p := d.keep(name)
	if part.Offset == 0 && p.data == nil {
		p.data = make([]byte, 0, max(0, part.Size))
	}
	if part.Offset == len(p.data) {
		p.data = append(p.data, part.Body...)
	}
	return part.Offset < len(p.data)
}

func (d *desk) forget(name string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if p := d.parcels[name]; p != nil {
		p.expiry.Stop()
		delete(d.parcels, name)
	}
}
