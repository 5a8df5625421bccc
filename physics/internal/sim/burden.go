package sim

import "github.com/weft/weft/geom"

// This file handles high mass ratios, by adaptive substepping.
//
// A soft constraint is only as stiff as the lighter of its two bodies allows, so a light body
// under a heavy load gives way like rubber. Stiffness grows with the square of the rate of
// substeps (Macklin and others, "Small Steps in Physics Simulation", 2019). So an island in
// which a body bears many times its own weight splits each substep into "parts", and no other
// island pays for that. The island's "burden" is the highest ratio of a load to the weight of
// the lighter body that bears it.
const (
	maxParts = 16
	// smallIsland is the number of bodies up to which parts are cheap enough to be generous with.
	smallIsland = 64
	// standardGravity turns a force into the mass that would press so hard.
	standardGravity = 9.81
)

// A split is the number of parts into which an island cuts each substep, with the counters
// that keep that from flickering. The island's bodies carry it from step to step.
type split struct {
	parts  uint8
	strain uint8 // the steps for which it has needed more
	grace  uint8 // the steps for which it keeps them, whatever the load
}

// adapt raises the parts to what is needed, and after a delay lowers them to what is ample.
// The hysteresis is there because a change of parts changes the sag, and so the measured load,
// which must not undo the change. Jointed bodies are jerked about all the time, so with wait
// set a load has to last before it counts.
func (s *split) adapt(needed, ample uint8, wait bool) {
	const jerk, patience = 3, 15 // steps
	switch {
	case needed > s.parts && wait && s.parts > 0 && s.strain < jerk:
		s.strain++
	case ample >= s.parts:
		*s = split{parts: max(s.parts, needed), grace: patience}
	case s.grace > 0:
		s.strain = 0
		s.grace--
	default:
		*s = split{parts: ample, grace: patience}
	}
}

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
			if a, b := w.graph.endsOf(i); w.mayStrain(at, a, b) {
				at.bear(w.Body(a), w.Body(b), w.Joint(i).forces.Point.Len())
			}
		}
	}
	for i := range is.all {
		at := &is.all[i]
		at.split.adapt(at.partsFor(at.burden), at.partsFor(2*at.burden), at.jointed)
	}
}

// isStack reports whether an island may be a single column, in which the lowest contact bears
// all the rest and the sag of every contact adds up.
func (is *island) isStack() bool { return is.size <= smallIsland && !is.jointed }

// greatestLoad returns the most mass that counts as a load. Outside stacks, a load
// of many bodies is spread over as many constraints.
func (is *island) greatestLoad() float32 {
	if is.isStack() {
		return is.mass - is.lightest
	}
	return is.heaviest
}

// strains reports whether the greatest load would be too much for a body of some mass.
func (is *island) strains(mass float32) bool { return is.greatestLoad() > is.bearable()*mass }

func (is *island) uneven() bool { return is.strains(is.lightest) }

// bearable returns the ratio of a load to a body's weight that whole substeps hold well.
func (is *island) bearable() float32 {
	switch {
	case is.jointed: // joints are stiffer than contacts
		return 24
	case is.isStack():
		return 6
	}
	return 12
}

// mayStrain reports whether a constraint has a body so light that it may need parts.
func (w *World) mayStrain(at *island, a, b int32) bool {
	if !w.isDynamic(a) || !w.isDynamic(b) {
		return false
	}
	is := &w.islands
	return at.strains(is.seated[is.seats[a]].mass) || at.strains(is.seated[is.seats[b]].mass)
}

func (w *World) bearContacts(at *island, p *pair) {
	if p.braced || !w.mayStrain(at, w.places[p.a].body, w.places[p.b].body) {
		return
	}
	a, b := w.Body(w.places[p.a].body), w.Body(w.places[p.b].body)
	contacts := w.pairs.contactsOf(p)
	var load float32
	for k := range contacts {
		c := &contacts[k]
		force := c.Forces.Load()
		// The last step's force would come too late for a heavy body that lands, so predict it. Not in
		// a jointed island: there a heavy body that meets a light one is mostly a limb brushing its
		// clothes.
		if !at.jointed {
			force = max(force, w.pressure(a, b, c.Normal))
		}
		load += force
	}
	at.bear(a, b, load)
}

// pressure returns how much of its weight the heavier of two bodies is about to put
// on the other. The normal pushes a.
func (w *World) pressure(a, b *Body, normal geom.Vec3) float32 {
	closing := max(b.Linear.Sub(a.Linear).Dot(normal), 0)
	if b.Def.Mass > a.Def.Mass {
		a, normal = b, normal.Neg()
	}
	return float32(min(closing/w.dt-w.settings.Gravity.Dot(normal), standardGravity) * a.Def.Mass)
}

// bear notes the force between two bodies.
func (is *island) bear(a, b *Body, force float32) {
	is.burden = max(is.burden, min(force/standardGravity, is.greatestLoad())/min(a.Def.Mass, b.Def.Mass))
}

func (is *island) partsFor(burden float32) uint8 {
	most := uint8(maxParts)
	if is.size > smallIsland {
		most /= 4
	}
	// Two parts hold only twice the load of one, since they have gentler springs.
	parts, limit := uint8(1), is.bearable()
	for parts < most && burden > limit {
		parts *= 2
		limit = is.bearable() / 2 * float32(parts) * float32(parts)
	}
	return parts
}
