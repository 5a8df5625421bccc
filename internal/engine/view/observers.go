package view

import (
	"time"

	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/world"
)

// Observer is an observer.
type Observer struct{ observer *world.Observer }

// Observers yields the observers, in the order in which they are called.
func (w *World) Observers(yield func(Observer) bool) {
	for _, o := range w.parts().Observers() {
		if !yield(Observer{o}) {
			return
		}
	}
}

// Name returns the observer's name.
func (o Observer) Name() string { return o.observer.Name }

// String words it as in `observer "name"`.
func (o Observer) String() string { return o.observer.String() }

// Trigger words what it waits for, as in "OnAdd[Burning]".
func (o Observer) Trigger() string {
	trigger := o.observer.Occasion.String()
	if t := o.observer.Type; t != nil {
		trigger += "[" + t.Name + "]"
	}
	return trigger
}

// Meter reports each call of the observer to count, until the result is called.
func (o Observer) Meter(count func(entities int, took time.Duration)) (remove func()) {
	observe := o.observer.Observe
	o.observer.Observe = func(c query.Chunk) {
		start := time.Now()
		observe(c)
		count(c.N, time.Since(start))
	}
	return func() { o.observer.Observe = observe }
}
