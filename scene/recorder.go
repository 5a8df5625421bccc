package scene

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weft/weft/internal/engine/content"
	"github.com/weft/weft/scene/internal/codec"
	"github.com/weft/weft/scene/internal/format"
)

// recorder writes the entities that a world exports into a file.
type recorder struct {
	export  *content.Export
	catalog *catalog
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
	r.export, r.encoder.ID, r.types = export, export.ID, map[content.Type]*recordedType{}
	for _, rows := range export.Tables() {
		if err := r.table(rows); err != nil {
			return err
		}
	}
	for _, t := range export.Relations() {
		if err := r.links(t); err != nil {
			return err
		}
	}
	r.file.Blobs = r.encoder.Blobs
	return nil
}

// encode returns the binary form of what has been recorded.
func (r *recorder) encode() ([]byte, error) {
	data, err := r.file.Encode()
	if err != nil {
		return nil, err
	}
	need := r.memory + r.encoder.Memory
	pad := padding(len(data), need)
	if pad == 0 {
		return data, nil
	}
	if pad > format.MaxSize-int64(len(data)) {
		return nil, fmt.Errorf("loading it would take %d bytes of memory, which is more than any file is allowed; split the scene", need)
	}
	r.file.Extras = append(r.file.Extras, format.Extra{Tag: paddingTag, Data: make([]byte, pad)})
	return r.file.Encode()
}

// typeOf returns how a type that e has is stored, or nil if it is transient.
func (r *recorder) typeOf(t content.Type, e content.Entity) (*recordedType, error) {
	if known, ok := r.types[t]; ok {
		return known, nil
	}
	entry := r.catalog.byType[t.Layout().Type]
	if entry == nil {
		return nil, fmt.Errorf("%s has a %v, which is not in the Types; give it a name there, or declare it Transient", r.export.Describe(e), t.Layout().Type)
	}
	if entry.transient {
		r.types[t] = nil
		return nil, nil
	}
	writer, err := writerOf(t)
	if err != nil {
		return nil, err
	}
	stored, err := format.NewType(entry.name, roles[t.Kind()], t.Enableable(), writer.Shape.String())
	if err != nil {
		return nil, err
	}
	r.types[t] = &recordedType{t, stored, codec.Output{Encoder: &r.encoder, Writer: writer}}
	r.file.Types = append(r.file.Types, stored)
	return r.types[t], nil
}

func (r *recorder) table(rows content.Rows) error {
	var types []*recordedType
	for _, typ := range rows.Types() {
		t, err := r.typeOf(typ, rows.First())
		if err != nil {
			return err
		}
		if t != nil {
			types = append(types, t)
		}
	}
	slices.SortFunc(types, func(a, b *recordedType) int { return strings.Compare(a.stored.Name, b.stored.Name) })
	// The shared values come first, since they decide whether the rows continue the last table.
	columns, n := make([]format.Column, len(types)), rows.Len()
	for i, t := range types {
		columns[i].Type = t.stored
		r.memory += columnCost + valuesCost(t.Type, n)
		if t.Kind() != content.Shared {
			continue
		}
		if err := r.values(&columns[i], t, rows); err != nil {
			return err
		}
	}
	table := r.file.Extend(columns)
	for i, t := range types {
		column := &table.Columns[i]
		if t.Enableable() {
			rows.Enabled(t.Type, func(row int, on bool) { column.AppendBit(table.Rows+row, on) })
		}
		if t.Kind() == content.Shared {
			continue
		}
		column.Values = slices.Grow(column.Values, n*t.stored.Cell.Size)
		if err := r.values(column, t, rows); err != nil {
			return err
		}
	}
	table.Rows += n
	r.memory += tableCost + int64(n)*entityCost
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
	return fmt.Errorf("the %s of %s: %w", t.Name(), r.export.Describe(r.encoder.Owner), r.encoder.Err)
}

func (r *recorder) links(relation content.Type) error {
	if entry := r.catalog.byType[relation.Layout().Type]; entry != nil && entry.transient {
		return nil
	}
	var out format.Links
	r.encoder.Out = nil
	err := r.export.Links(relation, func(link content.Link) error {
		source, _ := r.export.ID(link.Source)
		target, ok := r.export.ID(link.Target)
		if !ok {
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
