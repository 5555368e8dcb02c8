package classroom

import "fmt"

// A RefusalKind is why a request that is well formed is refused.
type RefusalKind int

// The kinds of refusal. What is another student's is not found, so that nobody learns what others have.
const (
	NotFound RefusalKind = iota
	Forbidden
	// Conflict is for a request that the class's present state does not allow.
	Conflict
	RateLimited
)

// A Refusal is an error whose message is fit for the caller.
type Refusal struct {
	Kind    RefusalKind
	Message string
}

func (r *Refusal) Error() string { return r.Message }

func refuse(kind RefusalKind, format string, args ...any) error {
	return &Refusal{kind, fmt.Sprintf(format, args...)}
}
