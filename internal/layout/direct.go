package layout

// DirectEntities returns the offsets of the entities in a value, and whether
// those are all that Remap visits. It lets a caller remap in a loop of its own.
func (l *Layout) DirectEntities() (offsets []uintptr, all bool) {
	return l.entities, len(l.nested) == 0
}
