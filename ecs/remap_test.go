package ecs_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/weft/weft/ecs"
)

// council embeds a Remapper, and has a method of its own that covers both maps.
type council struct {
	friends
	Foes map[string]ecs.Entity
}

func (c *council) RemapEntities(remap func(ecs.Entity) ecs.Entity) {
	c.friends.RemapEntities(remap)
	(&friends{c.Foes}).RemapEntities(remap)
}

// registry is generic.
type registry[K comparable] struct{ By map[K]ecs.Entity }

func (r *registry[K]) RemapEntities(remap func(ecs.Entity) ecs.Entity) {
	for k, e := range r.By {
		r.By[k] = remap(e)
	}
}

// roster has a value receiver, so its method cannot reach Leader.
type roster struct {
	By     map[int]ecs.Entity
	Leader ecs.Entity
}

func (r roster) RemapEntities(remap func(ecs.Entity) ecs.Entity) {
	(&registry[int]{r.By}).RemapEntities(remap)
}

// leash replaces what it points to.
type leash struct{ To *Aim }

func (l *leash) RemapEntities(remap func(ecs.Entity) ecs.Entity) { l.To = &Aim{remap(l.To.At)} }

// remapsByEveryRoute checks that each reference in a value follows its entity once, and that the original stays.
func remapsByEveryRoute[T any](t *testing.T, value func(ecs.Entity) T, targets func(T) []ecs.Entity) {
	t.Helper()
	expect := func(t *testing.T, v T, want ecs.Entity) {
		t.Helper()
		same(t, slices.Compact(targets(v)), []ecs.Entity{want})
	}
	for route, carry := range map[string]func(w, other *ecs.World, root ecs.Entity) (*ecs.World, ecs.Entity){
		"Instantiate": func(w, _ *ecs.World, root ecs.Entity) (*ecs.World, ecs.Entity) {
			return w, ecs.InstantiateN(w, root, 2)[1]
		},
		"Commands": func(w, _ *ecs.World, root ecs.Entity) (*ecs.World, ecs.Entity) {
			cmd := ecs.NewCommands(w)
			ecs.Add(cmd, cmd.Instantiate(root), Tag{})
			must(t, cmd.Playback())
			e, _ := ecs.NewQuery[having[Tag]](w).Single()
			return w, e
		},
		"Merge": func(w, other *ecs.World, root ecs.Entity) (*ecs.World, ecs.Entity) {
			remap, err := other.Merge(w)
			must(t, err)
			return other, remap(root)
		},
		"Import": func(w, other *ecs.World, root ecs.Entity) (*ecs.World, ecs.Entity) {
			remap, err := other.Import(w, root)
			must(t, err)
			return other, remap(root)
		},
	} {
		t.Run(fmt.Sprintf("%T/%s", *new(T), route), func(t *testing.T) {
			w, other := newWorld(t, ecs.Workers(1)), newWorld(t, ecs.Workers(1))
			other.SpawnN(5) // bystanders, with the ids that the references have
			member := w.Spawn()
			original := value(member)
			dst, root := carry(w, other, w.Spawn(original, ecs.Linked{Entity: member}))
			expect(t, get[T](t, dst, root), ecs.Elements[ecs.Linked](dst, root)[0].Entity)
			expect(t, original, member)
		})
	}
}

func targetOf[T pointer](v T) []ecs.Entity { return []ecs.Entity{v.target()} }

