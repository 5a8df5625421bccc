package content

import (
	"maps"
	"slices"
	"sort"
)

// A Span is a run of ids in one section. Its entities have the same types.
type Span struct {
	First, Rows int
	Section     uint32
}

func (s Span) has(id int) bool { return uint(id-s.First) < uint(s.Rows) }

// An Outline says which ids each section has. It never changes.
type Outline struct {
	spans     []Span
	sections  []uint32 // sorted
	bySection map[uint32][]int
}

// NewOutline indexes spans that follow one another from the id 0.
func NewOutline(spans []Span) *Outline {
	o := &Outline{spans: spans, bySection: map[uint32][]int{}}
	for i, s := range spans {
		o.bySection[s.Section] = append(o.bySection[s.Section], i)
	}
	o.sections = slices.Sorted(maps.Keys(o.bySection))
	return o
}

// Sections returns the sections in ascending order, to be read only.
func (o *Outline) Sections() []uint32 { return o.sections }

// Has reports whether a section has entities.
func (o *Outline) Has(section uint32) bool { return o.bySection[section] != nil }

// Spans returns the indices of the spans in some distinct sections, in ascending order.
func (o *Outline) Spans(sections []uint32) (indices []int) {
	for _, n := range sections {
		indices = append(indices, o.bySection[n]...)
	}
	slices.Sort(indices)
	return indices
}

// SectionOf returns the section that has an id.
func (o *Outline) SectionOf(id int) uint32 { return o.spans[o.spanOf(id)].Section }

func (o *Outline) spanOf(id int) int {
	return sort.Search(len(o.spans), func(i int) bool { return o.spans[i].First > id }) - 1
}

func (o *Outline) entities() int {
	if n := len(o.spans); n > 0 {
		return o.spans[n-1].First + o.spans[n-1].Rows
	}
	return 0
}
