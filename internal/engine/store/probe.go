package store

// Probe watches writes and direct calls, for diagnostics. It changes nothing.
type Probe interface {
	// Writing is called before write access to a block is handed out, on any
	// goroutine. The writer's clock tells who that is.
	Writing(writer *Clock, col *Column, chunk int)
	// Calling is called before a direct change, and Called after a structural
	// one. t and e may be zero.
	Calling(op string, t *Type, e Entity)
	Called()
	// Site identifies the line of the user's code that has called the engine.
	Site() uintptr
}

// SetProbe sets the probe, or with nil takes it away.
func (s *Store) SetProbe(p Probe) {
	s.Probe = p
	s.Listing++ // so that queries notice when they next refresh, and need not ask on every write
}
