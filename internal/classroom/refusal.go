package classroom

import "fmt"

// A RefusalKind is why a request that is well formed is refused.
type RefusalKind int

// The grounds. What is another student's is not found, so that nobody learns what others have.
const (
	NotFound RefusalKind = iota
	Forbidden
	// Conflict is for what the state of things does not allow now.
	Conflict
	RateLimited
)

// A Refusal is an error whose message is fit for the caller.
type Refusal struct {
	Kind    RefusalKind
	Message string
}

func (r *Refusal) Error() string { return r.Message }

func refuse(g RefusalKind, format string, args ...any) error {
	return &Refusal{g, fmt.Sprintf(format, args...)}
}
