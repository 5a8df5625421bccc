package layout

// A Route is what a walk has passed on its way to a value. That decides whether
// the entities there are within reach. The zero Route is where a walk begins.
type Route uint8

const (
	viaImmutable Route = 1 << iota // a field so tagged
	outOfReach
	viaPointer
	viaRemapper // that is itself within reach
)

// Enter returns the route to what a value holds or refers to.
func (r Route) Enter(l *Layout) Route {
	if r&outOfReach == 0 && (l.Remaps || l.pointsToRemapper() && r&viaImmutable == 0) {
		r |= viaRemapper
	}
	if l.Kind == Map || l.Kind >= Slice && r&viaImmutable != 0 {
		r |= outOfReach
	}
	if l.Kind == Pointer {
		r |= outOfReach | viaPointer
	}
	return r
}

// Through returns the route to a field of the struct that r has entered.
func (r Route) Through(f *Field) Route {
	if f.Immutable {
		return r | viaImmutable
	}
	return r
}

// Remapped reports whether a RemapEntities method answers for what lies here.
func (r Route) Remapped() bool { return r&viaRemapper != 0 }

// Reached reports whether Remap would come to an entity here.
func (r Route) Reached() bool { return r&outOfReach == 0 || r.Remapped() }
