package world

import (
	"reflect"

	"github.com/weft/weft/internal/engine/command"
	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/store"
)

// Every direct call checks all that it can before it changes anything, so a
// misuse leaves the world whole.

// Begin panics unless the structure may change.
func (c *Core) Begin(op string) {
	if g := &c.Store.Guard; g.Busy() != store.Idle || !g.Unlocked() {
		g.Refuse(op)
	}
	if probe := c.Store.Probe; probe != nil {
		probe.Calling(op, nil, 0)
	}
}

// Allow panics unless the world may be written to: its structure too, if structural is set.
func (c *Core) Allow(op string, t *store.Type, e Entity, structural bool) {
	if g := &c.Store.Guard; g.Busy() != store.Idle || structural && !g.Unlocked() {
		c.refuse(op, t, e)
	}
	if probe := c.Store.Probe; probe != nil {
		probe.Calling(op, t, e)
	}
}

func (c *Core) refuse(op string, t *store.Type, e Entity) { c.Store.Guard.Refuse(c.attempt(op, t, e)) }

// attempt words a call, as in `Set[Velocity] on entity 41:3 "rocket"`. t and e may be zero.
func (c *Core) attempt(op string, t *store.Type, e Entity) string {
	if t != nil {
		op += "[" + t.Name + "]"
	}
	if e != 0 {
		op += " on " + c.Store.Describe(e)
	}
	return op
}

// Fail panics with a misuse error.
func (c *Core) Fail(op string, t *store.Type, e Entity, remedy string, args ...any) {
	c.Store.Guard.Fail(c.attempt(op, t, e), remedy, args...)
}

// Existing returns the place of an entity that is about to be written to. It
// may be lingering only if it has t.
func (c *Core) Existing(op string, t *store.Type, e Entity) store.Place {
	at := c.Store.Find(e)
	if at.Table == nil || at.Table.Has(store.Lingering) && (t == nil || at.Table.Column(t) == nil) {
		c.failDead(op, t, e)
	}
	return at
}

func (c *Core) failDead(op string, t *store.Type, e Entity) {
	c.Store.Guard.RefusePlaceholder(c.attempt(op, t, 0), e)
	switch {
	case e == 0:
		c.Fail(op+" on the zero entity", nil, 0, "it is no entity; ask Alive first")
	case c.Store.Find(e).Table != nil:
		c.Fail(op, t, e, "it is dead, and lingers only for its cleanup components; remove those")
	default:
		c.Fail(op, t, e, "it is dead; ask Alive first, or record a command, which skips dead entities")
	}
}

// Holding returns the column and place of a component that must be there.
func (c *Core) Holding(op string, t *store.Type, e Entity) (*store.Column, store.Place) {
	at := c.Existing(op, t, e)
	col := at.Table.Column(t)
	if col == nil {
		c.Fail(op, t, e, "it has no %s; use Add", t.Name)
	}
	return col, at
}

// Use is a way in which the API treats a type.
type Use uint8

// The uses.
const (
	AsAny   Use = iota // any component
	AsAdded            // one whose value is given
	AsSet              // one whose value is replaced
	AsRow              // one that has a value in each row
	AsValue            // one whose value is read
	AsRemoved
	AsSwitch
	AsBuffer
	AsShared
	AsChunk
	AsTracked
	AsRelation
)

// Type returns the Type of rt, and panics if it does not suit the use.
func (c *Core) Type(op string, rt reflect.Type, use Use) *store.Type {
	t := c.Store.Types.Of(rt)
	if t.Has(store.Checked) || use > AsRemoved {
		c.suit(op, t, use)
	}
	return t
}

