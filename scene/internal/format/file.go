// Package format reads and writes the two forms of a scene, binary and JSON,
// and checkpoints, from the stored schema alone. docs/scene-format.md is its specification.
package format

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/weft/weft/scene/internal/shape"
)

// Version is the newest format that this package reads, and the one it writes.
const Version = 1

// The limits on one file.
const (
	MaxSize     = math.MaxInt32 // bytes, in either form
	MaxEntities = 1 << 28
	MaxTypes    = 1 << 16
	MaxName     = 255 // bytes in the name of a type
)

// The stored types to which the format gives a meaning.
const (
	NameType    = "ecs.Name"
	SectionType = "scene.Section"
)

// Budget returns how much may be made of a file of the given size: memory on
// loading it, or bytes on converting it.
func Budget(size int) int64 { return 16<<20 + 256*int64(size) }

// File is the content of a scene or a checkpoint. Its values stay in their stored form.
type File struct {
	Checkpoint bool

	Types  []*Type // by name
	Blobs  []Blob
	Tables []Table
	Links  []Links
	Values []Value // only in a checkpoint
	Extras []Extra
}

// Role says where the values of a type live.
type Role uint8

// The roles.
const (
	Data Role = iota
	Shared
	Buffer
	Chunk
	Relation
)

var roleNames = []string{"data", "shared", "buffer", "chunk", "relation"}

func (r Role) String() string { return roleNames[r] }

// Type is a component or relation as it was when the scene was saved.
type Type struct {
	Name       string
	Role       Role
	Enableable bool
	Shape      *shape.Shape
	// Cell is the shape of what one entity has: a list, for a buffer.
	Cell *shape.Shape
}

// NewType returns a type, if the format allows it in such a file.
func (f *File) NewType(name string, role Role, enableable bool, shapeText string) (*Type, error) {
	if err := CheckName(name); err != nil {
		return nil, err
	}
	s, err := shape.Parse(shapeText)
	switch {
	case err != nil:
	case role > Relation || enableable && role >= Chunk:
		err = errors.New("no component or relation is of that kind")
	case role == Chunk && s.Size > 0 && !f.Checkpoint:
		err = errors.New("a chunk component has no stored value, so its shape is {}")
	case name == NameType && (role != Data || s.Kind != shape.String):
		err = errors.New("it must be data of shape string")
	case name == SectionType && (role != Shared || s.String() != "{Number uint32}"):
		err = errors.New("it must be shared, and of shape {Number uint32}")
	}
	if err != nil {
		return nil, fmt.Errorf("type %s: %w", name, err)
	}
	t := &Type{name, role, enableable, s, s}
	if role == Buffer {
		t.Cell = shape.ListOf(s)
	}
	return t, nil
}

// CheckName returns an error if a type cannot be stored under the name.
func CheckName(name string) error {
	if name == "" || len(name) > MaxName || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("%.40q cannot name a type; use 1 to %d bytes of UTF-8 with no control character", name, MaxName)
	}
	return nil
}

func byName(a, b *Type) int { return strings.Compare(a.Name, b.Name) }

// Blob is the bytes of a blob, and the fingerprint of its root type.
type Blob struct {
	Layout uint64
	Data   []byte
	Packed bool // Data is what the root type unpacks the blob from
}

// Table is a run of entities with the same types and shared values.
type Table struct {
	First, Rows int      // the entities' ids
	Columns     []Column // by type name
	// A checkpoint also has the number of its chunks, and the handle of each entity.
	Chunks  int
	Handles []byte
}

// Count returns the number of values that the table has of a type.
func (t *Table) Count(typ *Type) int {
	switch typ.Role {
	case Shared:
		return 1
	case Chunk:
		return t.Chunks
	default:
		return t.Rows
	}
}

// Handle returns the entity in a row, as the file's values refer to it.
func (t *Table) Handle(row int) uint64 {
	if t.Handles == nil {
		return shape.Ref(t.First + row)
	}
	return little.Uint64(t.Handles[8*row:])
}

