package edit

import (
	"slices"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// This file is the mechanism behind observers. A listener follows a set of entities, such as
// those that have some component. It is called either after entities have entered the set
// (OnAdd) or just before they leave it (OnRemove).
//
// What it is told depends on the steps that entities take from table to table, and not on when
// their rows move. So rows move exactly as they would with no listener. An entity that enters
// is "fresh" until the change is complete. If it leaves again while fresh, neither kind of
// listener hears of it. That keeps OnAdd and OnRemove in pairs:
//
//	add                   enters
//	add, remove           -
//	remove, add           leaves with the old value, enters with the new
//	remove, add, remove   leaves

// Listener is one party that is told of structural changes. It makes none itself.
type Listener struct {
	// Holds reports whether the entities of a table are in the set.
	Holds func(*store.Table) bool
	// Leaving is set if it is called for those that leave.
	Leaving bool
	// Reads reports whether a call depends on a type.
	Reads func(*store.Type) bool
	Call  func(t *store.Table, chunk int, rows store.Mask)

	links *linkListener // if the set is one of links

	departing []Entity  // leaving the set, and waiting for Announce
	standIns  []standIn // likewise, but their rows do not have all that the listener reads
	fresh     []Entity  // zero where one has left again
	// index finds the first indexed entries of fresh. Most changes never need it.
	index   entity.Map[int]
	indexed int
	idle    mem.Idle[[]Entity]
}

// standIn is an entity that is to be shown as it would be in a table.
type standIn struct {
	entity Entity
	as     *store.Table
}

// Watch tells listeners of changes, in the order of the listeners.
type Watch struct {
	store     *store.Store
	listeners []*Listener
	concerns  map[step]effect
	epoch     uint64 // the store's, for concerns
	last      step
	lastFound effect
}

// step is a move between tables. A nil table is the outside of the world.
type step struct{ from, to *store.Table }

// effect is what a step means for the listeners. It is cached for each pair of tables.
type effect struct {
	concerns []concern
	loses    bool
	turns    bool // the links of the entity enter or leave the set of some listener
}

// concern is a listener whose set a step enters or leaves.
type concern struct {
	*Listener
	enters bool
}

// With returns the watch, which may be nil, with one listener more.
func (w *Watch) With(s *store.Store, l *Listener) *Watch {
	var listeners []*Listener
	if w != nil {
		listeners = w.listeners
	}
	return &Watch{store: s, listeners: append(listeners, l), concerns: map[step]effect{}}
}

func (l *Listener) holds(t *store.Table) bool { return t != nil && l.Holds(t) }

func (w *Watch) concerned(from, to *store.Table) []concern { return w.effect(from, to).concerns }

func (w *Watch) effect(from, to *store.Table) effect {
	s := step{from, to}
	if s == w.last {
		return w.lastFound
	}
	if w.epoch != w.store.Epoch {
		w.concerns, w.epoch = map[step]effect{}, w.store.Epoch
	}
	found, known := w.concerns[s]
	if !known {
		for _, l := range w.listeners {
			if l.links != nil {
				found.turns = found.turns || l.links.turns(from, to)
			} else if enters := l.holds(to); enters != l.holds(from) {
				found.concerns = append(found.concerns, concern{l, enters})
			}
		}
		found.loses = from != nil && w.loses(from, to)
		w.concerns[s] = found
	}
	w.last, w.lastFound = s, found
	return found
}

// Loses reports whether a step could take an entity out of the set of any possible listener.
// It does not depend on which listeners exist, so that the batches of playback do not either.
func (w *Watch) Loses(from, to *store.Table) bool { return w.effect(from, to).loses }

func (w *Watch) loses(from, to *store.Table) bool {
	if prefab := w.store.Types.Prefab; to == nil || to.Column(prefab) != nil && from.Column(prefab) == nil {
		return true
	}
	for i := range from.Cols {
		if to.Column(from.Cols[i].Type) == nil {
			return true
		}
	}
	return false
}

func (l *Listener) enter(entities ...Entity) {
	l.idle.Resume(&l.fresh)
	l.fresh = append(l.fresh, entities...)
}

// cancel takes e off the list of fresh entities, and reports whether it was there.
func (l *Listener) cancel(e Entity) bool {
	for ; l.indexed < len(l.fresh); l.indexed++ {
		*l.index.Put(l.fresh[l.indexed]) = l.indexed
	}
	i, fresh := l.index.Get(e)
	if fresh {
		l.index.Delete(e)
		l.fresh[i] = 0
	}
	return fresh
}

// Born notes new entities.
func (w *Watch) Born(t *store.Table, entities ...Entity) {
	for _, c := range w.concerned(nil, t) {
		c.enter(entities...)
	}
}

// Moving is called just before rows move, and calls the listeners that they leave.
func (w *Watch) Moving(groups ...store.Group) {
	w.movingVia(groups, func(t *store.Table) *store.Table { return t })
}

// movingVia is Moving by way of another table, which via gives for the one that the rows are in.
func (w *Watch) movingVia(groups []store.Group, via func(*store.Table) *store.Table) {
	for _, l := range w.listeners {
		if l.links != nil {
			l.links.moving(groups)
			continue
		}
		for i := range groups {
			g := &groups[i]
			before, after := l.holds(g.Table), l.holds(g.To)
			if before && after && l.holds(via(g.Table)) {
				continue
			}
			if before {
				l.leave(g)
			}
			if after {
				for entities := range g.Entities {
					l.enter(entities...)
				}
			}
		}
	}
}

func (w *Watch) movingOne(at store.Place, to *store.Table) {
	if m := w.effect(at.Table, to); len(m.concerns) > 0 || m.turns {
		w.Moving(store.Group{Table: at.Table, Chunk: at.Chunk, Rows: store.Span(at.Row, 1), To: to})
	}
}

func (l *Listener) leave(g *store.Group) {
	rows, entities := g.Rows, g.Table.Chunks[g.Chunk].Entities()
	for row := 0; row < len(entities) && len(l.fresh) > 0; row++ {
		if rows.Has(row) && l.cancel(entities[row]) {
			rows.Put(row, false)
		}
	}
	if l.Leaving && !rows.Empty() {
		l.Call(g.Table, g.Chunk, rows)
	}
}

// A Previewer shows observers the values that commands have given an entity whose row has yet
// to move. Playback is one: see command/watched.go.
type Previewer interface {
	// PreviewIn writes those values to a store.StandIn for the entity.
	PreviewIn(e Entity, standIn *store.Table)
	// Preview makes the values that wait readable in the rows, and returns the table that e is headed for, if any.
	Preview(e Entity) *store.Table
	// LookAhead runs call, during which e also has the values that are held back for an announcement.
	LookAhead(e Entity, call func())
}

// Headed notes a step that an entity takes now, although its row moves later.
// If the step Loses something, Announce must come before the row changes.
func (w *Watch) Headed(e Entity, from, to *store.Table) {
	for _, c := range w.concerned(from, to) {
		switch {
		case c.enters:
			c.enter(e)
		case c.cancel(e) || !c.Leaving:
		case lacks(w.store.Find(e).Table, from, c.Reads):
			c.standIns = append(c.standIns, standIn{e, from})
		default:
			c.departing = append(c.departing, e)
		}
	}
}

// lacks reports whether a row in the table home lacks a type or a shared value that matters,
// and that it would have in other.
func lacks(home, other *store.Table, matters func(*store.Type) bool) bool {
	for i := 0; home != other && i < len(other.Cols); i++ {
		col := &other.Cols[i]
		if own := home.Column(col.Type); (own == nil || own.Shared != col.Shared) && matters(col.Type) {
			return true
		}
	}
	return false
}

// Waiting reports whether Announce would call anyone.
func (w *Watch) Waiting() bool {
	return slices.ContainsFunc(w.listeners, func(l *Listener) bool { return len(l.departing)+len(l.standIns) > 0 })
}

// SeesLeave reports whether some listener is called for the entities that take a step, before they do.
func (w *Watch) SeesLeave(from, to *store.Table) bool {
	return slices.ContainsFunc(w.concerned(from, to), func(c concern) bool { return c.Leaving && !c.enters })
}

// Announce calls the listeners that Headed has left waiting. f may be nil if every step began where the row is.
func (w *Watch) Announce(f Previewer) {
	for _, l := range w.listeners {
		if l.links != nil {
			l.links.announce()
		}
		if len(l.departing) > 0 {
			w.call(l, l.departing)
			l.departing = l.departing[:0]
		}
		if mem.Held(l.departing) > mem.Small {
			l.departing = nil
		}
		for _, s := range l.standIns {
			table := w.store.StandIn(w.store.Find(s.entity), s.as)
			f.PreviewIn(s.entity, table)
			l.Call(table, 0, store.First(1))
		}
		l.standIns = nil
	}
}

// Notify calls the listeners for the entities that are fresh, once their rows and values are in place.
func (w *Watch) Notify() {
	for _, l := range w.listeners {
		if l.links != nil {
			l.links.notify()
		}
		if len(l.fresh) == 0 {
			continue
		}
		fresh := l.fresh
		if l.indexed > 0 {
			for _, e := range fresh[:l.indexed] {
				l.index.Delete(e)
			}
			fresh = slices.DeleteFunc(fresh, func(e Entity) bool { return e == 0 })
		}
		if !l.Leaving {
			w.call(l, fresh)
		}
		l.fresh, l.indexed = l.fresh[:0], 0
		l.idle.Park(&l.fresh, mem.SizeOf[Entity](len(fresh)), mem.Held(fresh))
	}
}

// call calls a listener once for each chunk that has some of the entities, which are alive.
func (w *Watch) call(l *Listener, entities []Entity) {
	b := w.store.NewBatch()
	b.Select(entities)
	for i := range b.Groups {
		g := &b.Groups[i]
		l.Call(g.Table, g.Chunk, g.Rows)
	}
}
