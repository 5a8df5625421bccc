package scene

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/weft/weft/internal/engine/content"
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/scene/internal/codec"
	"github.com/weft/weft/scene/internal/format"
)

// recorder writes the entities that a world exports into a file.
type recorder struct {
	export  *content.Export
	catalog *catalog
	mode    codec.Mode
	file    format.File
	encoder codec.Encoder
	types   map[content.Type]*recordedType // nil for a transient one
	memory  int64                          // that loading will spend, but for lists and maps
}

type recordedType struct {
	content.Type
	stored *format.Type
	output codec.Output
}

func (r *recorder) record(export *content.Export) error {
	r.export, r.encoder.ID = export, export.ID
	for _, rows := range export.Tables() {
		if err := r.table(rows); err != nil {
			return err
		}
	}
	return r.relations(r.linkIDs)
}

// encode returns the binary form of what has been recorded.
func (r *recorder) encode() ([]byte, error) {
	r.finish()
	data, err := r.file.Encode()
	if err != nil {
		return nil, err
	}
	if err := r.pad(len(data)); err != nil || len(r.file.Extras) == 0 {
		return data, err
	}
	return r.file.Encode()
}

func (r *recorder) finish() {
	r.file.Blobs = r.encoder.Blobs
	r.file.Sort()
}

// pad lengthens a file of the given size, if loading it would take more memory than that is allowed.
func (r *recorder) pad(size int) error {
	need := r.memory + r.encoder.Memory
	pad := padding(size, need)
	if pad > format.MaxSize-int64(size) {
		return fmt.Errorf("loading it would take %d bytes of memory, which is more than any file is allowed; save fewer entities", need)
	}
	if pad > 0 {
		r.file.Extras = append(r.file.Extras, format.Extra{Tag: paddingTag, Data: make([]byte, pad)})
	}
	return nil
}

// leavesOut reports whether a component or relation is not to be stored.
func (r *recorder) leavesOut(t content.Type) bool {
	entry := r.catalog.byType[t.Layout().Type]
	return entry != nil && entry.transient && !r.file.Checkpoint
}

// typeOf returns how a type that e has is stored, or nil if it is left out. e is zero if no entity has it any more.
func (r *recorder) typeOf(t content.Type, e content.Entity) (*recordedType, error) {
	if known, ok := r.types[t]; ok || r.leavesOut(t) {
		return known, nil
	}
	entry := r.entryOf(t.Layout().Type)
	switch {
	case entry == nil && !r.file.Checkpoint:
		return nil, fmt.Errorf("%s has a %v, which is not in the Types; give it a name there, or declare it Transient", r.describe(e), layout.Spell(t.Layout().Type))
	case entry == nil:
		return nil, fmt.Errorf("%s has a %v, which is not in the Types; give it a name there", r.describe(e), layout.Spell(t.Layout().Type))
	}
	writer, err := codec.NewWriter(t.StoredLayout(r.file.Checkpoint), t.Name(), r.mode)
	if err != nil {
		return nil, err
	}
	stored, err := r.file.NewType(entry.name, roles[t.Kind()], t.Enableable(), writer.Shape.String())
	if err != nil {
		return nil, err
	}
	if r.types == nil {
		r.types = map[content.Type]*recordedType{}
	}
	r.types[t] = &recordedType{t, stored, codec.Output{Encoder: &r.encoder, Writer: writer}}
	r.file.Types = append(r.file.Types, stored)
	return r.types[t], nil
}

// entryOf returns the entry for a type, or nil. What is only to be compared may go by its Go name.
func (r *recorder) entryOf(t reflect.Type) *entry {
	if r.catalog.byType[t] == nil && r.mode.Has(codec.Digests) {
		r.catalog.improvise(t)
	}
	return r.catalog.byType[t]
}

func (r *recorder) describe(e content.Entity) string {
	if e == 0 {
		return "an archetype that was lately in use"
	}
	return r.export.Describe(e)
}

