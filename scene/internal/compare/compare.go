package compare

import (
	"bytes"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene/internal/format"
	"github.com/weft/weft/scene/internal/shape"
)

// Difference is a scene.Difference.
type Difference struct {
	Entity            ecs.Entity
	Name, Type, Field string
	A, B              any
}

// What stands for a type or a field where there is none.
const (
	World   = "(world)"
	Enabled = "(enabled)"
	Order   = "(order)"
)

type comparison struct {
	a, b  *Side
	yield func(Difference) bool
	alike map[[2]*shape.Shape]bool
	bytes [2][]byte // scratch
}

// Sides yields the differences of the entities in ascending order, of the links, of the values
// that belong to no entity, and of the order of rows. It reports whether it came to the end.
func Sides(a, b *Side, yield func(Difference) bool) bool {
	c := comparison{a: a, b: b, yield: yield, alike: map[[2]*shape.Shape]bool{}}
	return c.entities() && c.relations() && c.others() && c.order()
}

// value reports where two values differ, as variations of d.
func (c *comparison) value(d func() Difference, a, b value) bool {
	if c.equal(a, b) {
		return true
	}
	within := descent{c, d()}
	return within.values(within.about.Field, a, b)
}

// equal reports whether two values have one shape and do not differ.
func (c *comparison) equal(a, b value) bool {
	if a.shape == nil || b.shape == nil {
		return false
	}
	shapes := [2]*shape.Shape{a.shape, b.shape}
	alike, known := c.alike[shapes]
	if !known {
		alike = a.shape.String() == b.shape.String()
		c.alike[shapes] = alike
	}
	if !alike || !a.shape.Has(shape.Blob.Set()) && bytes.Equal(a.data, b.data) {
		return alike
	}
	c.bytes[0], c.bytes[1] = a.canonical(c.bytes[0][:0]), b.canonical(c.bytes[1][:0])
	return bytes.Equal(c.bytes[0], c.bytes[1])
}

func (c *comparison) entities() bool {
	for index := range max(len(c.a.places), len(c.b.places)) {
		a, b := c.a.at(index), c.b.at(index)
		more := true
		switch {
		case a.handle() != b.handle():
			more = (a.table == nil || c.yield(Difference{Entity: ecs.Entity(a.handle()), Name: a.name(), A: a.types()})) &&
				(b.table == nil || c.yield(Difference{Entity: ecs.Entity(b.handle()), Name: b.name(), B: b.types()}))
		case a.table != nil:
			more = c.entity(a, b)
		}
		if !more {
			return false
		}
	}
	return true
}

func (c *comparison) entity(a, b entity) bool {
	for i, k := 0, 0; i < len(a.table.Columns) || k < len(b.table.Columns); {
		var left, right value
		var name string
		onA, onB := true, true
		inA := k == len(b.table.Columns) || i < len(a.table.Columns) && a.table.Columns[i].Type.Name <= b.table.Columns[k].Type.Name
		inB := !inA || k < len(b.table.Columns) && a.table.Columns[i].Type.Name == b.table.Columns[k].Type.Name
		if inA {
			column := &a.table.Columns[i]
			name = column.Type.Name
			left = a.cell(column)
			onA = column.On(a.row)
			i++
		}
		if inB {
			column := &b.table.Columns[k]
			name = column.Type.Name
			right = b.cell(column)
			onB = column.On(b.row)
			k++
		}
		here := func() Difference { return Difference{Entity: ecs.Entity(a.handle()), Name: a.name(), Type: name} }
		if !c.value(here, left, right) {
			return false
		}
		if inA && inB && onA != onB {
			d := here()
			d.Field, d.A, d.B = Enabled, onA, onB
			if !c.yield(d) {
				return false
			}
		}
	}
	return true
}

func (c *comparison) relations() bool {
	names := map[string]bool{}
	for _, links := range slices.Concat(c.a.File.Links, c.b.File.Links) {
		names[links.Type.Name] = true
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if !c.links(name, c.a.links(name), c.b.links(name)) {
			return false
		}
	}
	return true
}

