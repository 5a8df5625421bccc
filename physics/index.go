package physics

import "github.com/weft/weft/ecs"

// An index maps entities to small numbers. It is a table by the entity's slot,
// since entities that are used together were mostly made together: a map missed
// the cache so often that it took a tenth of a step.
type index []indexEntry

type indexEntry struct {
	entity ecs.Entity
	number int32
}

func (x index) get(e ecs.Entity) (int32, bool) {
	if i := uint(e.Index()); i < uint(len(x)) && x[i].entity == e && e != 0 {
		return x[i].number, true
	}
	return 0, false
}

func (x index) has(e ecs.Entity) bool {
	_, ok := x.get(e)
	return ok
}

// set replaces the entry of any earlier entity in e's slot.
func (x *index) set(e ecs.Entity, number int32) {
	i := int(e.Index())
	if i >= len(*x) {
		*x = append(*x, make(index, i+1-len(*x))...)
	}
	(*x)[i] = indexEntry{e, number}
}

// take removes e's entry and returns its number, if it has one.
func (x index) take(e ecs.Entity) (int32, bool) {
	number, ok := x.get(e)
	if ok {
		x[e.Index()] = indexEntry{}
	}
	return number, ok
}
