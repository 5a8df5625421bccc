package scene

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/content"
	"github.com/weft/weft/scene/internal/codec"
	"github.com/weft/weft/scene/internal/format"
)

// stager decodes some sections of a scene into a draft.
type stager struct {
	*Staged
	decoder codec.Decoder
	types   map[*format.Type]*loadedType // nil for one that is left out
}

// destination is what staging knows of the world that it is for.
type destination struct {
	hugePages bool
	// world is set only if the caller is in control of it.
	world *content.World
}

func into(w *content.World) destination { return destination{w.HugePages(), w} }

// stage decodes the given sections, which are sorted, or all if that is nil.
func (s *Scene) stage(c config, sections []uint32, to destination) (*Staged, error) {
	outline := s.index.outline
	for _, n := range sections {
		if !outline.Has(n) {
			return nil, failure(s.path, fmt.Errorf("it has no section %d; its sections are %.200s", n, fmt.Sprint(outline.Sections())))
		}
	}
	if sections == nil {
		sections = outline.Sections()
	}
	options := []ecs.Option{ecs.Workers(1)}
	if !to.hugePages {
		options = append(options, ecs.NoHugePages())
	}
	w := ecs.NewWorld(options...)
	defer w.Close()
	st := stager{
		Staged:  &Staged{scene: s, config: c, draft: content.NewDraft(content.Of(w), outline, sections)},
		decoder: codec.Decoder{Budget: c.memory, Blob: s.blob, Pool: cmp.Or(c.pool, &s.blobs)},
		types:   map[*format.Type]*loadedType{},
	}
	if c.memory == 0 {
		st.decoder.Budget, st.decoder.Reserve = format.Budget(s.size), reserve(s.size)
	}
	err := st.decode()
	if err == nil {
		err = st.draft.Finish(to.world)
	}
	if errors.Is(err, codec.ErrBudget) {
		err = fmt.Errorf("%w; if you trust the file, allow more with MaxMemory", err)
	}
	if err != nil {
		return nil, failure(s.path, err)
	}
	return st.Staged, nil
}

// blob returns bytes for a blob to live in. One that is a fair part of the file
// is used where it is; a smaller one is copied, or it would keep the whole file alive.
func (s *Scene) blob(index int) (data []byte, packed bool) {
	b := s.file.Blobs[index]
	if !b.Packed && len(b.Data) < len(s.data)/8 {
		return bytes.Clone(b.Data), false
	}
	return b.Data, b.Packed
}

func (st *stager) decode() error {
	file := st.scene.file
	// All rows are paid for first, so that a file which claims too many is refused before any is made.
	for _, span := range st.draft.Spans() {
		if err := st.afford(&file.Tables[span]); err != nil {
			return err
		}
	}
	for _, span := range st.draft.Spans() {
		if err := st.table(span); err != nil {
			return err
		}
	}
	for record := range file.Links {
		if err := st.links(record); err != nil {
			return err
		}
	}
	return nil
}

// afford finds what a table's types load as, and pays for its rows.
func (st *stager) afford(stored *format.Table) error {
	st.decoder.Spend(int64(stored.Rows)*entityCost, true)
	var types []content.Type
	for _, c := range stored.Columns {
		t, err := st.typeOf(c.Type)
		switch {
		case err != nil:
			return err
		case t == nil:
			continue
		case slices.Contains(types, t.Type):
			return fmt.Errorf("an entity has %s under two names, one of them %s; take the old name out of Formerly", t.Name(), c.Type.Name)
		}
		types = append(types, t.Type)
		st.decoder.Spend(valuesCost(t.Type, stored.Rows), t.reader.Unchanged)
	}
	return st.decoder.Err
}

func (st *stager) table(span int) error {
	stored := st.scene.file.Tables[span].Columns
	columns := make([]content.Column, 0, len(stored))
	for _, c := range stored {
		if t := st.types[c.Type]; t != nil {
			columns = append(columns, content.Column{Type: t.Type, Values: st.input(t, c.Values), Enabled: c.Enabled})
		}
	}
	isNew, err := st.draft.Add(span, columns)
	if isNew {
		st.decoder.Spend(tableCost+columnCost*int64(len(columns)), true)
	}
	return cmp.Or(err, st.decoder.Err)
}

func (st *stager) input(t *loadedType, values []byte) *codec.Input {
	return &codec.Input{Decoder: &st.decoder, Reader: t.reader, Rest: values}
}

// links decodes those links of a record that have an end among the staged entities.
func (st *stager) links(record int) error {
	stored, whole := &st.scene.file.Links[record], st.draft.Whole()
	n, ends := stored.Len(), st.scene.file.Entities()
	var some []storedLink
	if !whole {
		some = st.scene.index.linksIn(record, st.draft.Sections())
		n, ends = len(some), min(ends, 2*len(some))
	}
	if n == 0 {
		return nil
	}
	t, err := st.typeOf(stored.Type)
	if t == nil || err != nil {
		return err
	}
	st.decoder.Spend(linksCost(t.Type, n, ends), t.reader.Unchanged)
	values, replaced := st.input(t, stored.Values), false
	for i := 0; i < n && st.decoder.Err == nil; i++ {
		index := i
		if !whole {
			index, values.Rest = int(some[i].index), stored.Values[some[i].value:]
		}
		source, target := stored.Link(index)
		replaced = st.draft.Link(t.Type, source, target, values) || replaced
	}
	if replaced && st.decoder.Err == nil {
		reason := "has links that replace one another, being repeated or exclusive"
		return st.lose(codec.Loss{Path: t.Name(), Reason: reason, Remedy: "remove the extra links"})
	}
	return st.decoder.Err
}
