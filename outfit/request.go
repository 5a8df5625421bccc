package outfit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
)

// A Request is an event that asks for a change of outfit. Any job can send one through an
// [ecs.Send]. With only On it puts an outfit on, with only Off it takes one off, and with
// both it swaps them.
//
// Requests take effect in order, when the system next runs. Putting on what is worn, taking
// off what is not, and dressing a dead character do nothing. A request that cannot be met
// is skipped as a whole, and the update returns an error.
type Request struct {
	Character ecs.Entity
	// Off and On are outfits, as [Bake] returns them, or zero.
	Off, On ecs.Entity
}

// A batch is the net effect of one update's requests: an outfit that is put on and taken
// off again is never instantiated.
type batch struct {
	changes []change // in the order of each character's first request
	index   map[ecs.Entity]int
	bones   []*bone
}

// A change is what is to happen to one character.
type change struct {
	character ecs.Entity
	rig       blob.Ref[rig]
	before    []item
	items     []item // what it is to wear
	look      *look  // or nil if that stays as it is
}

// An item is an outfit on a character. One that is still to be put on has no Instance.
type item struct {
	Worn
	plan blob.Ref[plan]
}

// holder returns the entity whose exports the plan refers to.
func (it item) holder() ecs.Entity {
	if it.Instance == 0 {
		return it.Outfit
	}
	return it.Instance
}

func (it item) slot() string { return blob.Text(it.plan, it.plan.Get().Slot) }

func (b *batch) add(w *ecs.World, r Request) error {
	if !w.Alive(r.Character) || ecs.Has[ecs.Destroyed](w, r.Character) {
		return nil
	}
	c, err := b.changeOf(w, r.Character)
	if err != nil {
		return err
	}
	var on item
	if r.On != 0 {
		on, err = b.newItem(w, c, r.On)
		if err != nil {
			return fmt.Errorf("putting on %s: %w", label(w, r.On), err)
		}
	}
	c.items = slices.DeleteFunc(c.items, func(it item) bool {
		return it.Outfit != r.On && (it.Outfit == r.Off && r.Off != 0 || r.On != 0 && on.slot() != "" && it.slot() == on.slot())
	})
	if r.On != 0 && !slices.ContainsFunc(c.items, func(it item) bool { return it.Outfit == r.On }) {
		c.items = append(c.items, on)
	}
	return nil
}

func (b *batch) newItem(w *ecs.World, c *change, outfit ecs.Entity) (_ item, err error) {
	g, _ := ecs.Get[garment](w, outfit)
	if g.Plan.IsZero() || !ecs.Has[ecs.Prefab](w, outfit) {
		return item{}, errors.New("it is dead or not an outfit; pass what Bake returned")
	}
	b.bones, err = appendBones(b.bones[:0], g.Plan, c.rig)
	return item{Worn{Outfit: outfit}, g.Plan}, err
}

// changeOf returns a character's change, which starts from what it wears.
func (b *batch) changeOf(w *ecs.World, character ecs.Entity) (*change, error) {
	if i, ok := b.index[character]; ok {
		return &b.changes[i], nil
	}
	wearer, _ := ecs.Get[body](w, character)
	switch {
	case wearer.Rig.IsZero():
		return nil, errors.New("it is not a body; call Prepare on its prefab before instantiating it")
	case ecs.Has[ecs.Prefab](w, character):
		return nil, errors.New("it is a prefab; dress its instances")
	}
	if b.index == nil {
		b.index = map[ecs.Entity]int{}
	}
	n := len(b.changes)
	b.index[character], b.changes = n, slices.Grow(b.changes, 1)[:n+1]
	c := &b.changes[n] // it may hold slices to use again
	c.character, c.rig = character, wearer.Rig
	for _, worn := range ecs.Elements[Worn](w, character) {
		g, _ := ecs.Get[garment](w, worn.Instance)
		c.before = append(c.before, item{worn, g.Plan})
		if b.fits(g.Plan, c.rig) {
			c.items = append(c.items, item{worn, g.Plan})
		}
	}
	return c, nil
}

// fits is false if the user has destroyed an instance, or a scene has been tampered with.
func (b *batch) fits(p blob.Ref[plan], r blob.Ref[rig]) bool {
	if p.IsZero() {
		return false
	}
	var err error
	b.bones, err = appendBones(b.bones[:0], p, r)
	return err == nil
}

// reset empties the batch and lets go of its blobs.
func (b *batch) reset() {
	for i := range b.changes {
		c := &b.changes[i]
		clear(c.before)
		clear(c.items)
		*c = change{before: c.before[:0], items: c.items[:0]}
	}
	b.changes = b.changes[:0]
	clear(b.index)
}

// changesLook reports whether anything comes or goes that can hide or be hidden.
func (c *change) changesLook() bool {
	leftOut := func(of, in []item) bool {
		return slices.ContainsFunc(of, func(it item) bool {
			return !slices.Contains(in, it) && (it.plan.IsZero() || it.plan.Get().Surfaces.Len() > 0)
		})
	}
	return leftOut(c.before, c.items) || leftOut(c.items, c.before)
}
