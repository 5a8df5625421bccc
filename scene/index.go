package scene

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/weft/weft/internal/engine/content"
	"github.com/weft/weft/scene/internal/format"
	"github.com/weft/weft/scene/internal/shape"
)

// index makes the cost of a call depend on what it asks for, and not on the size of the scene.
// All but the outline is built on first use.
type index struct {
	outline *content.Outline
	// links has, for each record of links, those with an end in each section, oldest first.
	links func() []map[uint32][]storedLink
	names func() map[string][]int32
	finds atomic.Int32
}

// storedLink is the position of a link in its record, and the offset of its value.
type storedLink struct{ index, value int32 }

func newIndex(file *format.File) *index {
	spans := make([]content.Span, len(file.Tables))
	for i := range file.Tables {
		t := &file.Tables[i]
		spans[i] = content.Span{First: t.First, Rows: t.Rows, Section: t.Section()}
	}
	x := &index{outline: content.NewOutline(spans)}
	x.links = sync.OnceValue(func() (records []map[uint32][]storedLink) {
		for i := range file.Links {
			records = append(records, linksBySection(&file.Links[i], x.outline))
		}
		return records
	})
	x.names = sync.OnceValue(func() map[string][]int32 {
		ids := map[string][]int32{}
		for id, name := range file.Names {
			ids[string(name)] = append(ids[string(name)], int32(id))
		}
		return ids
	})
	return x
}

func linksBySection(links *format.Links, outline *content.Outline) map[uint32][]storedLink {
	bySection, values := map[uint32][]storedLink{}, shape.Cursor(links.Values)
	for i := range links.Len() {
		link := storedLink{int32(i), int32(len(links.Values) - len(values))}
		values.Skip(links.Type.Shape, 1)
		source, target := links.Link(i)
		from, to := outline.SectionOf(source), outline.SectionOf(target)
		bySection[from] = append(bySection[from], link)
		if to != from {
			bySection[to] = append(bySection[to], link)
		}
	}
	return bySection
}

// linksIn returns the links of a record that have an end in some sections, oldest first.
func (x *index) linksIn(record int, sections []uint32) (links []storedLink) {
	bySection := x.links()[record]
	for _, n := range sections {
		links = append(links, bySection[n]...)
	}
	slices.SortFunc(links, func(a, b storedLink) int { return int(a.index - b.index) })
	return slices.Compact(links)
}

// named calls yield with the id of each entity that has a name, in order, until that returns false.
func (s *Scene) named(name string, yield func(id int) bool) {
	// Indexing the names takes as long as many searches, and most programs make few.
	const searches = 16
	if s.index.finds.Load() < searches {
		s.index.finds.Add(1)
		s.file.Names(func(id int, stored []byte) bool { return string(stored) != name || yield(id) })
		return
	}
	for _, id := range s.index.names()[name] {
		if !yield(int(id)) {
			return
		}
	}
}
