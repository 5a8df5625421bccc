package replica

import (
	"cmp"
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/entity"
)

// An Ack says what a client has. Send the client's latest to the server whenever you send anything.
// Any Ack that it has had will do, so they may be lost or reordered too. The zero Ack asks for a whole state.
type Ack uint64

func newAck(stream uint32, f frame) Ack { return Ack(stream)<<32 | Ack(f) }

// A View is the entities that some clients get. Clients that need the same, such
// as a team, should share one: those with the same [Ack] then share their bytes too.
// A client can be moved to another view at any time, at the cost of a whole state.
type View struct {
	server *Server
	number uint32

	// limited is set once it has only its members, and limitedAt is the frame from which that holds.
	limited   bool
	limitedAt frame
	members   []member     // in ascending order, so that a view takes no memory for the rest of the world
	next      []ecs.Entity // the members from the next capture on
	spare     []member     // memory for those
	altered   bool
	// These list the members that have entered and left, and those with a link whose target has done either.
	entered, left, relinked journal

	blobs  map[uint32]frame // when each was first sent
	cached frame
	cache  map[frame][]byte // the deltas to that frame, by their bases
}

type member struct {
	entity            ecs.Entity
	entered, relinked frame
}

// NewView returns a view of all the server's entities.
func (s *Server) NewView() *View {
	s.views++
	return &View{server: s, number: s.views, blobs: map[uint32]frame{}, cache: map[frame][]byte{}}
}

// SetEntities limits the view to some entities, from the next capture on. Those that are then dead are passed over.
// To a client, one that leaves the view is destroyed, and one that enters is spawned.
// It copies the list, and the capture sorts it.
func (v *View) SetEntities(entities []ecs.Entity) {
	v.next = append(v.next[:0], entities...)
	if !v.altered {
		v.altered = true
		v.server.altered = append(v.server.altered, v)
	}
}

// commit carries out SetEntities, at the end of a capture.
func (v *View) commit() {
	s, now := v.server, v.server.frame
	if !v.limited {
		v.limited, v.limitedAt = true, now
	}
	slices.Sort(v.next)
	old, members := v.members, v.spare[:0]
	for _, e := range slices.Compact(v.next) {
		for ; len(old) > 0 && old[0].entity < e; old = old[1:] {
			v.left.add(old[0].entity, now)
		}
		switch {
		case entity.IsPlaceholder(e) || !s.world.Alive(e):
		case len(old) > 0 && old[0].entity == e:
			members = append(members, old[0])
			old = old[1:]
		default:
			members = append(members, member{entity: e, entered: now})
			v.entered.add(e, now)
		}
	}
	for _, m := range old {
		v.left.add(m.entity, now)
	}
	v.members, v.spare = members, v.members
	for _, entry := range v.entered.since(now - 1) {
		s.eachLinked(entry.entity, func(_ *linkMirror, source ecs.Entity) { v.relink(source) })
	}
	for _, j := range [...]*journal{&v.entered, &v.left, &v.relinked} {
		j.trim(now)
	}
	v.altered = false
}

// member returns nil if an entity is none.
func (v *View) member(e ecs.Entity) *member {
	i, found := slices.BinarySearchFunc(v.members, e, func(m member, e ecs.Entity) int { return cmp.Compare(m.entity, e) })
	if !found {
		return nil
	}
	return &v.members[i]
}

func (v *View) relink(source ecs.Entity) {
	if m := v.member(source); m != nil && m.relinked != v.server.frame {
		m.relinked = v.server.frame
		v.relinked.add(source, v.server.frame)
	}
}

// has reports whether a client that is up to date has an entity.
func (v *View) has(e ecs.Entity) bool {
	return v.server.mirror.places.Peek(e) != nil && (!v.limited || v.member(e) != nil)
}

// Delta returns the bytes that take a client from an Ack of its own to the server's last
// capture, or nil before the first. They are a whole state if the Ack is zero, is of another view or
// server, or is more than 256 captures old. The caller must not modify them, and may keep them.
func (v *View) Delta(ack Ack) []byte {
	s := v.server
	if s.frame == 0 {
		return nil
	}
	h := header{run: s.id, view: v.number, frame: s.frame, base: frame(ack), tick: s.tick}
	if uint32(ack>>32) != h.stream() || h.base < max(oldest(s.frame), v.limitedAt) || h.base > s.frame {
		h.base = 0
	}
	if v.cached != s.frame {
		clear(v.cache)
		v.cached = s.frame
	}
	if v.cache[h.base] == nil {
		v.cache[h.base] = v.encode(h)
	}
	return v.cache[h.base]
}