// Column is one type's part of a table.
type Column struct {
	Type *Type
	// Enabled has a bit for each row, if the type is enableable.
	Enabled []byte
	// Values has as many as the table's Count says.
	Values []byte
}

// On reports whether a row is switched on.
func (c *Column) On(row int) bool { return !c.Type.Enableable || c.Enabled[row/8]>>(row%8)&1 != 0 }

// AppendBit records whether the next row, which has the given index, is switched on.
func (c *Column) AppendBit(row int, on bool) {
	if row%8 == 0 {
		c.Enabled = append(c.Enabled, 0)
	}
	if on {
		c.Enabled[row/8] |= 1 << (row % 8)
	}
}

// Column returns the column of the named type, or nil.
func (t *Table) Column(name string) *Column {
	for i := range t.Columns {
		if t.Columns[i].Type.Name == name {
			return &t.Columns[i]
		}
	}
	return nil
}

// Section returns the section that the table's entities are in.
func (t *Table) Section() uint32 {
	if c := t.Column(SectionType); c != nil {
		values := shape.Cursor(c.Values)
		return uint32(values.Uint(4))
	}
	return 0
}

// Links is the links of one relation, oldest first.
type Links struct {
	Type   *Type
	Ends   []byte // the ids of each link's source and target
	Values []byte
}

// Len returns the number of links.
func (l *Links) Len() int { return len(l.Ends) / 8 }

// Link returns the ids at the ends of a link.
func (l *Links) Link(i int) (source, target int) {
	ends := shape.Cursor(l.Ends[8*i:])
	return int(ends.Uint(4)), int(ends.Uint(4))
}

// AppendLink adds a link, whose value the caller appends.
func (l *Links) AppendLink(source, target int) {
	l.Ends = shape.AppendUint(shape.AppendUint(l.Ends, uint64(source), 4), uint64(target), 4)
}

// Value is some values of a checkpoint that belong to no entity.
type Value struct {
	Purpose Purpose
	// Name is the stored name of a resource, an event or a shared component.
	Name string
	// State names the type of what a Saver has returned, and is otherwise empty.
	State string
	Shape *shape.Shape
	Count int
	Data  []byte
}

// Purpose says what a Value is.
type Purpose uint8

// The purposes.
const (
	World Purpose = iota
	Resource
	Events
	JobState
	Filter
)

// Extra is an optional record of a kind that this package does not know.
type Extra struct {
	Tag  string
	Data []byte
}

// Entities returns the number of entities.
func (f *File) Entities() int {
	if n := len(f.Tables); n > 0 {
		return f.Tables[n-1].First + f.Tables[n-1].Rows
	}
	return 0
}

// Handle is Table.Handle for the entity with an id.
func (f *File) Handle(id int) uint64 {
	t := &f.Tables[sort.Search(len(f.Tables), func(i int) bool { return f.Tables[i].First > id })-1]
	return t.Handle(id - t.First)
}

// Names yields the id and the name of each entity that has one.
func (f *File) Names(yield func(int, []byte) bool) {
	for i := range f.Tables {
		t := &f.Tables[i]
		if c := t.Column(NameType); c != nil {
			values := shape.Cursor(c.Values)
			for row := range t.Rows {
				if !yield(t.First+row, values.Bytes()) {
					return
				}
			}
		}
	}
}

// Extend returns the table to which entities with the given columns are
// appended: the last, if it has the same types and shared values. Both writers
// go through it, so they agree on where tables begin.
func (f *File) Extend(columns []Column) *Table {
	same := func(a, b Column) bool {
		return a.Type == b.Type && (a.Type.Role != Shared || bytes.Equal(a.Values, b.Values))
	}
	if n := len(f.Tables); n == 0 || !slices.EqualFunc(f.Tables[n-1].Columns, columns, same) {
		f.Tables = append(f.Tables, Table{First: f.Entities(), Columns: slices.Clone(columns)})
	}
	return &f.Tables[len(f.Tables)-1]
}
