package outfit

import (
	"errors"
	"fmt"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/transform"
)

// Bake turns a design into an outfit, for a body that has been through [Prepare]. Any other
// body that has the bones which it names can wear it too.
//
// The outfit is a prefab that a scene can store. It holds a blob of commands, and takes over
// the parts' prefabs as its linked group, so each can be used only once. If Bake fails,
// they are as they were.
func Bake(w *ecs.World, character ecs.Entity, d Design) (ecs.Entity, error) {
	wearer, _ := ecs.Get[body](w, character)
	if wearer.Rig.IsZero() {
		return 0, fmt.Errorf("outfit: Bake %q for entity %s: it is not a body; call Prepare on it first", d.Name, label(w, character))
	}
	b := &baker{w: w, rig: wearer.Rig, names: map[string]resolved{}, made: map[string]madeEntity{}, used: map[ecs.Entity]bool{}}
	p, err := b.plan(d)
	if err != nil {
		w.Destroy(b.spawned...)
		return 0, fmt.Errorf("outfit: Bake %q: %w", d.Name, err)
	}
	for _, edit := range b.edits {
		edit()
	}
	return w.Spawn(ecs.Prefab{}, ecs.Name(d.Name), garment{p}, b.group, b.exports.list), nil
}

// A baker works out a plan. It puts off its edits to the prefabs until nothing can fail.
type baker struct {
	w   *ecs.World
	rig blob.Ref[rig]

	blob     blob.Builder
	bones    []blob.String
	commands []command
	surfaces []surface
	exports  exports

	names map[string]resolved   // those used so far
	made  map[string]madeEntity // the named entities of the parts so far
	used  map[ecs.Entity]bool   // the members of the parts so far

	group   []ecs.Linked
	spawned []ecs.Entity
	edits   []func()
}

type resolved struct {
	target target
	rest   anchor
}

type madeEntity struct {
	entity ecs.Entity
	rest   anchor
}

func (b *baker) plan(d Design) (blob.Ref[plan], error) {
	for i, part := range d.Parts {
		if err := b.add(part); err != nil {
			return blob.Ref[plan]{}, fmt.Errorf("part %d, entity %s: %w", i, label(b.w, part.Prefab), err)
		}
	}
	return blob.Build(&b.blob, plan{
		Slot:     blob.NewString(&b.blob, d.Slot),
		Bones:    blob.NewArray(&b.blob, b.bones),
		Commands: blob.NewArray(&b.blob, b.commands),
		Surfaces: blob.NewArray(&b.blob, b.surfaces),
		Exports:  uint32(len(b.exports.list)),
	})
}

func (b *baker) add(part Part) error {
	if part.Attach == nil {
		return errors.New("it has no Attach; give it a Parent, a Skin or a Joint")
	}
	if err := part.Cover.validate(); err != nil {
		return err
	}
	p := readPrefab(b.w, part.Prefab)
	if err := b.take(p); err != nil {
		return err
	}
	f, err := part.Attach.bake(b, p)
	if err != nil {
		return err
	}
	place := func(e ecs.Entity) anchor { return f.origin.times(p.rest(e, 0)) }
	for _, e := range p.members {
		name, _ := ecs.Get[ecs.Name](b.w, e)
		if _, ok := b.made[string(name)]; !ok && (e == p.root() || ecs.Has[transform.Local](b.w, e)) {
			b.made[string(name)] = madeEntity{e, place(e)}
		}
	}
	meshes := p.meshes()
	b.later(func() { ecs.AddMany(b.w, meshes, Visible{}) })
	b.later(func() { noteWeights(b.w, meshes) })
	if part.Cover.On|part.Cover.Hides == 0 {
		return nil
	}
	for _, e := range meshes {
		anchors := f.joints
		if anchors == nil {
			anchors = p.anchors(e, place)
		}
		b.surfaces = append(b.surfaces, surface{b.exports.of(e), part.Cover, blob.NewArray(&b.blob, anchors)})
	}
	return nil
}

// take makes a prefab a member of the outfit.
func (b *baker) take(p *prefab) error {
	for _, e := range p.members {
		switch {
		case !ecs.Has[ecs.Prefab](b.w, e):
			return fmt.Errorf("entity %s is dead or not a prefab; spawn it with ecs.Prefab", label(b.w, e))
		case b.used[e] || ecs.Has[taken](b.w, e):
			return errors.New("it is part of an outfit already; make a prefab for each use")
		}
		b.used[e] = true
	}
	b.group = append(b.group, ecs.Linked{Entity: p.root()})
	b.later(func() { ecs.Add(b.w, p.root(), taken{}) })
	return nil
}

// resolve finds a bone of the body, or an entity of an earlier part.
func (b *baker) resolve(name string) (resolved, error) {
	if r, ok := b.names[name]; ok {
		return r, nil
	}
	if findBone(b.rig, name) != nil {
		b.names[name] = resolved{target(len(b.bones)), anchor{uint32(len(b.bones)), geom.Identity()}}
		b.bones = append(b.bones, blob.NewString(&b.blob, name))
	} else if made, ok := b.made[name]; ok {
		b.names[name] = resolved{^target(b.exports.of(made.entity)), made.rest}
	} else {
		return resolved{}, missingBone(name)
	}
	return b.names[name], nil
}

func (b *baker) command(c command, subject ecs.Entity, to ...target) {
	c.Subject, c.To = b.exports.of(subject), blob.NewArray(&b.blob, to)
	b.commands = append(b.commands, c)
}

// spawn adds a member of the outfit's own.
func (b *baker) spawn(component any) ecs.Entity {
	e := b.w.Spawn(ecs.Prefab{}, component)
	b.spawned = append(b.spawned, e)
	b.group = append(b.group, ecs.Linked{Entity: e})
	return e
}

func (b *baker) later(edit func()) { b.edits = append(b.edits, edit) }