func (c *comparison) links(name string, a, b []link) bool {
	byEnds := func(links []link) map[[2]uint64]value {
		values := make(map[[2]uint64]value, len(links))
		for _, l := range links {
			values[l.ends] = l.value
		}
		return values
	}
	inA, inB := byEnds(a), byEnds(b)
	onlyInB := slices.DeleteFunc(slices.Clone(b), func(l link) bool { return inA[l.ends].shape != nil })
	for _, l := range slices.Concat(a, onlyInB) {
		here := func() Difference {
			source := l.value.side.at(int(l.ends[0] >> 32))
			return Difference{Entity: ecs.Entity(l.ends[0]), Name: source.name(), Type: name, Field: fmt.Sprintf("[%v]", ecs.Entity(l.ends[1]))}
		}
		if !c.value(here, inA[l.ends], inB[l.ends]) {
			return false
		}
	}
	common := func(links []link, other map[[2]uint64]value) (ends [][2]ecs.Entity) {
		for _, l := range links {
			if other[l.ends].shape != nil {
				ends = append(ends, [2]ecs.Entity{ecs.Entity(l.ends[0]), ecs.Entity(l.ends[1])})
			}
		}
		return ends
	}
	return firstOutOfOrder(Difference{Type: name, Field: Order}, common(a, inB), common(b, inA), c.yield)
}

// firstOutOfOrder reports the first position at which two orders of the same things differ.
func firstOutOfOrder[T comparable](d Difference, a, b []T, yield func(Difference) bool) bool {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			d.Field, d.A, d.B = fmt.Sprintf("%s[%d]", d.Field, i), a[i], b[i]
			return yield(d)
		}
	}
	return true
}

// named is a resource, the events of a type, or the state of a job.
type named struct {
	name    string
	purpose format.Purpose
	plain   bool // it is a resource with no SaveState
}

// named yields the values that belong to no entity. Events come as one list.
func (s *Side) named(yield func(named, value) bool) {
	seen := map[named]int{}
	for _, v := range s.File.Values {
		key, held := named{v.Name, v.Purpose, v.Purpose == format.Resource && v.State == ""}, value{s, v.Shape, v.Data}
		if v.Purpose == format.World || v.Purpose == format.Filter {
			continue
		}
		if v.Purpose == format.Events || v.Count != 1 {
			held = value{s, shape.ListOf(v.Shape), append(shape.AppendCount(nil, v.Count, v.Shape), v.Data...)}
		}
		seen[key]++
		if seen[key] > 1 {
			key.name = fmt.Sprintf("%s #%d", key.name, seen[key])
		}
		if !yield(key, held) {
			return
		}
	}
}

// others compares the events, the plain resources, and the states that both sides have.
func (c *comparison) others() bool {
	inA, inB := maps.Collect(iter.Seq2[named, value](c.a.named)), maps.Collect(iter.Seq2[named, value](c.b.named))
	compare := func(key named) bool {
		a, b := inA[key], inB[key]
		switch {
		case a.shape != nil && b.shape != nil || key.purpose == format.Events:
		case !key.plain || !c.a.hasResources || !c.b.hasResources:
			return true
		case a.shape == nil:
			a = b.zero()
		default:
			b = a.zero()
		}
		return c.value(func() Difference { return Difference{Type: key.name} }, a, b)
	}
	for key := range c.a.named {
		if !compare(key) {
			return false
		}
	}
	for key := range c.b.named {
		if inA[key].shape == nil && !compare(key) {
			return false
		}
	}
	return true
}

// order compares the order of the entities that both sides have, and failing a difference there, where their chunks end.
func (c *comparison) order() bool {
	common := func(s, other *Side) (entities []ecs.Entity) {
		for handle := range s.handles {
			if other.has(handle) {
				entities = append(entities, ecs.Entity(handle))
			}
		}
		return entities
	}
	a, b := common(c.a, c.b), common(c.b, c.a)
	if !slices.Equal(a, b) || len(a) != c.a.File.Entities() || len(b) != c.b.File.Entities() {
		return firstOutOfOrder(Difference{Type: World, Field: Order}, a, b, c.yield)
	}
	return firstOutOfOrder(Difference{Type: World, Field: "(chunk ends)"}, c.a.chunkEnds(), c.b.chunkEnds(), c.yield)
}

// chunkEnds returns the number of entities up to the end of each chunk that has any.
func (s *Side) chunkEnds() (ends []int) {
	for i, table := range s.chunks {
		for _, end := range table {
			if end > 0 {
				ends = append(ends, s.File.Tables[i].First+end)
			}
		}
	}
	return ends
}
