package edit

import (
	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/store"
)

// A listener may follow links instead of entities: those of one type whose source is in a
// table that it Holds. They pair up by the same rule. A link that enters is fresh until the
// change is complete, and one that leaves while fresh was never there.
//
// A link changes at once, even in a playback, so one that leaves cannot wait to be announced.
// The listener is called there and then, with the row of the source.

// linkListener is the part of a Listener that follows links.
type linkListener struct {
	*Listener
	*relation.Cursor // at the link that it is being called for
	store            *store.Store
	player           Previewer

	made     []ends        // of the fresh links, and of some that have gone again
	isMade   map[ends]bool // indexes the first known entries of made. Most changes never need it.
	known    int
	gathered []relation.Link
}

type ends struct{ source, target Entity }

// FollowLinks makes the listener one of the cursor's links, and has it move the cursor to each that it is called for.
func (l *Listener) FollowLinks(s *store.Store, c *relation.Cursor, player Previewer) {
	l.links = &linkListener{Listener: l, Cursor: c, store: s, player: player}
	c.Links.Listen(l.links)
}

// Stop undoes FollowLinks, if that has been called.
func (l *Listener) Stop() {
	if l.links != nil {
		l.links.Links.Unlisten(l.links)
	}
}

// linkListeners yields those of the watch.
func (w *Watch) linkListeners(yield func(*linkListener) bool) {
	for _, l := range w.listeners {
		if l.links != nil && !yield(l.links) {
			return
		}
	}
}

func endsOf(links *relation.Links, at relation.Link) ends {
	return ends{links.Entity(at, relation.Source), links.Entity(at, relation.Target)}
}

// Making notes a fresh link.
func (l *linkListener) Making(source, target Entity) { l.made = append(l.made, ends{source, target}) }

// Removing calls the listener for a link that leaves.
func (l *linkListener) Removing(at relation.Link) { l.part(at, nil) }

func (l *linkListener) isFresh(link ends) bool {
	if l.isMade == nil {
		l.isMade = map[ends]bool{}
	}
	for ; l.known < len(l.made); l.known++ {
		l.isMade[l.made[l.known]] = true
	}
	return l.isMade[link]
}

// part calls the listener for a link that leaves. Its source is shown as it would be in the
// table as, or if that is nil, in the one where it is headed.
func (l *linkListener) part(at relation.Link, as *store.Table) {
	link := endsOf(l.Links, at)
	if !l.Leaving || l.isFresh(link) {
		return
	}
	headed, place := l.player.Preview(link.source), l.store.Find(link.source)
	switch {
	case headed == nil:
		as = place.Table
	case as == nil:
		as = headed
	}
	if !l.Holds(as) {
		return
	}
	if headed == nil {
		l.show(at, place)
		return
	}
	l.showPending(at, place, as)
}

// showPending shows a link whose source has yet to move to a table.
func (l *linkListener) showPending(at relation.Link, place store.Place, as *store.Table) {
	source := l.Links.Entity(at, relation.Source)
	l.player.LookAhead(source, func() {
		shown := place
		if lacks(place.Table, as, l.Reads) {
			shown = store.Place{Table: l.store.StandIn(place, as)}
			l.player.PreviewIn(source, shown.Table)
		}
		l.show(at, shown)
	})
}

func (l *linkListener) show(at relation.Link, source store.Place) {
	l.At = at
	l.Call(source.Table, source.Chunk, store.Span(source.Row, 1))
	l.At = 0
}

// turns reports whether a step that an entity survives takes its links into the set or out of it.
func (l *linkListener) turns(from, to *store.Table) bool {
	return from != nil && to != nil && l.Holds(from) != l.Holds(to)
}

// step notes the links that an entity brings into the set, and gathers those that it takes out.
func (l *linkListener) step(e Entity, to *store.Table) {
	dies := to == nil || to.Has(store.Lingering)
	before := len(l.gathered)
	l.gathered = l.Links.AppendRing(l.gathered, e, relation.Source)
	switch {
	case dies:
		l.gathered = l.Links.AppendRing(l.gathered, e, relation.Target)
	case l.Holds(to):
		l.admit(l.Links, l.gathered[before:])
		l.gathered = l.gathered[:before]
	}
}

