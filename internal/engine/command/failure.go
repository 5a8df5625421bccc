package command

import (
	"errors"
	"fmt"

	"github.com/weft/weft/internal/engine/misuse"
	"github.com/weft/weft/internal/engine/store"
)

// Failure is a command that could not be carried out.
type Failure struct {
	Op     string
	Type   *store.Type // may be nil
	Entity Entity      // may be zero
	// Recorder is the name of the system or observer that recorded it, if any.
	Recorder string
	Err      error
}

// maxErrors bounds the errors of one playback: a loop can fail a million times.
const maxErrors = 16

// fail notes that a command of a buffer has failed.
func (p *Player) fail(b *Buffer, kind Kind, t *store.Type, e Entity, remedy string, args ...any) {
	p.failures++
	if p.failures > maxErrors {
		return
	}
	attempt := kind.String()
	if t != nil {
		attempt += "[" + t.Name + "]"
	}
	if e != 0 {
		attempt += " on " + p.store.Describe(e)
	}
	err := misuse.New(attempt, remedy, args...)
	err.Where = b.Owner.String()
	p.errs = append(p.errs, p.publish(Failure{kind.String(), t, e, b.Owner.Name, err}))
}

// takeErrors returns the failures since it was last called, joined.
func (p *Player) takeErrors() error {
	if p.failures == 0 {
		return nil
	}
	if p.failures > maxErrors {
		p.errs = append(p.errs, fmt.Errorf("ecs: %d more commands failed", p.failures-maxErrors))
	}
	err := errors.Join(p.errs...)
	p.errs, p.failures = nil, 0
	return err
}
