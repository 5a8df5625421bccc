package ecs

// Enabled returns the rows of a chunk that have the component switched on: row i is
// bit i%64 of word i/64. With the tag "present", which keeps chunks whole, it lets
// a loop for cmd/weftvec work on many rows at once however they are switched.
func (t term) Enabled(c Chunk) [4]uint64 { return t.field.EnabledRows("Enabled", c.run) }
