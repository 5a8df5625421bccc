package content

import (
	"slices"

	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/store"
)

// Staged is values of one type that have been read, and wait to go into a world.
type Staged struct {
	t    *store.Type
	data mem.Ptr
	n    int
	// lists has the elements of each value, if the type is a buffer.
	lists []mem.SliceHeader
}

// Stage reads n values, which for a buffer are lists. It rehearses their remapping, so the world must hold still.
func Stage(t Type, n int, from Source) (Staged, error) {
	s := Staged{t: t.t, n: n}
	if t.Kind() == PerChunk {
		return s, nil
	}
	if t.Kind() != Buffer {
		s.data = t.t.Value.New(n)
		from.Read(s.data, n)
	}
	for i := 0; i < n && t.Kind() == Buffer && from.Err() == nil; i++ {
		list := mem.SliceHeader{Len: from.Count()}
		list.Data = t.t.Value.New(list.Len)
		from.Read(list.Data, list.Len)
		s.lists = append(s.lists, list)
	}
	err := from.Err()
	for values, n := range s.all {
		if err == nil && callsMethods(t.t) {
			err = t.t.Value.Visit(values, n, func(Entity) {})
		}
	}
	return s, err
}

func (s *Staged) all(yield func(mem.Ptr, int) bool) {
	if s.data != nil && !yield(s.data, s.n) {
		return
	}
	for _, list := range s.lists {
		if !yield(list.Data, list.Len) {
			return
		}
	}
}

// Remap replaces the entities in the values.
func (s *Staged) Remap(to func(Entity) Entity) {
	for values, n := range s.all {
		if holdsEntities(s.t) {
			s.t.RemapValues(values, n, to)
		}
	}
}

// An Assigner copies what is stored of a value, and reports whether that differed.
type Assigner interface{ Assign(dst, src mem.Ptr) bool }

// A Patch applies another world's changes to the copies of its entities here, for a fixed set
// of types. The caller has called World.Begin. Observers are notified of all the changes at
// once, in End.
type Patch struct {
	world *World
	owned map[*store.Type]bool
	had   []relation.Link // scratch

	sidecars []*store.Type // of the owned types
	inferrer *inferrer     // which sees those types

	// The last move that Shape has worked out.
	parts    []Part
	from, to *store.Table
	defaults []edit.Arg
}

// NewPatch returns one for the given components and relations. It can be used again after End.
func NewPatch(w *World, owned []Type) *Patch {
	p := &Patch{world: w, owned: map[*store.Type]bool{}, inferrer: newInferrer(slices.Clone(owned))}
	for _, t := range owned {
		p.owned[t.t] = true
		if t.t.Sidecar != nil {
			p.sidecars = append(p.sidecars, t.t.Sidecar)
		}
	}
	return p
}

// Issue returns a handle, for Shape to give a row.
func (p *Patch) Issue() Entity { return p.world.store().Entities.Issue() }

// StandIn returns a handle that is dead, and that no entity will have.
func (p *Patch) StandIn() Entity {
	e := p.Issue()
	p.world.store().Entities.Free(e)
	return e
}

// Destroy destroys entities, with what the world has attached to them, but with no entity that
// spared accepts. The cleanup components among the patch's do not make them linger. It is a change of its own.
func (p *Patch) Destroy(entities []Entity, spared func(Entity) bool) {
	core := p.world.core()
	s := core.Store
	for _, e := range entities {
		at := s.Find(e)
		if at.Table == nil {
			continue
		}
		members := core.Editor().Members(at)
		for i, member := range members {
			if spared(member) {
				members[i] = 0
			}
		}
		for _, links := range p.world.links() {
			for at := links.First(e, relation.Target); at != 0 && p.owned[links.Type]; at = links.First(e, relation.Target) {
				links.Remove(at)
			}
		}
	}
	core.Destroy(entities)
	for _, e := range entities {
		if remains := s.Find(e).Table; remains != nil {
			for _, col := range remains.Components() {
				if p.owned[col.Type] && s.Find(e).Table != nil {
					core.Remove(col.Type, e)
				}
			}
		}
	}
}

// A Part is one of the components that Shape gives an entity.
type Part struct {
	Type Type
	// Shared is the value of a shared component, or nil to keep the entity's.
	Shared *Staged
}

// A Row is an entity's place. It is good until the next Shape.
type Row struct {
	at     store.Place
	before *store.Table // nil for a new entity
}

// Gained reports whether Shape has given the entity a component.
func (r Row) Gained(t Type) bool { return r.before == nil || r.before.Column(t.t) == nil }

