package sim

import (
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/solver"
)

// sleepAfter is how long, in seconds, a whole island must be slow to fall asleep.
const sleepAfter = 0.5

// A sleepingIsland holds the bodies of an island, and the contacts that it will wake with. No step reads or
// changes it, so saved states share it.
type sleepingIsland struct {
	Bodies []int32
	Pairs  pairList
}

// A sleepStock hands out the memory of sleeping islands, so that few of them cost an allocation.
type sleepStock struct {
	islands  []sleepingIsland
	bodies   []int32
	pairs    []pair
	contacts []solver.Contact
}

// carve returns an empty slice with room for n.
func carve[T any](stock *[]T, n int) []T {
	if len(*stock) < n {
		*stock = make([]T, max(n, 32))
	}
	s := (*stock)[:0:n]
	*stock = (*stock)[n:]
	return s
}

// Wake makes a dynamic body, and so its island, take part in the coming steps.
func (w *World) Wake(i int32) {
	if w.isDynamic(i) {
		w.rouse(i)
		w.bodies.edit(i).still = 0
	}
}

// rouse wakes a dynamic body's island, which may go back to sleep at once.
func (w *World) rouse(i int32) {
	b := w.Body(i)
	if b.awake {
		return
	}
	n := w.Body(b.head).sleepers
	if n == nil { // it is new
		w.enlist(i)
		return
	}
	w.bodies.edit(b.head).sleepers = nil
	for _, member := range n.Bodies {
		w.enlist(member)
	}
	for _, p := range n.Pairs.Pairs {
		w.pairs.add(&n.Pairs, p)
	}
}

func (w *World) enlist(body int32) {
	b := w.bodies.edit(body)
	b.awake = true
	b.head = body
	w.untidy = true
	w.awake = append(w.awake, body)
	for i := range w.ShapesOf(body) {
		w.shapes.edit(i).seek = true // it has kept only the pairs that touched
		w.places[i].plain = false
	}
}

// alarm has the step wake whatever is near a shape that is not dynamic. A dynamic
// one needs no alarm: all that touches it is in its island.
func (w *World) alarm(s *Shape) {
	if s.motion != Dynamic && !s.Def.Sensor && !s.fat.IsEmpty() {
		w.alarms = append(w.alarms, s.fat)
	}
}

func (w *World) soundAlarms() {
	wk := &w.workers[0]
	for _, box := range w.alarms {
		wk.near = w.trees[Dynamic].AppendOverlaps(wk.near[:0], box)
		for _, i := range wk.near {
			w.Wake(w.places[i].body)
		}
	}
	w.alarms = w.alarms[:0]
}

// rest sets aside the islands that are ready to sleep, and the kinematic bodies that have stopped.
func (w *World) rest() {
	is := &w.islands
	for k, i := range w.awake {
		if seat := &is.seated[k]; seat.dynamic {
			w.moved = append(w.moved, Moved{seat.id, i})
			if seat.restless {
				is.of(int32(k)).restless = true
			}
		}
	}
	w.stats.Awake = len(w.moved)

	napping := false
	for k, i := range w.awake {
		switch seat := &is.seated[k]; {
		case seat.dynamic && !is.of(int32(k)).restless:
			w.lull(i, is.of(int32(k)))
			napping = true
		case !seat.dynamic && !seat.restless:
			w.bodies.edit(i).awake = false
		default:
			continue
		}
		w.untidy = true
		w.halt(i)
	}
	if napping {
		w.stowPairs()
	}
	w.tidyAwake()
}

func (w *World) lull(body int32, at *island) {
	b := w.bodies.edit(body)
	if at.sleepers == nil {
		at.sleepers = &append(carve(&w.stock.islands, 1), sleepingIsland{Bodies: carve(&w.stock.bodies, at.size)})[0]
		b.sleepers = at.sleepers
	}
	at.sleepers.Bodies = append(at.sleepers.Bodies, body)
	b.awake = false
	b.head = at.sleepers.Bodies[0]
	b.Linear = geom.Vec3{}
	b.Angular = geom.Vec3{}
}

// stowPairs moves the contacts of the islands that have fallen asleep into their sleepingIsland.
func (w *World) stowPairs() {
	list := &w.pairs
	for i := range list.Pairs {
		if at := w.nappingIsland(&list.Pairs[i]); at != nil {
			at.pairs, at.contacts = at.pairs+1, at.contacts+int(list.Pairs[i].count)
		}
	}
	kept, sorted := list.Pairs[:0], 0
	for i, p := range list.Pairs {
		if at := w.nappingIsland(&p); at != nil {
			if at.sleepers.Pairs.Pairs == nil {
				at.sleepers.Pairs = pairList{Pairs: carve(&w.stock.pairs, at.pairs), Contacts: carve(&w.stock.contacts, at.contacts)}
			}
			at.sleepers.Pairs.add(list, p)
			continue
		}
		kept = append(kept, p)
		if i < list.Sorted {
			sorted++
		}
	}
	list.Pairs, list.Sorted = kept, sorted
}

// nappingIsland returns the island of a pair's contacts, if it has any and that has fallen asleep.
func (w *World) nappingIsland(p *pair) *island {
	if p.count == 0 {
		return nil
	}
	held := &w.places[p.a]
	if held.motion != Dynamic {
		held = &w.places[p.b]
	}
	if at := w.islands.of(w.islands.seats[held.body]); at.sleepers != nil {
		return at
	}
	return nil
}
