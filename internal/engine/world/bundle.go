package world

import (
	"reflect"
	"slices"

	"github.com/weft/weft/internal/engine/command"
	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// Bundle describes a struct whose fields are components.
func (c *Core) Bundle(rt reflect.Type) *edit.Bundle {
	const op = "NewArchetype"
	c.Scheduler.Root.MustBeIdle(op)
	if b := c.bundles[rt]; b != nil {
		return b
	}
	if rt.Kind() != reflect.Struct {
		c.Fail(op+"["+rt.String()+"]", nil, 0, "it is not a struct; pass one whose fields are the components")
	}
	b := &edit.Bundle{Type: c.Store.Types.Payload(rt, nil)}
	var given []edit.Arg
	for f := range rt.Fields() {
		var t *store.Type
		switch {
		case c.isBuffer(f.Type):
			t = c.Store.Types.Of(f.Type.Elem())
		case !layout.Named(f.Type):
			c.Fail(op+"["+rt.String()+"]", nil, 0, "its field %s is a %v, which is no component; pass a struct whose fields are the components", f.Name, layout.Spell(f.Type))
		default:
			t = c.Type(op, f.Type, AsAdded)
		}
		if slices.Contains(given, edit.Arg{Type: t}) {
			c.Fail(op+"["+rt.String()+"]", nil, 0, "%s is listed twice; an entity has one of each type", t.Name)
		}
		given = append(given, edit.Arg{Type: t})
		b.Varies = b.Varies || t.Kind == store.Shared
		tag := f.Tag.Get("ecs")
		off := tag == "off"
		if off {
			c.suit(op, t, AsSwitch)
		} else if t.Has(store.Enableable) && tag != "" && tag != "immutable" {
			c.Fail(op+"["+rt.String()+"]", nil, 0, "its field %s has the unknown tag %q; to start switched off, write `ecs:\"off\"`", f.Name, tag)
		}
		b.Fields = append(b.Fields, edit.BundleField{Type: t, Offset: f.Offset, Off: off})
	}
	b.Defaults = edit.Defaults(nil, given)
	c.bundles[rt] = b
	return b
}

// SpawnBundle creates an entity from the value in the bundle type's scratch.
func (c *Core) SpawnBundle(b *edit.Bundle) Entity {
	value := b.Type.Scratch()
	if b.Layout().Refs() {
		c.vetBundles(b, value, 1)
	}
	e := c.editor.SpawnBundle(b, value)
	b.Layout().Drop(value, 1)
	c.End()
	return e
}

// SpawnCopies creates n entities from the value in the bundle type's scratch.
func (c *Core) SpawnCopies(b *edit.Bundle, n int) {
	value := b.Type.Scratch()
	c.vetBundles(b, value, 1)
	c.editor.SpawnN(c.editor.BundleTable(b, value), b.Args(value), n, nil)
	b.Layout().Drop(value, 1)
	c.End()
}

func (c *Core) vetBundles(b *edit.Bundle, values mem.Ptr, n int) {
	c.Staging().VetArg("Spawn", edit.Arg{Type: b.Type, Data: values, Len: n})
}

// Filler creates entities from bundle values that a user's function fills in,
// a chunk's worth at a time, so that the values never leave the cache.
type Filler struct {
	core   *Core
	bundle *edit.Bundle
	stream *command.Stream
	was    store.State
}

// Fill begins the creation of n entities. The caller defers Done.
func (c *Core) Fill(b *edit.Bundle, n int) Filler {
	c.Begin("SpawnFunc")
	if !b.Varies {
		c.Store.Reserve(c.editor.BundleTable(b, b.Type.Scratch()), n)
	}
	return Filler{c, b, c.Staging().Stream(b.Type), c.Store.Guard.Enter(store.Callback)}
}

// Values returns room for the next n values, zeroed.
func (f Filler) Values(n int) mem.Ptr {
	f.stream.Truncate(0)
	values := f.stream.Extend(n)
	f.stream.Layout.Zero(values, n)
	return values
}

// Spawn creates the entities for the last Values.
func (f Filler) Spawn() {
	c, b := f.core, f.bundle
	c.vetBundles(b, f.stream.At(0), f.stream.Len())
	c.editor.SpawnBundles(b, f.stream.At(0), f.stream.Len(), nil)
}

// Done ends the creation, whether or not the user's function has panicked.
func (f Filler) Done() {
	f.stream.Truncate(0)
	f.core.Store.Guard.Leave(f.was)
	f.core.End()
}
