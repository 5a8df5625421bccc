// Package misuse words the errors that the engine raises when it is used wrongly.
package misuse

import "fmt"

// Error says what was attempted, by whom, and what to do instead.
type Error struct {
	Attempt string // `Set[Velocity] on entity 41:3 "rocket"`
	Where   string // `system "steer"`; filled in by whoever ran the culprit
	Remedy  string // `it has no Velocity; use Add`
}

// New returns an Error whose remedy is formatted as by fmt.Sprintf.
func New(attempt, remedy string, args ...any) *Error {
	return &Error{Attempt: attempt, Remedy: fmt.Sprintf(remedy, args...)}
}

func (e *Error) Error() string {
	if e.Where == "" {
		return "ecs: " + e.Attempt + ": " + e.Remedy
	}
	return "ecs: " + e.Attempt + " in " + e.Where + ": " + e.Remedy
}
