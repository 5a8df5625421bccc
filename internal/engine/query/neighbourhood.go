package query

import (
	"bytes"
	"slices"

	"github.com/weft/weft/internal/engine/grid"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// A Neighbourhood keeps a grid of the entities that a field's query would yield, change filters aside.
//
// The grid is built whole, so it pays to be sure that it has to be. A follower says which rows
// may have changed, and those are compared with a copy of what the grid was built from.
type Neighbourhood struct {
	Field       *Field
	Coordinates grid.Coordinates
	// Space returns how space is to be cut up, which may change from one run to the next.
	Space func() grid.Space

	current *countedGrid
	// running is set during a run of the owner, and settled once that has brought the grid up to date.
	running, settled bool

	followers   []*store.Follower // of the field's type, and then of those whose enabled bits decide who matches
	followsBits bool

	built    gridInputs
	outdated bool
	chunks   []copiedChunk // by id
	copies   []byte
}

// countedGrid is a grid with the number of searches of it that are in progress outside runs.
type countedGrid struct {
	grid.Grid
	searches int
}

// gridInputs is what a grid depends on besides rows.
type gridInputs struct {
	space              grid.Space
	settings, relisted uint64
}

// copiedChunk is a chunk as it was at the last build. It is zero if no row was in the grid.
type copiedChunk struct {
	table      *store.Table
	index, len int
	members    store.Mask
	at         int // in the copies, which have its entities and then its cells
}

// NewNeighbourhood returns that of a field which reads positions. No job may be running beside the caller.
func NewNeighbourhood(f *Field, coordinates grid.Coordinates, space func() grid.Space) *Neighbourhood {
	return &Neighbourhood{
		Field: f, Coordinates: coordinates, Space: space,
		current: new(countedGrid), followers: []*store.Follower{f.Type.Follow()}, outdated: true,
	}
}

// Detach stops the following of changes.
func (n *Neighbourhood) Detach() {
	for _, f := range n.followers {
		f.Stop()
	}
	n.followers = nil
}

// Open begins a run, in which the grid stays as it is from the first search on.
func (n *Neighbourhood) Open() { n.running, n.settled = true, false }

// Close ends it.
func (n *Neighbourhood) Close(bool) { n.running, n.settled = false, false }

// Fork brings the grid up to date before any worker can write.
func (n *Neighbourhood) Fork(*Query) {
	n.refresh()
	n.settled = true
}

// Join does nothing: the grid stays as it is for the rest of the run.
func (*Neighbourhood) Join() {}

// Built returns the grid as it was last built.
func (n *Neighbourhood) Built() *grid.Grid { return &n.current.Grid }

// A Loan is a grid that holds still until Return.
type Loan struct {
	Grid    *grid.Grid
	counted *countedGrid
}

// Borrow returns the grid for a search.
func (n *Neighbourhood) Borrow(op string) Loan {
	if n.settled {
		return Loan{Grid: &n.current.Grid}
	}
	n.Field.Query.Ready(op)
	n.refresh()
	n.settled = n.running
	n.current.searches++
	return Loan{&n.current.Grid, n.current}
}

// Return ends the search. One that a panic has ended only costs the memory of the next build.
func (l Loan) Return() {
	if l.counted != nil {
		l.counted.searches--
	}
}

func (n *Neighbourhood) refresh() {
	q := n.Field.Query
	q.Refresh()
	if !n.followsBits && !n.running && n.followers != nil {
		n.followBits()
	}
	now := gridInputs{n.Space(), q.history.hash, q.Store.Relisted}
	n.outdated = n.outdated || now != n.built || n.followers == nil
	// This comes before Catch, for which it brings the query's selection up to date.
	if len(q.Joins) > 0 || !n.followsBits && slices.ContainsFunc(q.Fields, (*Field).readsBit) {
		n.outdated = n.outdated || !q.eachStanding(n.sameMembers)
	}
	for _, f := range n.followers {
		if f.Stale(q.Owner.Clock) {
			f.Catch(q.Owner.Clock, n)
		}
	}
	if n.outdated {
		n.build(now.space)
		n.built, n.outdated = now, false
	}
}

// followBits spares each search outside runs a look at every chunk. A run looks only once.
func (n *Neighbourhood) followBits() {
	n.followsBits = true
	for _, f := range n.Field.Query.Fields {
		if f.readsBit() && f.Type != n.Field.Type {
			n.followers = append(n.followers, f.Type.Follow())
		}
	}
}

// sameMembers finds the rows that have come to match, or ceased to, while their positions stayed.
func (n *Neighbourhood) sameMembers(t *store.Table, chunk int, members store.Mask) bool {
	c := &t.Chunks[chunk]
	return c.Len == 0 || n.copied(c.ID).members == members
}

func (n *Neighbourhood) copied(id uint32) copiedChunk {
	if int(id) < len(n.chunks) {
		return n.chunks[id]
	}
	return copiedChunk{}
}

// members returns the rows of a chunk that belong in the grid, and the column of their positions.
func (n *Neighbourhood) members(t *store.Table, chunk int) (store.Mask, *store.Column) {
	if t == nil || t.Serial == 0 {
		return store.Mask{}, nil
	}
	q := n.Field.Query
	m := q.MatchOf(t)
	if m == nil || !m.valuesPass() {
		return store.Mask{}, nil
	}
	rows := store.First(int(t.Chunks[chunk].Len))
	m.narrow(chunk, q.selection, &rows)
	if rows.Empty() {
		return store.Mask{}, nil
	}
	return rows, m.Cols[n.Field.slot]
}

// Chunk compares some rows of a chunk with their copy.
func (n *Neighbourhood) Chunk(id uint32, t *store.Table, chunk, lo, hi int) {
	if n.outdated {
		return
	}
	was := n.copied(id)
	members, col := n.members(t, chunk)
	if col == nil {
		n.outdated = was.table != nil
		return
	}
	c := &t.Chunks[chunk]
	if was != (copiedChunk{t, chunk, int(c.Len), members, was.at}) {
		n.outdated = true
		return
	}
	copies := n.copies[was.at:]
	hi = min(hi, was.len)
	for _, now := range rowBytes(c, col, chunk) {
		size := len(now) / was.len
		n.outdated = n.outdated || lo < hi && !bytes.Equal(now[lo*size:hi*size], copies[lo*size:hi*size])
		copies = copies[len(now):]
	}
}

// Caught does nothing, since refresh has more to look at.
func (*Neighbourhood) Caught() {}

// rowBytes returns the entities of a chunk, and the cells of one of its columns.
func rowBytes(c *store.Chunk, col *store.Column, chunk int) [2][]byte {
	return [2][]byte{
		mem.Bytes(mem.Data(c.Entities()), uintptr(mem.SizeOf[store.Entity](int(c.Len)))),
		mem.Bytes(col.Cell(chunk, 0), uintptr(c.Len)*col.Type.Cell.Size),
	}
}

func (n *Neighbourhood) build(space grid.Space) {
	if n.current.searches > 0 {
		n.current = new(countedGrid)
	}
	q, rows := n.Field.Query, 0
	for i := range q.Matches {
		if m := &q.Matches[i]; m.valuesPass() {
			rows += m.Table.Len
		}
	}
	if len(n.copies) < cap(n.copies)/8 {
		n.copies = nil
	}
	clear(n.chunks)
	n.copies = n.copies[:0]
	n.current.Reset(space, rows)
	q.eachStanding(func(t *store.Table, chunk int, members store.Mask) bool {
		if !members.Empty() {
			n.add(t, chunk, members)
		}
		return true
	})
	n.current.Build()
}

func (n *Neighbourhood) add(t *store.Table, chunk int, members store.Mask) {
	c, col := &t.Chunks[chunk], t.Column(n.Field.Type)
	n.chunks = mem.Lengthen(n.chunks, int(c.ID)+1)
	n.chunks[c.ID] = copiedChunk{t, chunk, int(c.Len), members, len(n.copies)}
	for _, part := range rowBytes(c, col, chunk) {
		n.copies = append(n.copies, part...)
	}
	entities := c.Entities()
	for lo, count := range members.Runs {
		for row := lo; row < lo+count; row++ {
			n.current.Add(entities[row], n.Coordinates.Read(col.Cell(chunk, row)))
		}
	}
}
