package sim

// A constraint is as stiff as the lighter of its two bodies allows, so a light
// body under a heavy load gives way like rubber. Stiffness grows with the square
// of the rate of substeps (Macklin and others, "Small Steps in Physics
// Simulation", 2019). So an island in which a body bears many times its own
// weight splits each substep into parts, and no other island pays for that.
const (
	// bearable is the ratio of a load to a body's weight that whole substeps hold well.
	bearable = 12
	maxParts = 16
	// smallIsland is the number of bodies up to which parts are cheap enough to be generous with.
	smallIsland = 64
	// standardGravity turns a force into the mass that would press so hard.
	standardGravity = 9.81
)

// burden sets each island's parts, from the forces that it has had or is about to.
func (w *World) burden() {
	is := &w.islands
	for _, seat := range is.joints.keys {
		is.of(seat).jointed = true
	}
	for k, i := range is.touching {
		if at := is.of(is.pairs.keys[k]); at.uneven() {
			w.bearContacts(at, &w.pairs.Pairs[i])
		}
	}
	for k, i := range is.jointOf {
		if at := is.of(is.joints.keys[k]); at.uneven() {
			if j := w.Joint(i); w.isDynamic(j.Def.A) && w.isDynamic(j.Def.B) {
				at.bear(w.Body(j.Def.A), w.Body(j.Def.B), j.forces.Point.Len())
			}
		}
	}
	for i := range is.all {
		// Changing the parts changes the sag, so it takes a clear fall in the load to undo a rise.
		at := &is.all[i]
		at.parts = min(max(at.parts, at.partsFor(at.burden)), at.partsFor(2*at.burden))
	}
}

// isStack reports whether an island may be a mere column, in which one constraint
// bears all the rest, and whose every sag adds up.
func (is *island) isStack() bool { return is.size <= smallIsland && !is.jointed }

// greatestLoad returns the most mass that counts as a load. Outside stacks, a load
// of many bodies is spread over as many constraints.
func (is *island) greatestLoad() float32 {
	if is.isStack() {
		return is.mass - is.lightest
	}
	return is.heaviest
}

func (is *island) uneven() bool { return is.partsFor(is.greatestLoad()/is.lightest) > 1 }

func (w *World) bearContacts(at *island, p *pair) {
	if w.places[p.a].motion != Dynamic || w.places[p.b].motion != Dynamic {
		return
	}
	a, b := w.Body(w.places[p.a].body), w.Body(w.places[p.b].body)
	contacts := w.pairs.contactsOf(p)
	var load float32
	for k := range contacts {
		c := &contacts[k]
		// The last step's force would come too late for a heavy body that lands.
		heavy, out := a, c.Normal
		if b.Def.Mass > a.Def.Mass {
			heavy, out = b, c.Normal.Neg()
		}
		pressing := max(b.Linear.Sub(a.Linear).Dot(c.Normal), 0)/w.dt - w.settings.Gravity.Dot(out)
		load += max(c.Forces.Load(), min(pressing, standardGravity)*heavy.Def.Mass)
	}
	at.bear(a, b, load)
}

// bear notes the force between two bodies.
func (is *island) bear(a, b *Body, force float32) {
	is.burden = max(is.burden, min(force/standardGravity, is.greatestLoad())/min(a.Def.Mass, b.Def.Mass))
}

func (is *island) partsFor(burden float32) uint8 {
	if burden <= bearable/2 || burden <= bearable && !is.isStack() {
		return 1
	}
	each, most := float32(bearable), uint8(maxParts/4)
	if is.size <= smallIsland {
		each, most = bearable/4, maxParts
	}
	parts := uint8(2)
	for parts < most && burden > each*float32(parts)*float32(parts) {
		parts *= 2
	}
	return parts
}
