package scene

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/internal/engine/content"
)

// stager decodes some sections of a scene into a draft.
type stager struct {
	*loader
	scene *Scene
	draft *content.Draft
}

// destination is what staging knows of the world that it is for.
type destination struct {
	hugePages bool
	// world is set only if the caller is in control of it.
	world *content.World
	// reload is set if the entities are to replace those of an instance.
	reload bool
}

func into(w *content.World) destination { return destination{hugePages: w.HugePages(), world: w} }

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
	w := scratchWorld(to.hugePages)
	defer w.Close()
	draft := content.NewDraft(content.Of(w), outline, sections)
	if to.reload {
		draft.LeaveBare()
	}
	st := stager{newLoader(s.file, s.size, c, draft.Type), s, draft}
	st.tables = draft.Spans()
	st.decoder.Blob = func(t blob.Type, number uint32) (reflect.Value, error) {
		return st.decoder.LoadBlob(t, lastingBlob(s.file, number, len(s.data)), cmp.Or(c.pool, &s.blobs))
	}
	err := st.decode()
	if err == nil {
		err = draft.Finish(to.world)
	}
	if err != nil {
		return nil, failure(s.path, withRemedy(err))
	}
	return &Staged{scene: s, config: c, draft: draft, losses: st.losses}, nil
}

func (st *stager) decode() error {
	if err := st.affordRows(); err != nil {
		return err
	}
	for _, span := range st.draft.Spans() {
		if err := st.table(span); err != nil {
			return err
		}
	}
	for record := range st.file.Links {
		if err := st.links(record); err != nil {
			return err
		}
	}
	return nil
}

func (st *stager) table(span int) error {
	columns, _ := st.columns(span)
	isNew, err := st.draft.Add(span, columns, func(t reflect.Type) reflect.Value { return st.skipped(span, t) })
	if isNew {
		st.decoder.Spend(tableCost+columnCost*int64(len(columns)), true)
	}
	return cmp.Or(err, st.decoder.Err)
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
			index = int(some[i].index)
			values.Rest = stored.Values[some[i].value:]
		}
		source, target := stored.Link(index)
		if st.draft.Link(t.Type, source, target, values) {
			replaced = true
		}
	}
	return st.endLinks(t, replaced)
}
