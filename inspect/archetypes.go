package inspect

import (
	"cmp"
	"hash/maphash"
	"iter"
	"slices"

	"github.com/weft/weft/internal/engine/view"
)

// An Archetype describes the entities that have one set of components.
type Archetype struct {
	Components []string `json:"components"`
	// Variants is the number of combinations of shared values, each with chunks of its own.
	Variants int `json:"variants"`
	Storage
}

// Archetypes returns the archetypes that have entities, the most first. It needs no level.
func (d *Diagnostics) Archetypes() []Archetype {
	d.ready("Archetypes")
	return mapped(d.archetypes(), func(a typedArchetype) Archetype { return a.Archetype })
}

type typedArchetype struct {
	Archetype
	types []view.Type
}

func (d *Diagnostics) archetypes() []typedArchetype {
	archetypes, index, seed := []typedArchetype{}, map[uint64]int{}, maphash.MakeSeed()
	for t := range d.world.Tables {
		var key uint64
		const entityBytes = 8
		rowBytes := uintptr(entityBytes)
		for col := range t.Columns {
			key, rowBytes = key+maphash.Comparable(seed, col.Type()), rowBytes+col.RowBytes()
		}
		i, known := index[key]
		if !known {
			i, index[key] = len(archetypes), len(archetypes)
			archetypes = append(archetypes, typedArchetype{Archetype{Components: t.Names()}, t.Types()})
		}
		archetypes[i].Variants++
		archetypes[i].add(t, rowBytes)
	}
	slices.SortStableFunc(archetypes, func(a, b typedArchetype) int { return cmp.Compare(b.Entities, a.Entities) })
	return archetypes
}

// A Fragmenter is a tag or a shared component that keeps apart entities which could share chunks.
type Fragmenter struct {
	Component string `json:"component"`
	Shared    bool   `json:"shared"`
	// Values is the number of a shared component's values.
	Values int `json:"values"`
	// Chunks is how many the entities that it divides need, and Excess how many fewer they would without it.
	Chunks int `json:"chunks"`
	Excess int `json:"excess"`
}

// Fragmenters returns up to eight, the worst first. Each is judged as if those
// before it had been mended, so no chunk is blamed on two. It needs no level.
func (d *Diagnostics) Fragmenters() []Fragmenter {
	d.ready("Fragmenters")
	fragmenters, _ := d.fragmenters()
	return fragmenters
}

// fragmenters also returns the type of each.
func (d *Diagnostics) fragmenters() ([]Fragmenter, []view.Type) {
	s := sifter{world: d.world, seed: maphash.MakeSeed(), tables: slices.Collect(d.world.Tables)}
	fragmenters := []Fragmenter{}
	for len(fragmenters) < 8 {
		typ, worst := s.worst()
		if worst.Excess == 0 {
			break
		}
		worst.Component, worst.Shared = typ.Name(), typ.Kind() == view.Shared
		if worst.Shared {
			worst.Values = d.valuesOf(typ)
		}
		fragmenters, s.mended = append(fragmenters, worst), append(s.mended, typ)
	}
	return fragmenters, s.mended
}

func (d *Diagnostics) valuesOf(shared view.Type) int {
	values := map[view.SharedValue]bool{}
	for t := range d.world.Tables {
		for col := range t.Columns {
			if col.Type() == shared {
				values[col.Shared()] = true
			}
		}
	}
	return len(values)
}

// sifter works out how tables would merge. A table's key is the sum of a hash
// of each column, so its key without some column is one subtraction away.
type sifter struct {
	world  *view.World
	seed   maphash.Seed
	tables []view.Table
	mended []view.Type
}

// heap is tables that have merged.
type heap struct {
	like                    view.Table
	entities, chunks, parts int
}

func chunksFor(entities int) int { return (entities + view.ChunkRows - 1) / view.ChunkRows }

func (h *heap) add(entities int) {
	h.entities, h.chunks, h.parts = h.entities+entities, h.chunks+chunksFor(entities), h.parts+1
}

// columns yields the type and hash of each column that has not been mended.
func (s *sifter) columns(t view.Table) iter.Seq2[view.Type, uint64] {
	return func(yield func(view.Type, uint64) bool) {
		for col := range t.Columns {
			if !slices.Contains(s.mended, col.Type()) && !yield(col.Type(), maphash.Comparable(s.seed, [2]any{col.Type(), col.Shared()})) {
				return
			}
		}
	}
}

// divides reports whether a type is there only to tell entities apart, and could be done without.
func (s *sifter) divides(t view.Type) bool {
	return t.Kind() == view.Shared || t.Kind() == view.Tag && !s.world.Reserved(t)
}

// worst returns the type without which the most chunks would go.
func (s *sifter) worst() (worstType view.Type, worst Fragmenter) {
	heaps := map[uint64]*heap{}
	for _, t := range s.tables {
		var key uint64
		for _, hash := range s.columns(t) {
			key += hash
		}
		h := entry(heaps, key)
		h.like, h.entities = t, h.entities+t.Len()
	}
	type without struct {
		typ view.Type
		key uint64
	}
	merged := map[without]*heap{}
	for key, h := range heaps {
		for typ, hash := range s.columns(h.like) {
			if s.divides(typ) {
				entry(merged, without{typ, key - hash}).add(h.entities)
			}
		}
	}
	sums := map[view.Type]*Fragmenter{}
	for w, m := range merged {
		if lacking := heaps[w.key]; lacking != nil {
			m.add(lacking.entities)
		}
		if m.parts > 1 {
			sum := entry(sums, w.typ)
			sum.Chunks, sum.Excess = sum.Chunks+m.chunks, sum.Excess+m.chunks-chunksFor(m.entities)
		}
	}
	for typ, sum := range sums {
		// At a tie a tag goes before a shared component, as the easier to mend.
		if !worstType.Exists() || cmp.Or(cmp.Compare(worst.Excess, sum.Excess), cmp.Compare(worstType.Kind(), typ.Kind()), cmp.Compare(typ.Path(), worstType.Path())) < 0 {
			worstType, worst = typ, *sum
		}
	}
	return worstType, worst
}
