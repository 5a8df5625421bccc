package world

import (
	"errors"
	"reflect"
	"slices"

	"github.com/weft/weft/internal/engine/command"
	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// End finishes a direct change: it tidies, and lets the observers have their turn.
// If their commands fail, it panics.
func (c *Core) End() {
	if c.editor.Watch == nil && c.Store.Probe == nil {
		c.editor.Settle()
	} else if err := c.end(); err != nil {
		panic(err)
	}
}

func (c *Core) end() error {
	err := c.finish()
	if probe := c.Store.Probe; probe != nil {
		probe.Called()
	}
	return err
}

// Play carries out commands, and then those that observers answer with. An
// update that is called inside a loop cannot, so its commands are dropped.
func (c *Core) Play(buffers ...*command.Buffer) error {
	if !c.Store.Guard.Unlocked() {
		for _, b := range buffers {
			b.Reset()
		}
		c.Store.Guard.Fail("a sync point inside a loop", "call Update outside loops")
	}
	return errors.Join(c.play(buffers...), c.finish())
}

func (c *Core) play(buffers ...*command.Buffer) error {
	c.Store.Reclaim()
	return c.player.Play(buffers...)
}

// Staging returns the lane in which a direct call can record itself as a command, for Commit
// to play. Rare calls do that instead of having a path of their own.
func (c *Core) Staging() *command.Lane { return c.staging.Main() }

// Commit carries out what has been recorded in the staging lane.
func (c *Core) Commit() {
	err := c.player.Play(c.staging)
	c.End()
	if err != nil {
		panic(err)
	}
}

// Spawn creates an entity.
func (c *Core) Spawn(values []any) Entity {
	c.Begin("Spawn")
	c.args = c.Args(c.Staging(), "Spawn", c.args[:0], values)
	e := c.editor.Spawn(c.editor.TableFor(c.args), c.args)
	clear(c.args)
	c.End()
	return e
}

// SpawnN creates n like entities.
func (c *Core) SpawnN(n int, values []any) []Entity {
	c.Begin("SpawnN")
	c.Count("SpawnN", n)
	args := c.Args(c.Staging(), "SpawnN", nil, values)
	entities := c.editor.SpawnN(c.editor.TableFor(args), args, n, make([]Entity, 0, n))
	c.End()
	return entities
}

// mostAtOnce is the number of entities that one call may create.
const mostAtOnce = 1 << 30

// Count panics if n is not a number of entities.
func (c *Core) Count(op string, n int) {
	if n < 0 || n > mostAtOnce {
		c.Fail(op, nil, 0, "%d is not a number of entities; pass one from 0 to 2^30", n)
	}
}

// Instantiate makes n copies of an entity. It appends their roots to out.
func (c *Core) Instantiate(prefab Entity, n int, out []Entity) []Entity {
	c.Allow("Instantiate", nil, prefab, true)
	c.Existing("Instantiate", nil, prefab)
	roots, err := c.editor.Instantiate(prefab, n)
	if err != nil {
		c.Fail("Instantiate", nil, prefab, "%w", err)
	}
	out = append(out, roots...)
	err = c.Store.Guard.Postponed()
	c.End()
	if err != nil {
		c.Fail("Instantiate", nil, prefab, "%w", err)
	}
	return out
}

// Destroy destroys those of the entities that are alive.
func (c *Core) Destroy(entities []Entity) {
	if len(entities) == 0 {
		return
	}
	c.Allow("Destroy", nil, entities[0], true)
	if e := entities[0]; len(entities) == 1 {
		if at := c.Store.Find(e); at.Table != nil && c.editor.Alone(e, at.Table) {
			c.editor.Drop(e, at)
			c.End()
			return
		}
	}
	batch := c.Store.NewBatch()
	for rest := batch.Select(entities); len(rest) > 0; rest = batch.Select(rest[1:]) {
		if entity.IsPlaceholder(rest[0]) {
			c.failDead("Destroy", nil, rest[0])
		}
	}
	c.editor.Destroy(batch)
	c.End()
}

// Relate links two entities with the value in t's scratch.
func (c *Core) Relate(t *store.Type, source, target Entity) {
	c.Existing("Relate", t, source)
	c.Existing("Relate", t, target)
	value := t.Scratch()
	if t.Has(store.Refs) {
		c.Vet("Relate", edit.Arg{Type: t, Data: value, Len: 1})
	}
	links := c.Links(t)
	t.Value.Copy(links.Relate(source, target), value)
	t.Value.Drop(value, 1)
	if links.Heard() {
		c.End()
	}
}

// Unrelate drops a link, if there is one.
func (c *Core) Unrelate(t *store.Type, source, target Entity) {
	c.Allow("Unrelate", t, source, true)
	c.Existing("Unrelate", t, source)
	c.Store.Guard.RefusePlaceholder("Unrelate", target)
	links := c.Links(t)
	links.Remove(links.Find(source, target))
	c.editor.Links.Tidy()
	if links.Heard() {
		c.End()
	}
}

// Add gives an entity the value in t's scratch.
func (c *Core) Add(t *store.Type, e Entity) {
	arg := edit.Arg{Type: t, Data: t.Scratch(), Len: 1}
	if t.Has(store.Checked) {
		c.Vet("Add", arg)
	}
	c.editor.Add(e, c.Existing("Add", t, e), arg, true)
	t.Value.Drop(arg.Data, 1)
	c.End()
}

// Set replaces an entity's component with the value in t's scratch.
func (c *Core) Set(t *store.Type, e Entity) {
	arg := edit.Arg{Type: t, Data: t.Scratch(), Len: 1}
	c.Vet("Set", arg)
	_, at := c.Holding("Set", t, e)
	c.editor.Add(e, at, arg, false)
	t.Value.Drop(arg.Data, 1)
	if t.Kind == store.Shared {
		c.End()
	}
}

// Remove takes a component from an entity, if it has it.
func (c *Core) Remove(t *store.Type, e Entity) {
	c.Allow("Remove", t, e, true)
	at := c.Store.Find(e)
	if at.Table == nil {
		c.failDead("Remove", t, e)
	}
	if at.Table.Column(t) != nil {
		c.editor.Remove(e, at, t)
		c.End()
	}
}

// SetEnabled switches a component of each entity.
func (c *Core) SetEnabled(op string, t *store.Type, on bool, entities ...Entity) {
	if len(entities) == 1 {
		c.Allow(op, t, entities[0], false)
		col, at := c.Holding(op, t, entities[0])
		col.SwitchRow(at.Chunk, at.Row, on, c.Store.Now())
		return
	}
	c.Allow(op, t, 0, false)
	batch := c.Select(op, t, entities)
	c.mustHave(batch, op, t, false)
	c.editor.Switch(batch, t, on)
}

// Find returns the column and place of an entity's component. The column is nil if there is none.
func (c *Core) Find(op string, t *store.Type, e Entity) (*store.Column, store.Place) {
	at := c.Store.Find(e)
	if at.Table == nil {
		c.Store.Guard.RefusePlaceholder(op, e)
		return nil, at
	}
	return at.Table.Column(t), at
}

// MayRead panics if a running job may be writing the type.
func (c *Core) MayRead(op string, t *store.Type, e Entity) {
	if c.Store.Guard.Written(t) {
		c.Fail(op, t, e, "a running job may be writing %s; read it through an ecs.Lookup[%s] field, which the scheduler can see", t.Name, t.Name)
	}
}

// Get returns the address of an entity's component, or nil.
func (c *Core) Get(rt reflect.Type, e Entity) mem.Ptr {
	s := c.Store
	t := s.Types.Of(rt)
	if s.Guard.Busy() == store.Running {
		c.MayRead("Get", t, e)
	}
	if block, row := s.Peek(t, e); block != nil {
		return t.Cell.At(block, row)
	}
	c.suit("Get", t, AsValue)
	if s.Guard.Busy() == store.Idle {
		s.Index(t)
	}
	if col, at := c.Find("Get", t, e); col != nil {
		return t.HandOut(col.Value(at.Chunk, at.Row))
	}
	return nil
}

// Singleton returns the one entity that queries find with the type, or zero.
func (c *Core) Singleton(op string, t *store.Type) (e Entity) {
	types := &c.Store.Types
	for _, table := range t.Tables {
		if table.Len == 0 || table.Column(types.Prefab) != nil || table.Column(types.Inactive) != nil {
			continue
		}
		if e != 0 || table.Len > 1 {
			c.Fail(op, t, 0, "more than one entity has a %s; use a query", t.Name)
		}
		// An observer may see gaps.
		e = table.Chunks[slices.IndexFunc(table.Chunks, func(c store.Chunk) bool { return c.Len > 0 })].Entities()[0]
	}
	return e
}
