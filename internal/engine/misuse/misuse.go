// Package misuse words the errors that the engine raises when it is used wrongly.
package misuse

import (
	"errors"
	"fmt"
)

// Error says what was attempted, by whom, and what to do instead.
type Error struct {
	Attempt string // `Set[Velocity] on entity 41:3 "rocket"`
	Where   string // `system "steer"`; filled in by whoever ran the culprit
	Remedy  string // `it has no Velocity; use Add`
	Cause   error  // that the remedy wraps, if any
}

// New returns an Error whose remedy is formatted as by fmt.Errorf.
func New(attempt, remedy string, args ...any) *Error {
	err := fmt.Errorf(remedy, args...)
	return &Error{Attempt: attempt, Remedy: err.Error(), Cause: errors.Unwrap(err)}
}

func (e *Error) Unwrap() error { return e.Cause }

func (e *Error) Error() string {
	if e.Where == "" {
		return "ecs: " + e.Attempt + ": " + e.Remedy
	}
	return "ecs: " + e.Attempt + " in " + e.Where + ": " + e.Remedy
}

// Panic panics with a New error. Code that has a world at hand fails through its guard instead.
func Panic(attempt, remedy string, args ...any) { panic(New(attempt, remedy, args...)) }