// typesOf returns how the types of some rows are stored, in the order of their names.
func (r *recorder) typesOf(rows content.Rows) (types []*recordedType, err error) {
	for _, typ := range r.storedTypes(rows) {
		t, err := r.typeOf(typ, rows.First())
		if err != nil {
			return nil, err
		}
		types = append(types, t)
		r.memory += columnCost + valuesCost(typ, rows.Len())
	}
	r.memory += tableCost + int64(rows.Len())*entityCost
	slices.SortFunc(types, func(a, b *recordedType) int { return strings.Compare(a.stored.Name, b.stored.Name) })
	return types, nil
}

func (r *recorder) table(rows content.Rows) error {
	types, err := r.typesOf(rows)
	if err != nil {
		return err
	}
	// The shared values come first, since they decide whether the rows continue the last table.
	columns := make([]format.Column, len(types))
	for i, t := range types {
		columns[i].Type = t.stored
		if t.Kind() != content.Shared {
			continue
		}
		if err := r.values(&columns[i], t, rows); err != nil {
			return err
		}
	}
	var table *format.Table
	if r.file.Checkpoint {
		r.file.Tables = append(r.file.Tables, format.Table{First: r.file.Entities(), Columns: columns, Chunks: rows.Chunks(), Handles: rows.Handles()})
		table = &r.file.Tables[len(r.file.Tables)-1]
	} else {
		table = r.file.Extend(columns)
	}
	n := rows.Len()
	for i, t := range types {
		column := &table.Columns[i]
		if t.Enableable() {
			rows.Enabled(t.Type, func(row int, on bool) { column.AppendBit(table.Rows+row, on) })
		}
		if t.Kind() == content.Shared {
			continue
		}
		if t.Kind() != content.PerChunk {
			column.Values = slices.Grow(column.Values, n*t.stored.Cell.Size)
		}
		if err := r.values(column, t, rows); err != nil {
			return err
		}
	}
	table.Rows += n
	return nil
}

func (r *recorder) values(column *format.Column, t *recordedType, rows content.Rows) error {
	r.encoder.Out = column.Values
	rows.Write(t.Type, &t.output)
	column.Values = r.encoder.Out
	return r.unsaved(t)
}

// unsaved words the encoder's error, if it has one.
func (r *recorder) unsaved(t *recordedType) error {
	if r.encoder.Err == nil {
		return nil
	}
	return fmt.Errorf("the %s of %s: %w", t.Name(), r.describe(r.encoder.Owner), r.encoder.Err)
}

// linkIDs returns the ids at the ends of a link of a scene. The target's is negative if it has none.
func (r *recorder) linkIDs(link content.Link) (source, target int) {
	source, _ = r.export.ID(link.Source)
	target, _ = r.export.ID(link.Target)
	return source, target
}

func (r *recorder) relations(ids func(content.Link) (source, target int)) error {
	for _, t := range r.export.Relations() {
		if r.leavesOut(t) {
			continue
		}
		if err := r.links(t, ids); err != nil {
			return err
		}
	}
	return nil
}

func (r *recorder) links(relation content.Type, ids func(content.Link) (source, target int)) error {
	var out format.Links
	r.encoder.Out = nil
	err := r.export.Links(relation, func(link content.Link) error {
		source, target := ids(link)
		if target < 0 {
			r.encoder.Dangling = append(r.encoder.Dangling, codec.Dangling{From: link.Source, Field: relation.Name(), To: link.Target})
			return nil
		}
		t, err := r.typeOf(relation, link.Source)
		if err != nil {
			return err
		}
		out.Type = t.stored
		out.AppendLink(source, target)
		link.Write(&t.output)
		return r.unsaved(t)
	})
	if out.Type != nil {
		out.Values = r.encoder.Out
		r.file.Links = append(r.file.Links, out)
		r.memory += linksCost(relation, out.Len(), r.file.Entities())
	}
	return err
}
