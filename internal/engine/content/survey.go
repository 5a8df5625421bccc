package content

import (
	"slices"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/store"
)

// A Survey finds what has changed in some types since it last looked. Like a query
// outside systems, it takes whatever a restore has altered for a change.
type Survey struct {
	world *World
	types []Type
	// wanted reports whether the entities that have some of the types are of interest.
	wanted func(has func(Type) bool) bool

	tables  []surveyed
	listing uint64

	since store.Version // the lowest stamp that is new
	round uint64
	seen  []uint64 // by chunk id: the round in which the chunk was last there, or zero
	known int      // chunks that were
	ids   []int    // scratch
}

// surveyed is a table of interest, with its columns of the survey's types.
type surveyed struct {
	*store.Table
	cols []*store.Column
}

// NewSurvey returns one of components and relations that has seen nothing.
func NewSurvey(w *World, types []Type, wanted func(has func(Type) bool) bool) *Survey {
	for _, t := range types {
		if t.Kind() == Relation {
			w.core().Links(t.t).Watch()
		}
	}
	return &Survey{world: w, types: types, wanted: wanted}
}

// A Chunk is one of a survey's findings. It is good while the world holds still.
type Chunk struct {
	ID int
	// Reordered is set if its rows may not be those that it had.
	Reordered bool

	run   store.Run
	since store.Version
}

// Entities returns those of the rows, to be read only.
func (c Chunk) Entities() []Entity { return c.run.Entities() }

// Has reports whether its entities have a component.
func (c Chunk) Has(t Type) bool { return c.run.Table.Column(t.t) != nil }

// Written reports whether a component that it has may have been written or switched.
func (c Chunk) Written(t Type) bool {
	return c.run.Table.Column(t.t).Blocks[c.run.Chunk].Version() >= c.since
}

// Mask is a set of the rows of a chunk.
type Mask = store.Mask

// ChunkRows is the most rows that a chunk has.
const ChunkRows = store.Rows

// FirstRows returns the set of the first n.
func FirstRows(n int) Mask { return store.First(n) }

// Enabled returns the rows in which a component that it has is switched on.
func (c Chunk) Enabled(t Type) Mask {
	rows := store.First(c.run.N)
	if t.Enableable() {
		rows.And(c.run.Table.Column(t.t).On(c.run.Chunk))
	}
	return rows
}

// Write is Rows.Write for the chunk.
func (c Chunk) Write(t Type, sink Sink) { Rows{c.run.Table, []store.Run{c.run}}.Write(t, sink) }

// Findings is what a survey reports to. The world holds still meanwhile.
type Findings interface {
	// Chunk is called for each that may have changed.
	Chunk(Chunk) error
	// Links is called for each index of a source whose links may have changed. The source is zero if it has none.
	Links(t Type, index uint32, source Entity) error
	// AllLinks comes before those calls if there is one for every source, since any may have changed.
	AllLinks(t Type)
	// Commit comes last, unless there was an error, with the ids of the chunks that have gone.
	Commit(gone []int)
}

// Run reports what has changed. After an error, the next run reports that again.
func (s *Survey) Run(op string, f Findings) error {
	s.world.Allow(op)
	return s.world.HoldStill(func() error {
		s.ids = s.ids[:0]
		if err := s.chunks(f); err != nil {
			return err
		}
		for _, t := range s.types {
			if t.Kind() != Relation {
				continue
			}
			if err := s.links(t, f); err != nil {
				return err
			}
		}
		f.Commit(s.turn())
		s.since = s.world.store().Fence()
		return nil
	})
}

func (s *Survey) refresh() {
	st := s.world.store()
	if s.listing == st.Listing {
		return
	}
	s.tables, s.listing = slices.Delete(s.tables, 0, len(s.tables)), st.Listing
	for _, t := range st.Tables {
		if t.Has(store.Lingering) || !s.wanted(func(typ Type) bool { return t.Column(typ.t) != nil }) {
			continue
		}
		entry := surveyed{Table: t}
		for _, typ := range s.types {
			if col := t.Column(typ.t); col != nil {
				entry.cols = append(entry.cols, col)
			}
		}
		s.tables = append(s.tables, entry)
	}
}

func (s *Survey) chunks(f Findings) error {
	s.refresh()
	for _, t := range s.tables {
		for i := range t.Chunks {
			c := &t.Chunks[i]
			if c.Len == 0 {
				continue
			}
			s.ids = append(s.ids, int(c.ID))
			reordered := max(c.Order(), c.Restored()) >= s.since
			changed := reordered
			for _, col := range t.cols {
				changed = changed || col.Blocks[i].Version() >= s.since
			}
			if !changed {
				continue
			}
			if err := f.Chunk(Chunk{int(c.ID), reordered, store.Run{Table: t.Table, Chunk: i, N: int(c.Len)}, s.since}); err != nil {
				return err
			}
		}
	}
	return nil
}

// turn makes the chunks found in this round the known ones, and returns the ids of those that have gone.
func (s *Survey) turn() (gone []int) {
	s.round++
	still := 0
	for _, id := range s.ids {
		s.seen = mem.Lengthen(s.seen, id+1)
		if s.seen[id] != 0 {
			still++
		}
		s.seen[id] = s.round
	}
	for id := 0; still+len(gone) < s.known; id++ {
		if s.seen[id] != 0 && s.seen[id] != s.round {
			gone = append(gone, id)
			s.seen[id] = 0
		}
	}
	s.known = len(s.ids)
	return gone
}

func (s *Survey) links(t Type, f Findings) (err error) {
	links := s.world.core().Links(t.t)
	report := func(index uint32, _ store.Version) {
		if err == nil {
			err = f.Links(t, index, links.SourceAt(index))
		}
	}
	if links.Restored() < s.since {
		links.Changed(s.since-1, report)
		return err
	}
	f.AllLinks(t)
	for index := range uint32(links.Indices()) {
		if links.SourceAt(index) != 0 {
			report(index, 0)
		}
	}
	return err
}

// Targets calls see for each link of a relation that starts at an entity, oldest first.
func (w *World) Targets(t Type, source Entity, see func(Link)) {
	w.ring(t, source, relation.Source, see)
}

// Sources is like Targets for the links that end at one.
func (w *World) Sources(t Type, target Entity, see func(Link)) {
	w.ring(t, target, relation.Target, see)
}

func (w *World) ring(t Type, e Entity, end relation.End, see func(Link)) {
	links := w.core().Links(t.t)
	first := links.First(e, end)
	for at := first; at != 0; at = links.Next(at, first, end) {
		see(Link{links.Entity(at, relation.Source), links.Entity(at, relation.Target), links, at})
	}
}