func (c *Core) suit(op string, t *store.Type, use Use) {
	lacks := func(marker string) { c.Fail(op, t, 0, "%s does not embed ecs.%s; embed it", t.Name, marker) }
	switch kind := t.Kind; {
	case use == AsRelation && kind != store.Relation:
		lacks("Relation")
	case use != AsRelation && kind == store.Relation:
		c.Fail(op, t, 0, "%s is a relation, not a component; use Relate, Unrelate and ecs.Related", t.Name)
	case use == AsSwitch && !t.Has(store.Enableable):
		lacks("Enableable")
	case use == AsBuffer && kind != store.Buffer:
		lacks("Element")
	case use == AsShared && kind != store.Shared:
		lacks("Shared")
	case use == AsChunk && kind != store.PerChunk:
		lacks("PerChunk")
	case use == AsTracked && t.Ticks == nil:
		lacks("Tracked")
	case use >= AsAdded && use <= AsValue && kind == store.Buffer:
		c.Fail(op, t, 0, "%s is an element of a buffer; use Append, SetBuffer, Elements, ecs.ReadBuffer, ecs.WriteBuffer or ecs.LookupBuffer", t.Name)
	case (use == AsSet || use == AsRow) && kind == store.PerChunk:
		c.Fail(op, t, 0, "%s belongs to a chunk; use an ecs.ReadChunk or ecs.WriteChunk field", t.Name)
	case use == AsRow && kind == store.Shared:
		c.Fail(op, t, 0, "%s is shared, so no row has its own; read it through ecs.ReadShared, and change it with Set", t.Name)
	case (use == AsAdded || use == AsRemoved) && t == c.Store.Types.Destroyed:
		c.Fail(op, t, 0, "only the world adds and removes it; use Destroy, and then remove the cleanup components")
	}
}

// Vet panics if a component that is about to be stored directly cannot be.
func (c *Core) Vet(op string, arg edit.Arg) { c.VetFor(c.staging.Main(), op, arg) }

// VetFor is Vet for a component that is about to be recorded in a lane.
func (c *Core) VetFor(lane *command.Lane, op string, arg edit.Arg) {
	if t := arg.Type; t.Kind == store.PerChunk && !t.Value.IsZero(arg.Data) {
		c.Fail(op, t, 0, "a chunk component starts at zero; add the zero value, and compute it through an ecs.WriteChunk field")
	}
	lane.VetArg(op, arg)
}

// Args appends the components in values, which last as long as it does, and vets them for a lane.
func (c *Core) Args(lane *command.Lane, op string, args []edit.Arg, values []any) []edit.Arg {
	for i := range values {
		arg := c.arg(op, &values[i])
		for _, earlier := range args {
			if earlier.Type == arg.Type {
				c.Fail(op, nil, 0, "%s is listed twice; an entity has one of each type", arg.Type.Name)
			}
		}
		if arg.Type.Has(store.Checked) {
			c.VetFor(lane, op, arg)
		}
		args = append(args, arg)
	}
	return args
}

// Off wraps a component that is to start switched off.
type Off = store.Off

// arg describes the component in *v.
func (c *Core) arg(op string, v *any) edit.Arg {
	if _, off := (*v).(Off); off {
		arg := c.arg(op, &mem.As[Off](mem.Unbox(v, false)).Component)
		c.suit(op, arg.Type, AsSwitch)
		arg.Off = true
		return arg
	}
	rt := reflect.TypeOf(*v)
	if c.isBuffer(rt) {
		elements := mem.As[mem.SliceHeader](mem.Unbox(v, false))
		return edit.Arg{Type: c.Store.Types.Of(rt.Elem()), Data: elements.Data, Len: elements.Len}
	}
	t := c.Store.Types.Of(rt)
	if t.Has(store.Hidden) {
		c.Fail(op, t, 0, store.NoComponent)
	}
	if t.Kind != store.Buffer && t.Has(store.Checked) {
		c.suit(op, t, AsAdded)
	}
	return edit.Arg{Type: t, Data: t.Value.Unbox(v), Len: 1}
}

// isBuffer reports whether rt is a plain slice of buffer elements.
func (c *Core) isBuffer(rt reflect.Type) bool {
	return rt != nil && rt.Kind() == reflect.Slice && rt.Name() == "" &&
		rt.Elem().Kind() == reflect.Struct && layout.Named(rt.Elem()) && c.Store.Types.Of(rt.Elem()).Kind == store.Buffer
}

// Removals appends the types of the values.
func (c *Core) Removals(op string, types []*store.Type, values []any) []*store.Type {
	for _, v := range values {
		if _, off := v.(Off); off {
			c.Fail(op, nil, 0, "ecs.Off is for components to add; list the component to remove without it")
		}
		rt := reflect.TypeOf(v)
		if c.isBuffer(rt) {
			rt = rt.Elem()
		}
		types = append(types, c.Type(op, rt, AsRemoved))
	}
	return types
}

// Own panics unless q is a query of this world.
func (c *Core) Own(op string, q *query.Query) *query.Query {
	if q == nil {
		query.Unbound(op)
	}
	if q.Store != c.Store {
		c.Fail(op+" with "+q.Name, nil, 0, "it is a query of another world; make one for this world with ecs.NewQuery")
	}
	return q
}
