package sim

// A constraint is as stiff as the lighter of its two bodies allows, so a light
// body under a heavy load gives way like rubber. Stiffness grows with the square
// of the rate of substeps (Macklin and others, "Small Steps in Physics
// Simulation", 2019). So an island in which a body bears many times its own
// weight splits each substep into parts, and no other island pays for that.
const (
	// bearable is the ratio of a load to a body's weight that whole substeps hold well.
	bearable = 12
	maxParts = 8
	// standardGravity turns a force into the mass that would press so hard.
	standardGravity = 9.81
)

// burden sets each island's parts, from the forces of the last step.
func (w *World) burden() {
	is := &w.islands
	uneven := false
	for i := range is.all {
		uneven = uneven || is.all[i].uneven()
	}
	if uneven {
		for k, i := range is.touching {
			if at := &is.all[is.number[is.pairs.keys[k]]]; at.uneven() {
				p := &w.pairs.Pairs[i]
				var load float32
				for k := range w.pairs.contactsOf(p) {
					load += w.pairs.contactsOf(p)[k].Forces.Load()
				}
				w.bear(at, w.places[p.a].body, w.places[p.b].body, load)
			}
		}
		for k, i := range is.jointOf {
			if at := &is.all[is.number[is.joints.keys[k]]]; at.uneven() {
				j := w.Joint(i)
				w.bear(at, j.Def.A, j.Def.B, j.forces.Point.Len())
			}
		}
	}
	for i := range is.all {
		// Changing the parts changes the sag, so it takes a clear fall in the load to undo a rise.
		at := &is.all[i]
		at.parts = min(max(at.parts, partsFor(at.burden)), partsFor(2*at.burden))
	}
}

func (is *island) uneven() bool { return is.heaviest > bearable*is.lightest }

// bear notes the force between two bodies. A load counts only up to the heaviest
// body of the island: one that is made of many light ones is spread over as many constraints.
func (w *World) bear(at *island, a, b int32, force float32) {
	if w.isDynamic(a) && w.isDynamic(b) {
		at.burden = max(at.burden, min(force/standardGravity, at.heaviest)/min(w.Body(a).Def.Mass, w.Body(b).Def.Mass))
	}
}

func partsFor(burden float32) uint8 {
	parts := uint8(1)
	for parts < maxParts && burden > bearable*float32(parts*parts) {
		parts *= 2
	}
	return parts
}
