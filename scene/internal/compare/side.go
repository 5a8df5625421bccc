// Package compare finds where two stored worlds differ, from their schemas alone.
package compare

import (
	"slices"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/scene/internal/format"
	"github.com/weft/weft/scene/internal/shape"
)

// A Side is a scene or a checkpoint, indexed by entity.
type Side struct {
	File *format.File

	// hasResources is set if the file includes the plain resources, so that a missing one is zero
	// and not just unknown.
	hasResources bool

	chunks  [][]int // the row after each chunk of each table; nil for a scene
	places  []place // by the index of the entity
	offsets map[*format.Column][]int32
	blobs   map[uint32]blob.Hash
}

// place is an entity's row. Its zero value is none.
type place struct {
	table int32 // counting from 1
	row   int32
}

// NewSide indexes a file that has been verified. chunks and hasResources are as the fields.
func NewSide(file *format.File, chunks [][]int, hasResources bool) *Side {
	s := &Side{File: file, hasResources: hasResources, chunks: chunks, offsets: map[*format.Column][]int32{}, blobs: map[uint32]blob.Hash{}}
	for i := range file.Tables {
		t := &file.Tables[i]
		for row := range t.Rows {
			index := int(t.Handle(row) >> 32)
			if index >= len(s.places) {
				s.places = append(s.places, make([]place, index+1-len(s.places))...)
			}
			s.places[index] = place{int32(i + 1), int32(row)}
		}
	}
	return s
}

// entity is a row of a side. Its table is nil if there is none.
type entity struct {
	side   *Side
	table  *format.Table
	number int // of the table
	row    int
}

func (s *Side) at(index int) entity {
	if index >= len(s.places) || s.places[index].table == 0 {
		return entity{}
	}
	p := s.places[index]
	return entity{s, &s.File.Tables[p.table-1], int(p.table - 1), int(p.row)}
}

func (s *Side) has(handle uint64) bool { return s.at(int(handle>>32)).handle() == handle }

func (e entity) handle() uint64 {
	if e.table == nil {
		return 0
	}
	return e.table.Handle(e.row)
}

func (e entity) name() string {
	if e.table == nil || e.table.Column(format.NameType) == nil {
		return ""
	}
	cell := e.cell(e.table.Column(format.NameType))
	return string(cell.data.Bytes())
}

func (e entity) types() []string {
	names := []string{}
	for _, c := range e.table.Columns {
		names = append(names, c.Type.Name)
	}
	return names
}

// cell returns what the entity has of a column: for a shared or a chunk component, that of its table or chunk.
func (e entity) cell(c *format.Column) value {
	i, s := e.row, c.Type.Cell
	switch {
	case s.Size == 0:
	case c.Type.Role == format.Shared:
		i = 0
	case c.Type.Role == format.Chunk:
		i, _ = slices.BinarySearch(e.side.chunks[e.number], e.row+1)
	}
	if s.Fixed {
		return value{e.side, s, c.Values[i*s.Size:][:s.Size]}
	}
	offsets := e.side.offsetsOf(c, e.table.Count(c.Type))
	return value{e.side, s, c.Values[offsets[i]:offsets[i+1]]}
}

func (s *Side) offsetsOf(c *format.Column, n int) []int32 {
	offsets, known := s.offsets[c]
	if !known {
		offsets = make([]int32, n+1)
		rest := shape.Cursor(c.Values)
		for i := range n {
			rest.Skip(c.Type.Cell, 1)
			offsets[i+1] = int32(len(c.Values) - len(rest))
		}
		s.offsets[c] = offsets
	}
	return offsets
}

// link is one of a relation's, with the handles at its ends.
type link struct {
	ends  [2]uint64
	value value
}

// links returns those of the relation with a name, oldest first.
func (s *Side) links(name string) (all []link) {
	for i := range s.File.Links {
		stored := &s.File.Links[i]
		values := value{s, stored.Type.Shape, stored.Values}
		for k := 0; stored.Type.Name == name && k < stored.Len(); k++ {
			source, target := stored.Link(k)
			all = append(all, link{[2]uint64{s.File.Handle(source), s.File.Handle(target)}, values.next(stored.Type.Shape)})
		}
	}
	return all
}

// handles yields the entities in the order of their rows.
func (s *Side) handles(yield func(uint64) bool) {
	for i := range s.File.Tables {
		for row := range s.File.Tables[i].Rows {
			if !yield(s.File.Tables[i].Handle(row)) {
				return
			}
		}
	}
}
