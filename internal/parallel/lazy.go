package parallel

import "sync"

// A Lazy is a value that is made at its first use, and is never the zero value. Unlike with
// [sync.OnceValues] a failure is not kept, since it may only be that the caller's context had ended.
type Lazy[T comparable] struct {
	mu    sync.Mutex
	value T
}

// Get returns the value, and calls build if there is none yet.
func (l *Lazy[T]) Get(build func() (T, error)) (T, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var none T
	if l.value == none {
		value, err := build()
		if err != nil {
			return none, err
		}
		l.value = value
	}
	return l.value, nil
}
