package jobs

// A Value is a [Container] of one Go value, such as a map or a grid. Access to
// it stands for access to everything that the value refers to.
type Value[T any] struct {
	guard
	value T
}

// NewValue returns a container of v for jobs of p. Panics use its name.
func NewValue[T any](p *Pool, name string, v T) *Value[T] {
	return &Value[T]{newGuard("NewValue", p, "value", name), v}
}

const valueRemedy = "write an Array or push to a Queue, and combine the results in a later job"

// Read returns the value.
func (v *Value[T]) Read(s *Scope) T {
	v.checkAlone(s, "Read", reading, valueRemedy)
	return v.value
}

// Write returns a pointer to the value, valid for as long as a [Reader] would
// be. It panics in a parallel job.
func (v *Value[T]) Write(s *Scope) *T {
	v.checkAlone(s, "Write", writing, valueRemedy)
	return &v.value
}