// Set writes a plain component of type t, whose Go type is T, that a row has just gained.
func Set[T any](r Row, t Type, value T) {
	*mem.As[T](r.at.Table.Column(t.t).Cell(r.at.Chunk, r.at.Row)) = value
}

// Shape moves an entity to the table in which, of the patch's components, it has exactly the
// given parts. The entity is alive, or has just been issued. A part that it gains is zero.
func (p *Patch) Shape(e Entity, parts []Part) Row {
	s, editor := p.world.store(), p.world.core().Editor()
	at := s.Find(e)
	if p.to == nil || at.Table != p.from || !slices.Equal(parts, p.parts) {
		p.parts = append(p.parts[:0], parts...)
		p.from = at.Table
		p.to, p.defaults = p.complete(at.Table, p.tableFor(at.Table, parts))
	}
	row := Row{at, at.Table}
	switch at.Table {
	case p.to:
		return row
	case nil:
		run := s.Insert(p.to, []Entity{e})
		editor.Born(run)
		row.at = store.Place{Table: p.to, Chunk: run.Chunk, Row: run.Lo}
	default:
		row.at = editor.Move(e, at, p.to)
	}
	for i := range p.to.Cols {
		if col := &p.to.Cols[i]; col.Type.Kind == store.Data && row.Gained(Type{col.Type}) {
			col.Type.Cell.Zero(col.Cell(row.at.Chunk, row.at.Row), 1)
		}
	}
	edit.SupplyRow(row.at, p.defaults)
	return row
}

func (p *Patch) tableFor(from *store.Table, parts []Part) *store.Table {
	var types []*store.Type
	var values []*store.Value
	s := p.world.store()
	if from != nil {
		types, values = from.Signature(func(t *store.Type) bool { return !p.owned[t] })
	}
	for _, part := range parts {
		t := part.Type.t
		types = append(types, t)
		switch {
		case t.Kind != store.Shared:
		case part.Shared != nil:
			values = append(values, s.Intern(t, part.Shared.data))
		case from != nil && from.Column(t) != nil:
			values = append(values, from.Column(t).Shared)
		default:
			values = append(values, s.Intern(t, t.Value.New(1)))
		}
	}
	return s.Table(types, values)
}

// Put gives a row the i'th of some values, and switches it on or off. It stamps only what differs.
func (p *Patch) Put(r Row, from *Staged, i int, on bool, a Assigner) {
	t, now := from.t, p.world.store().Now()
	col, differs := r.at.Table.Column(t), false
	switch cell := col.Cell(r.at.Chunk, r.at.Row); t.Kind {
	case store.Data:
		differs = a.Assign(cell, t.Value.At(from.data, i))
	case store.Buffer:
		b, list := mem.As[store.BufferHeader](cell), from.lists[i]
		differs = b.Len() != list.Len
		b.Resize(t, list.Len)
		for k := range list.Len {
			if a.Assign(t.Value.At(b.Data(), k), t.Value.At(list.Data, k)) {
				differs = true
			}
		}
	default:
	}
	if differs {
		col.Stamp(r.at.Chunk, r.at.Row, 1, now)
	}
	if col.Has(store.Enableable) {
		col.SwitchRow(r.at.Chunk, r.at.Row, on, now)
	}
}

// Link replaces the links of a source with links to those of the targets that are alive, in
// that order. Their values start at index first.
func (p *Patch) Link(t Type, source Entity, targets []Entity, values *Staged, first int, a Assigner) {
	links := p.world.core().Links(t.t)
	p.had = links.AppendRing(p.had[:0], source, relation.Source)
	rest, before, inOrder := p.had, links.Version(), true // the old links stay in place for as long as they match the new order
	for i, target := range targets {
		if !p.world.Lives(target) {
			continue
		}
		value := t.t.Value.At(values.data, first+i)
		inOrder = inOrder && len(rest) > 0 && links.Entity(rest[0], relation.Target) == target
		if !inOrder {
			t.t.Value.Copy(links.Renew(source, target), value)
			continue
		}
		if a.Assign(links.Data(rest[0]), value) {
			links.Relate(source, target)
		}
		rest = rest[1:]
	}
	for _, at := range rest {
		if links.Predates(at, before) {
			links.Remove(at)
		}
	}
}

// End completes the change, and returns the panic of a RemapEntities method that ran in the middle of it.
func (p *Patch) End() error {
	p.parts, p.from, p.to = nil, nil, nil
	err := p.world.store().Guard.Postponed()
	p.world.core().End()
	return err
}
