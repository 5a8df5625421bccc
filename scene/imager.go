package scene

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/content"
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/scene/internal/codec"
	"github.com/weft/weft/scene/internal/format"
	"github.com/weft/weft/scene/internal/shape"
)

// imager is the recorder of a checkpoint.
type imager struct {
	recorder
	world *content.Record
}

// The stored names of what only a checkpoint has.
const (
	destroyedType = "ecs.Destroyed"
	nilState      = "nil"
)

var purposes = map[content.Purpose]format.Purpose{
	content.Resource: format.Resource, content.Events: format.Events, content.JobState: format.JobState, content.Filter: format.Filter,
}

func newImager(types Types, mode codec.Mode) (*imager, error) {
	catalog, err := newCatalog(types)
	if err != nil {
		return nil, err
	}
	catalog.admitDestroyed()
	return &imager{recorder: recorder{catalog: catalog, mode: mode, file: format.File{Checkpoint: true}, encoder: codec.Encoder{Copies: true}}}, nil
}

func (c *catalog) admitDestroyed() {
	e := &entry{name: destroyedType, typ: reflect.TypeFor[ecs.Destroyed]()}
	c.byName[e.name], c.byType[e.typ] = e, e
}

func (r *imager) record(image *content.Image) error {
	r.export, r.world = &image.Export, new(image.Record)
	for i, rows := range image.Tables() {
		if err := r.table(rows); err != nil {
			return err
		}
		types := r.storedTypes(rows)
		slices.SortFunc(types, func(a, b content.Type) int { return cmp.Compare(r.types[a].stored.Name, r.types[b].stored.Name) })
		for _, t := range types {
			r.world.Tables[i].Columns = append(r.world.Tables[i].Columns, rows.Record(t))
		}
	}
	if err := r.relations(image.LinkIDs); err != nil {
		return err
	}
	// The values that have numbers keep them. The others are sorted, since their order is that of first use.
	numbered := 0
	for numbered < len(image.Values) && image.Values[numbered].Job != "" {
		numbered++
	}
	others := image.Values[numbered:]
	slices.SortStableFunc(others, func(a, b content.Value) int {
		return cmp.Or(cmp.Compare(a.Purpose, b.Purpose), cmp.Compare(r.nameOf(a.Type), r.nameOf(b.Type)))
	})
	for _, v := range image.Values {
		if err := r.value(v); err != nil {
			return err
		}
	}
	r.finish()
	return nil
}

// nameOf returns a type's stored name, or else its Go name.
func (r *imager) nameOf(t reflect.Type) string {
	if entry := r.catalog.byType[t]; entry != nil {
		return entry.name
	}
	return t.String()
}

// value stores one that belongs to no entity, unless it is to be left out.
func (r *imager) value(v content.Value) error {
	stored, label, mode := format.Value{Purpose: purposes[v.Purpose], Name: v.Job}, "the state of "+v.Job, r.mode
	if v.Type != nil {
		entry := r.catalog.byType[v.Type]
		if v.Needed {
			entry = r.entryOf(v.Type)
		}
		switch {
		case entry == nil && v.Needed:
			return unnamed(v)
		case entry == nil || entry.transient && v.Purpose != content.Filter:
			return nil
		}
		stored.Name = entry.name
		label = v.Type.String()
	}
	if v.Purpose == content.Resource || v.Saver {
		mode &^= codec.Hashed
	}
	data := v.Data
	if v.Saver {
		mode |= codec.Pointers
		stored.State, data = r.state(v.Data)
	}
	return r.store(stored, data, label, mode)
}

func unnamed(v content.Value) error {
	switch {
	case v.Purpose == content.Resource && !v.Saver:
		return fmt.Errorf("a job writes the resource %v, which is not in the Types; give it a name there, "+
			"or declare it Transient if no result depends on what it now holds", v.Type)
	case v.Purpose == content.Resource:
		return fmt.Errorf("the resource %v has state that joins snapshots, and is not in the Types; give it a name there, "+
			"add its package's Types, or declare it Transient", v.Type)
	case v.Purpose == content.Events:
		return fmt.Errorf("a system has yet to read events of type %v, which is not in the Types; give it a name there, or declare it Transient", v.Type)
	default:
		return fmt.Errorf("%s filters by a %v, which is not in the Types; give it a name there", v.Job, layout.Spell(v.Type))
	}
}

// state returns the name of a Saver's state and the values to store: for a pointer, what that points to.
func (r *imager) state(held reflect.Value) (name string, values reflect.Value) {
	if held.Len() == 0 {
		return nilState, held
	}
	t := held.Type().Elem()
	if t.Kind() != reflect.Pointer {
		return r.nameOf(t), held
	}
	count := 1
	if held.Index(0).IsNil() {
		count = 0
	}
	return "*" + r.nameOf(t.Elem()), reflect.SliceAt(t.Elem(), held.Index(0).UnsafePointer(), count)
}

// store appends a value with the elements of a slice. Messages call them label.
func (r *imager) store(v format.Value, values reflect.Value, label string, mode codec.Mode) error {
	l := layout.Of(values.Type().Elem())
	writer, err := codec.NewWriter(l, label, mode)
	if err != nil {
		return err
	}
	v.Shape, err = shape.Parse(writer.Shape.String())
	if err != nil {
		return fmt.Errorf("%s: %w", label, err)
	}
	r.encoder.Out = nil
	r.encoder.ForgetPointers()
	(&codec.Output{Encoder: &r.encoder, Writer: writer}).WriteSlice(values)
	v.Count, v.Data = values.Len(), r.encoder.Out
	r.file.Values = append(r.file.Values, v)
	r.memory += int64(v.Count) * int64(l.Size)
	return r.encoder.Err
}

// seal makes what has been recorded of a world fit to be written.
func (r *imager) seal(w *content.World) error {
	if len(r.file.Blobs) > 0 {
		r.world.Homes = homesOf(w, &r.encoder)
	}
	if err := r.store(format.Value{Purpose: format.World}, reflect.ValueOf([]content.Record{*r.world}), "world", codec.Exact); err != nil {
		return err
	}
	if err := r.file.CheckLimits(); err != nil {
		return err
	}
	if err := r.pad(int(r.file.SizeBound())); err != nil {
		return err
	}
	return r.file.CheckLimits()
}

func (r *imager) checkpoint() *Checkpoint {
	return &Checkpoint{size: int(min(r.file.SizeBound(), format.MaxSize)), file: new(r.file), record: r.world}
}
