package relation

import (
	"slices"

	"github.com/weft/weft/internal/engine/entity"
)

// A Listener is told what Relate and Remove are about to do, and changes no link itself.
// It is not told of what a Set does to many links at once.
type Listener interface {
	Making(source, target entity.Entity)
	Removing(at Link)
}

// A Cursor is one of the links of a type, or none.
type Cursor struct {
	Links *Links
	At    Link
}

// Listen adds a listener.
func (l *Links) Listen(listener Listener) { l.listeners = append(l.listeners, listener) }

// Unlisten undoes Listen.
func (l *Links) Unlisten(listener Listener) {
	l.listeners = slices.DeleteFunc(l.listeners, func(other Listener) bool { return other == listener })
}

// Heard reports whether there is any listener.
func (l *Links) Heard() bool { return len(l.listeners) > 0 }
