package classroom

import "fmt"

// A Ground is why a request that is well formed is refused.
type Ground int

// The grounds. What is another student's is not found, so that nobody learns what others have.
const (
	NotFound Ground = iota
	Forbidden
	// Untimely is for what the state of things does not allow now.
	Untimely
	TooOften
)

// A Refusal is an error whose message is fit for the caller.
type Refusal struct {
	Ground  Ground
	Message string
}

func (r *Refusal) Error() string { return r.Message }

func refuse(g Ground, format string, args ...any) error {
	return &Refusal{g, fmt.Sprintf(format, args...)}
}
