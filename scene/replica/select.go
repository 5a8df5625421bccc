package replica

import (
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/content"
)

// This file chooses what goes into a delta. For a limited view each step goes through
// what has changed in the world or through the view's members, whichever are fewer.

// selection is the rows of a chunk that a delta has. Those that are new to the view have all their values there.
type selection struct {
	*chunk
	rows, entering content.Mask
}

// narrowerThan reports whether the view has fewer than n entities.
func (v *View) narrowerThan(n int) bool { return v.limited && len(v.members) < n }

func (x *encoder) selectRows() {
	rows := 0
	for c := range x.server.mirror.changedSince(x.base) {
		x.selected = append(x.selected, selection{chunk: c, rows: content.FirstRows(len(c.entities))})
		rows += len(c.entities)
		if x.narrowerThan(rows) {
			break
		}
	}
	slices.Reverse(x.selected)
	switch {
	case x.narrowerThan(rows):
		x.selectMembers(x.members)
	case x.limited:
		x.selectMembers(x.affected())
	}
	for i := range x.selected {
		s := &x.selected[i]
		s.rows = s.changedRows(x.base, &s.rows)
		s.rows.Or(&s.entering)
	}
	x.selected = slices.DeleteFunc(x.selected, func(s selection) bool { return s.rows.Empty() })
}

// affected returns the members that have entered, and those that have changed in the selected rows.
func (x *encoder) affected() (members []member) {
	add := func(e ecs.Entity) {
		if m := x.member(e); m != nil {
			members = append(members, *m)
		}
	}
	for _, entry := range x.entered.since(x.base) {
		add(entry.entity)
	}
	for _, s := range x.selected {
		var buf [content.ChunkRows]uint8
		rows := s.changedRows(x.base, &s.rows)
		for _, row := range rows.List(&buf) {
			add(s.entities[row])
		}
	}
	return members
}

// selectMembers replaces the selection with the rows of those members that have entered or may have changed.
func (x *encoder) selectMembers(members []member) {
	x.selected = x.selected[:0]
	positions, at := map[*chunk]int{}, 0
	for _, m := range members {
		c, row := x.server.mirror.find(m.entity)
		if c == nil || c.changed <= x.base && m.entered <= x.base {
			continue
		}
		if len(x.selected) == 0 || x.selected[at].chunk != c {
			if _, known := positions[c]; !known {
				positions[c] = len(x.selected)
				x.selected = append(x.selected, selection{chunk: c})
			}
			at = positions[c]
		}
		x.selected[at].rows.Add(row)
		x.selected[at].entering.Put(row, m.entered > x.base)
	}
}

func (x *encoder) selectLinks() {
	for _, links := range x.server.links {
		sources := slices.DeleteFunc(x.sourcesOf(links), func(e ecs.Entity) bool { return links.sources.Peek(e) == nil || !x.has(e) })
		slices.Sort(sources)
		x.fans = append(x.fans, slices.Compact(sources))
	}
}

// sourcesOf returns at least the entities of the view whose links a client may have wrong.
func (x *encoder) sourcesOf(links *linkMirror) (sources []ecs.Entity) {
	changed := links.journal.since(x.base)
	switch {
	case x.limited && x.base == 0 || x.narrowerThan(len(changed)):
		for _, m := range x.members {
			if f := links.sources.Peek(m.entity); f != nil && max(f.changed, m.relinked) > x.base {
				sources = append(sources, m.entity)
			}
		}
	case x.base == 0:
		for e := range links.sources.All {
			sources = append(sources, e)
		}
	default:
		sources = x.relinked.since(x.base).appendEntities(changed.appendEntities(nil))
	}
	return sources
}

// gone returns the entities that a client may have, and should not. For a whole state it can tell by itself.
func (x *encoder) gone() []ecs.Entity {
	if x.base == 0 {
		return nil
	}
	entities, gone := x.left.since(x.base).appendEntities(nil), x.server.mirror.gone.since(x.base)
	if x.narrowerThan(len(gone)) {
		// Some of these may have gone earlier, and a client passes over them.
		for _, m := range x.members {
			if x.server.mirror.places.Peek(m.entity) == nil {
				entities = append(entities, m.entity)
			}
		}
	} else {
		for _, entry := range gone {
			if !x.limited || x.member(entry.entity) != nil {
				entities = append(entities, entry.entity)
			}
		}
	}
	slices.Sort(entities)
	return slices.DeleteFunc(slices.Compact(entities), x.has)
}