func TestEveryKindOfReferenceFollowsItsEntity(t *testing.T) {
	type (
		entities = []ecs.Entity
		promoted struct {
			friends
			Best ecs.Entity
		}
		twoPromoted struct {
			friends
			registry[int]
		}
		promotedByPointer struct {
			*friends
			Best ecs.Entity
		}
		nested struct {
			Lists [][1]friends
			Far   *friends
		}
	)
	byNumber := func(e ecs.Entity) map[int]ecs.Entity { return map[int]ecs.Entity{0: e} }
	remapsByEveryRoute(t, func(e ecs.Entity) Master { return Master(e) }, targetOf)
	remapsByEveryRoute(t, func(e ecs.Entity) owned { return owned{Master(e)} }, targetOf)
	remapsByEveryRoute(t, func(e ecs.Entity) pledge { return pledge{e} }, targetOf)
	remapsByEveryRoute(t, func(e ecs.Entity) banner { return banner{Of: e} }, targetOf)
	remapsByEveryRoute(t, func(e ecs.Entity) parcel { return parcel{Master(e)} }, targetOf)
	remapsByEveryRoute(t, func(e ecs.Entity) parcel { return parcel{parcel{trail{entities{e}}}} }, targetOf)
	remapsByEveryRoute(t, func(e ecs.Entity) parcel { return parcel{befriending(e)} }, targetOf)
	remapsByEveryRoute(t, func(e ecs.Entity) parcel { return parcel{new(befriending(e))} }, targetOf)
	remapsByEveryRoute(t, func(e ecs.Entity) council { return council{befriending(e), befriending(e).Of} },
		func(v council) entities { return entities{v.target(), v.Foes[""]} })
	remapsByEveryRoute(t, func(e ecs.Entity) registry[int] { return registry[int]{byNumber(e)} },
		func(v registry[int]) entities { return entities{v.By[0]} })
	remapsByEveryRoute(t, func(e ecs.Entity) roster { return roster{byNumber(e), e} },
		func(v roster) entities { return entities{v.By[0], v.Leader} })
	remapsByEveryRoute(t, func(e ecs.Entity) leash { return leash{&Aim{e}} },
		func(v leash) entities { return entities{v.To.At} })
	remapsByEveryRoute(t, func(e ecs.Entity) promoted { return promoted{befriending(e), e} },
		func(v promoted) entities { return entities{v.target(), v.Best} })
	remapsByEveryRoute(t, func(e ecs.Entity) twoPromoted { return twoPromoted{befriending(e), registry[int]{byNumber(e)}} },
		func(v twoPromoted) entities { return entities{v.target(), v.By[0]} })
	remapsByEveryRoute(t, func(e ecs.Entity) promotedByPointer { return promotedByPointer{new(befriending(e)), e} },
		func(v promotedByPointer) entities { return entities{v.target(), v.Best} })
	remapsByEveryRoute(t, func(e ecs.Entity) nested { return nested{[][1]friends{{befriending(e)}}, new(befriending(e))} },
		func(v nested) entities { return entities{v.Lists[0][0].target(), v.Far.target()} })
}

// meddler calls a function when it is remapped.
type meddler struct {
	Of     map[int]ecs.Entity
	Meddle func()
}

func (m *meddler) RemapEntities(func(ecs.Entity) ecs.Entity) { m.Meddle() }

func TestWhatCannotBeRemappedIsRefusedBeforeAnyHarm(t *testing.T) {
	type halfCovered struct {
		friends
		Foes map[string]ecs.Entity
	}
	for want, value := range map[string]func(*ecs.World, ecs.Entity) any{
		"halfCovered.Foes":     func(_ *ecs.World, e ecs.Entity) any { return halfCovered{Foes: befriending(e).Of} },
		"parcel.Content":       func(_ *ecs.World, e ecs.Entity) any { return parcel{map[int]Master{0: Master(e)}} },
		"tripped":              func(*ecs.World, ecs.Entity) any { return touchy{} },
		"touchy.RemapEntities": func(*ecs.World, ecs.Entity) any { return parcel{map[int]touchy{0: {}}} },
		"Destroy":              func(w *ecs.World, e ecs.Entity) any { return meddler{Meddle: armed(w, func() { w.Destroy(e) })} },
		"Spawn":                func(w *ecs.World, _ ecs.Entity) any { return meddler{Meddle: armed(w, func() { w.Spawn() })} },
	} {
		t.Run(want, func(t *testing.T) {
			w, other := newWorld(t), newWorld(t)
			e, cmd := w.Spawn(), ecs.NewCommands(w)
			ecs.Apply(w, ecs.Change{Add: []any{value(w, e)}}, e)
			ecs.Add(w, e, Tag{})
			panics(t, func() { w.Instantiate(e) }, want)
			cmd.Instantiate(e)
			says(t, cmd.Playback(), want)
			_, err := other.Merge(w)
			says(t, err, want)
			_, err = other.Import(w, e)
			says(t, err, want)
			same(t, []int{w.Len(), other.Len()}, []int{1, 0})
		})
	}
}

// armed returns a function that calls f once the world has a Tag, so that the set-up can go ahead.
func armed(w *ecs.World, f func()) func() {
	tagged := ecs.NewQuery[having[Tag]](w)
	return func() {
		if !tagged.IsEmpty() {
			f()
		}
	}
}
