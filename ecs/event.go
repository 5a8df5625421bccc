package ecs

import (
	"reflect"

	"github.com/weft/weft/internal/engine/event"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/schedule"
)

// Send is a field that sends events of type T, which can be any Go type. They
// are ordered by job, then by chunk, then as sent. Outside jobs, use [NewSend].
type Send[T any] struct{ lane *event.Lane }

// NewSend returns a sender for use outside systems.
func NewSend[T any](w *World) Send[T] {
	return NewQuery[struct {
		Query
		Events Send[T]
	}](w).Events
}

func (b *binder) channel(t reflect.Type, writes bool) *event.Channel {
	ch := b.core.Channel(t)
	b.job.Claims = append(b.job.Claims, schedule.Claim{Key: ch, Name: "events " + ch.Name, Writes: writes, Events: true})
	return ch
}

func (s *Send[T]) bind(b *binder) {
	writer := b.channel(reflect.TypeFor[T](), true).NewWriter(&b.core.Store.Guard, &b.job.Owner, b.workers())
	b.job.Openers = append(b.job.Openers, writer)
	b.job.Forkers = append(b.job.Forkers, writer)
	s.lane = writer.Main()
}

// For returns the sender that UpdateParallel uses for a chunk. In other code it returns s.
func (s Send[T]) For(c Chunk) Send[T] {
	if s.lane == nil {
		query.Unbound("Send.For")
	}
	return Send[T]{s.lane.Writer.For(c.run)}
}

// Send sends one event.
func (s Send[T]) Send(value T) {
	p := s.lane.Next()
	*mem.As[T](p) = value
	s.lane.Vet(p)
}

// Receive is a field that reads events of type T. Each reader sees each event
// once, however often it runs. Events do not wait for a system that is disabled
// or whose requirement is unmet, and wait at most 1,024 updates for a manual
// group, or for a query outside systems to Advance.
type Receive[T any] struct{ reader *event.Reader }

func (r *Receive[T]) bind(b *binder) {
	b.needsRuns()
	job := b.job
	r.reader = b.channel(reflect.TypeFor[T](), false).NewReader(job.Holds, &job.Owner.Presents)
	job.Openers = append(job.Openers, r.reader)
	job.Detachers = append(job.Detachers, r.reader.Detach)
	job.Owner.Consumers = append(job.Owner.Consumers, r.reader.Consume)
}

func (r Receive[T]) bound() *event.Reader {
	if r.reader == nil {
		query.Unbound("Receive")
	}
	return r.reader
}

// All returns the events sent since the job's last run. Do not write to the slice, or keep it.
func (r Receive[T]) All() []T { return mem.Slice[T](r.bound().Unread()) }

// Missed returns how many events, before those, were dropped while the reader was not running.
func (r Receive[T]) Missed() int { return r.bound().Missed() }
