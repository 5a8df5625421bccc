// Package relation keeps typed links between entities, outside the tables, so
// that a relationship makes no archetype and moves no row.
package relation

import (
	"cmp"
	"slices"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// End is one end of a link.
type End int

// The ends.
const (
	Source End = iota
	Target
)

// Link is the index of a link. Zero is none.
type Link int32

// pair is the entities at the ends of a link.
type pair = [2]entity.Entity

// link is a node of two rings, which are circular doubly linked lists in the order of
// creation: one of the links with its source, and one of the links with its target.
type link struct {
	ends       pair
	next, prev [2]Link
	serial     uint64
}

// Links holds the links of one relation type.
type Links struct {
	Type *store.Type

	arrays
	idle   mem.Idle[arrays]
	stamps stamps
	set    *Set
	// listeners is empty unless the type has observers.
	listeners []Listener
	// version is new after every change, and tells snapshots what to share.
	version uint64
}

// Len returns the number of links.
func (l *Links) Len() int { return len(l.links) - 1 - len(l.free) }

// Version is the same only for as long as the links and their values are.
func (l *Links) Version() uint64 { return l.version }

// First returns the oldest link that has e at the given end.
func (l *Links) First(e entity.Entity, end End) Link {
	if i := uint(e.Index()); i < uint(len(l.heads)) {
		if first := l.heads[i][end]; l.links[first].ends[end] == e {
			return first
		}
	}
	return 0
}

// Next returns the link after at in the ring that begins with first, or zero.
func (l *Links) Next(at, first Link, end End) Link {
	if next := l.links[at].next[end]; next != first {
		return next
	}
	return 0
}

// Entity returns the entity at one end of a link.
func (l *Links) Entity(at Link, end End) entity.Entity { return l.links[at].ends[end] }

// Data returns the value of a link.
func (l *Links) Data(at Link) mem.Ptr { return l.data.At(int(at)) }

// nearby is how far down its rings a link can be and still be found by walking them.
const nearby = 8

// Find returns the link between two entities, in constant time.
func (l *Links) Find(source, target entity.Entity) Link {
	at, _ := l.find(source, target)
	return at
}

// find walks both rings in step, since one is mostly short. If neither is, it
// says so and asks the crowd. A link that starts out nearby stays so, as new ones join at the end.
func (l *Links) find(source, target entity.Entity) (at Link, crowded bool) {
	firstOut, firstIn := l.First(source, Source), l.First(target, Target)
	for out, in, n := firstOut, firstIn, 0; out != 0 && in != 0; n++ {
		if l.links[out].ends[Target] == target {
			return out, false
		}
		if l.links[in].ends[Source] == source {
			return in, false
		}
		if n == nearby {
			return l.crowded.find(source, target), true
		}
		out, in = l.Next(out, firstOut, Source), l.Next(in, firstIn, Target)
	}
	return 0, false
}

// Relate links two living entities, if they are not yet, and returns where the
// caller writes the value. An exclusive relation drops the source's old link.
func (l *Links) Relate(source, target entity.Entity) mem.Ptr {
	l.idle.Resume(&l.arrays)
	l.stamp(source)
	for _, listener := range l.listeners {
		if l.Find(source, target) == 0 {
			listener.Making(source, target)
		}
	}
	return l.relate(source, target)
}

// Renew is Relate, but a link that is there already becomes the youngest and loses its value. No listener hears of that.
func (l *Links) Renew(source, target entity.Entity) mem.Ptr {
	at := l.Find(source, target)
	if at == 0 {
		return l.Relate(source, target)
	}
	l.remove(at)
	return l.relate(source, target)
}

func (l *Links) relate(source, target entity.Entity) mem.Ptr {
	l.changed()
	at, crowded := l.find(source, target)
	if at != 0 {
		return l.Data(at)
	}
	if l.Type.Exclusive {
		l.Remove(l.First(source, Source))
	}
	at = l.allocate()
	l.links[at] = link{ends: pair{source, target}, serial: l.version}
	l.heads = mem.Lengthen(l.heads, int(max(source.Index(), target.Index()))+1)
	l.join(at, Source)
	l.join(at, Target)
	if crowded {
		l.crowded.add(source, target, at)
	}
	l.set.links++
	return l.Data(at)
}

func (l *Links) changed() {
	l.set.clock++
	l.version = l.set.clock
}

func (l *Links) allocate() Link {
	if n := len(l.free) - 1; n >= 0 {
		at := l.free[n]
		l.free = l.free[:n]
		return at
	}
	if len(l.links) == cap(l.links) {
		l.links = slices.Grow(l.links, len(l.links)) // append would copy millions of links five times over
	}
	l.links = append(l.links, link{})
	l.data.Extend(1)
	return Link(len(l.links) - 1)
}

func (l *Links) join(at Link, end End) {
	k := &l.links[at]
	head := &l.heads[k.ends[end].Index()][end]
	if *head == 0 {
		*head = at
		k.next[end] = at
		k.prev[end] = at
		return
	}
	first := &l.links[*head]
	k.next[end], k.prev[end] = *head, first.prev[end]
	l.links[k.prev[end]].next[end] = at
	first.prev[end] = at
}

// Predates reports whether at is a link that was made at or before a version, and has not been renewed since.
func (l *Links) Predates(at Link, version uint64) bool {
	serial := l.links[at].serial
	return serial != 0 && serial <= version
}

// Remove drops a link, if at is one.
func (l *Links) Remove(at Link) {
	if at == 0 {
		return
	}
	for _, listener := range l.listeners {
		listener.Removing(at)
	}
	l.remove(at)
}

func (l *Links) remove(at Link) {
	k := &l.links[at]
	l.stamp(k.ends[Source])
	for end, e := range k.ends {
		next, prev := k.next[end], k.prev[end]
		l.links[prev].next[end], l.links[next].prev[end] = next, prev
		if next == at {
			next = 0
		}
		if head := &l.heads[e.Index()][end]; *head == at {
			*head = next
		}
	}
	if len(l.crowded) > 0 {
		l.crowded.remove(k.ends[Source], k.ends[Target])
	}
	*k = link{}
	l.Type.Value.Drop(l.Data(at), 1)
	l.free = append(l.free, at)
	l.set.links--
	l.set.shrunk = true
	l.changed()
}

// All returns every link, oldest first. Relating them again in this order
// gives every ring the order that it has now.
func (l *Links) All() []Link {
	all := make([]Link, 0, l.Len())
	for i := range l.links {
		if l.links[i].serial != 0 {
			all = append(all, Link(i))
		}
	}
	l.sortByAge(all)
	return all
}

// AppendFrom appends the links that start at the entities to an empty list, oldest first.
func (l *Links) AppendFrom(links []Link, sources []entity.Entity) []Link {
	for i := 0; i < len(sources) && l.Len() > 0; i++ {
		links = l.AppendRing(links, sources[i], Source)
	}
	l.sortByAge(links)
	return links
}

// AppendRing appends the links that have e at the given end, oldest first.
func (l *Links) AppendRing(links []Link, e entity.Entity, end End) []Link {
	first := l.First(e, end)
	for at := first; at != 0; at = l.Next(at, first, end) {
		links = append(links, at)
	}
	return links
}

// InOrder sorts links, oldest first, and leaves each once.
func (l *Links) InOrder(links []Link) []Link {
	l.sortByAge(links)
	return slices.Compact(links)
}

// Rehearse is store.Type.Rehearse for the values of some links.
func (l *Links) Rehearse(links []Link, moves func(entity.Entity) bool) error {
	for i := 0; i < len(links) && l.Type.Has(store.IndirectRefs); i++ {
		if err := l.Type.Rehearse(l.Data(links[i]), 1, moves); err != nil {
			return err
		}
	}
	return nil
}

func (l *Links) sortByAge(links []Link) {
	// They mostly are already, and on some platforms the comparison is allocated.
	for i := 1; i < len(links); i++ {
		if l.links[links[i]].serial < l.links[links[i-1]].serial {
			slices.SortFunc(links, func(a, b Link) int { return cmp.Compare(l.links[a].serial, l.links[b].serial) })
			return
		}
	}
}