func (l *linkListener) admit(of *relation.Links, links []relation.Link) {
	for _, at := range links {
		l.made = append(l.made, endsOf(of, at))
	}
}

// moving is Watch.Moving for one listener.
func (l *linkListener) moving(groups []store.Group) {
	for i := 0; i < len(groups) && l.Links.Len() > 0; i++ {
		g := &groups[i]
		if dies := g.To == nil || g.To.Has(store.Lingering); dies && l.Leaving || l.turns(g.Table, g.To) {
			for entities := range g.Entities {
				for _, e := range entities {
					l.step(e, g.To)
				}
			}
		}
	}
	l.announce()
}

// LinksHeaded is Headed for the entity's links. It calls the listeners that they leave.
func (w *Watch) LinksHeaded(e Entity, from, to *store.Table) {
	if !w.effect(from, to).turns {
		return
	}
	for l := range w.linkListeners {
		if l.turns(from, to) {
			l.step(e, to)
			l.announceAs(from)
		}
	}
}

func (l *linkListener) announce() { l.announceAs(nil) }

// announceAs calls the listener for the gathered links, which leave.
func (l *linkListener) announceAs(source *store.Table) {
	for _, at := range l.takeGathered() {
		l.part(at, source)
	}
}

// takeGathered returns those links, oldest first.
func (l *linkListener) takeGathered() []relation.Link {
	links := l.Links.InOrder(l.gathered)
	l.gathered = links[:0]
	if mem.Held(links) > mem.Small {
		l.gathered = nil
	}
	return links
}

// notify calls the listener for the fresh links that are still there.
func (l *linkListener) notify() {
	for i := 0; i < len(l.made) && !l.Leaving; i++ {
		if at := l.Links.Find(l.made[i].source, l.made[i].target); at != 0 {
			l.gathered = append(l.gathered, at)
		}
	}
	for _, link := range l.made[:l.known] {
		delete(l.isMade, link)
	}
	l.made, l.known = l.made[:0], 0
	if mem.Held(l.made) > mem.Small {
		l.made, l.isMade = nil, nil
	}
	for _, at := range l.takeGathered() {
		l.show(at, l.store.Find(l.Links.Entity(at, relation.Source)))
	}
}

// LinksBorn notes every link as new.
func (w *Watch) LinksBorn() {
	for l := range w.linkListeners {
		l.admit(l.Links, l.Links.All())
	}
}

// LinksRestoring notes the links that a restore is about to add, and queues those that it
// removes for Announce. back is set if the snapshot is in the world's own past. Otherwise one
// handle may name different entities on the two sides, so the links of an entity whose row
// differs are removed and added again.
func (w *Watch) LinksRestoring(rows *store.Snapshot, links relation.Snapshot, back bool) {
	var altered *entity.Map[*store.Table]
	for l := range w.linkListeners {
		if altered == nil {
			altered = new(entity.Map[*store.Table])
			for d := range w.store.Differences(rows, func(*store.Table) bool { return true }) {
				*altered.Put(d.Entity) = d.Then
			}
		}
		l.restoring(links[l.Links.Type], altered, back)
	}
}

// restoring compares the links with those of a snapshot, if it has any. altered has its table for each entity whose row differs.
func (l *linkListener) restoring(saved *relation.Links, altered *entity.Map[*store.Table], back bool) {
	lasts := func(link ends, other *relation.Links) bool {
		if other == nil || other.Find(link.source, link.target) == 0 {
			return false
		}
		then, moved := altered.Get(link.source)
		if !back {
			return !moved && altered.Peek(link.target) == nil
		}
		return !moved || !l.turns(l.store.Find(link.source).Table, then)
	}
	suspects := (*relation.Links).All
	if saved != nil && saved.Version() == l.Links.Version() {
		suspects = func(of *relation.Links) (links []relation.Link) {
			for e := range altered.All {
				links = of.AppendRing(of.AppendRing(links, e, relation.Source), e, relation.Target)
			}
			return links
		}
	}
	for _, at := range suspects(l.Links) {
		if !lasts(endsOf(l.Links, at), saved) {
			l.gathered = append(l.gathered, at)
		}
	}
	if saved == nil || l.Leaving {
		return
	}
	for _, at := range suspects(saved) {
		if link := endsOf(saved, at); !lasts(link, l.Links) {
			l.made = append(l.made, link)
		}
	}
}
