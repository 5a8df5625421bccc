// Package query matches tables against terms, and walks the rows that pass.
//
// A query pulls: it looks at the tables listed since it last looked, when it is
// next used. So a structural change costs the same however many queries exist.
package query

import (
	"slices"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/misuse"
	"github.com/weft/weft/internal/engine/store"
)

// Role is what a term does with its type.
type Role uint8

// The roles. All but Without ask for the type to be there.
const (
	With Role = iota
	Without
	Read
	Write
	Changed     // the chunk's values may have changed
	ChangedRows // this entity's value has been written
	AddedRows   // this entity has gained the type
)

// Term is one condition of a query.
type Term struct {
	Type *store.Type
	Role Role
	// Name is the field that declared the term, as in "game.Move.Pos".
	Name string
	// Optional terms match whether the type is there or not.
	Optional bool
	// Group names a set of terms of which one must hold. It is empty for the others.
	Group string
	// IgnoreBit makes the term blind to the enabled bit.
	IgnoreBit bool
	// Unchecked lifts the rules for parallel jobs.
	Unchecked bool
}

// Query is a set of terms and the tables that match them.
type Query struct {
	Store *store.Store
	Owner *Owner
	// Name is that of the struct, as in "game.Move".
	Name   string
	Fields []*Field
	Joins  []*Join
	// OrderChanged passes the chunks whose order version has risen.
	OrderChanged bool
	// Prefabs and Inactive make such entities match, although no term mentions that.
	Prefabs, Inactive bool

	Matches []Match
	byTable []int32 // 1 + the index of the match, by the table's index

	listing, relisted uint64 // the store's, when Matches was last brought up to date

	shared  []*Field // the fields that can filter by shared value
	knobs   []knob   // their settings, and those of the joins and their queries
	writers []*Field
	watches bool // has a change filter
	history history

	byEntity  []*Field        // the change filters that go by each row's ticks
	noted     map[uint64]bool // the settings under which this run has noted what they pass
	remembers bool            // a loop has to tell history or noted of itself, or needs a selection
	pins      bool            // a loop needs its depth: the query has joins, or writes what an index follows

	outer        *Query       // of which it is a join's inner query
	watchesLinks bool         // a join is or has a change filter
	selection    *selection   // the latest
	looping      []*selection // those of the pinned loops, outermost first; each is nil if there are no joins
	spare        []*selection
	bases        []basis // scratch, one for each join
}

// New returns a query with no terms.
func New(s *store.Store, owner *Owner, name string) *Query {
	q := &Query{Store: s, Owner: owner, Name: name}
	owner.Queries = append(owner.Queries, q)
	return q
}

// Add adds a term, before the query's first use.
func (q *Query) Add(term Term) *Field {
	f := &Field{Term: term, Query: q, store: q.Store, slot: len(q.Fields), careful: store.Running}
	q.Fields = append(q.Fields, f)
	if term.Type.Kind == store.Shared && term.Role == Read {
		q.shared = append(q.shared, f)
		q.knobs = append(q.knobs, knob{&f.only, term.Type})
	}
	if term.Role == Write {
		f.bit = 1 << len(q.writers) // zero from the 33rd on, which are asked afresh
		q.writers = append(q.writers, f)
	}
	q.watches = q.watches || term.Role >= Changed
	if term.Role > Changed {
		f.tracker = q.Owner.Track(term.Type, false)
		q.byEntity = append(q.byEntity, f)
	}
	q.remembers = q.remembers || len(q.shared) > 0 || len(q.byEntity) > 0
	if term.Unchecked {
		q.Owner.Atomic, q.Owner.unchecked = true, true
	}
	return f
}

// Mentions reports whether the query has a term on a type.
func (q *Query) Mentions(t *store.Type) bool {
	return slices.ContainsFunc(q.Fields, func(f *Field) bool { return f.Type == t })
}

// Refresh brings the matches up to date with the store's tables.
func (q *Query) Refresh() {
	if q.listing != q.Store.Listing {
		q.refresh()
	}
}

func (q *Query) refresh() {
	s := q.Store
	q.Owner.Atomic = q.Owner.unchecked || s.Probe != nil
	q.pins = len(q.Joins) > 0
	for _, f := range q.Fields {
		f.chooseShortCuts()
		q.pins = q.pins || f.Role == Write && f.Type.Has(store.Followed)
	}
	if q.relisted != s.Relisted {
		q.dropUnlisted()
	}
	known := len(q.Matches)
	if len(q.byTable) == 0 {
		known = 0
	}
	first := len(s.Tables)
	for first > 0 && s.Tables[first-1].Serial > q.listing {
		first--
	}
	var room []*store.Column
	if first == 0 {
		room = q.reserve()
	}
	for _, t := range s.Tables[first:] {
		if q.admits(t) {
			q.Matches = append(q.Matches, q.match(t, room))
			room = room[min(len(q.Fields), len(room)):]
		}
	}
	q.byTable = mem.Lengthen(q.byTable, len(s.Tables))
	for i := known; i < len(q.Matches); i++ {
		q.byTable[q.Matches[i].Table.Index] = int32(i + 1)
	}
	q.listing, q.relisted = s.Listing, s.Relisted
}

// dropUnlisted lets go of the tables that are no longer listed where they were.
func (q *Query) dropUnlisted() {
	q.Matches = slices.DeleteFunc(q.Matches, func(m Match) bool {
		gone := m.Table.Serial != m.Serial
		if gone {
			clear(m.Cols) // their array is shared
		}
		return gone
	})
	q.byTable = nil
	if 4*len(q.Matches) < cap(q.Matches) {
		q.Matches = slices.Clone(q.Matches)
		for i := range q.Matches {
			q.Matches[i].Cols = slices.Clone(q.Matches[i].Cols)
		}
	}
}

// reserve makes room for the matches of all tables, since growing to them would leave four times
// their size as garbage. It returns room for their columns, which a loop then reads as one stream.
func (q *Query) reserve() []*store.Column {
	n := 0
	for _, t := range q.Store.Tables {
		if q.admits(t) {
			n++
		}
	}
	q.Matches = slices.Grow(q.Matches, n)
	return make([]*store.Column, n*len(q.Fields))
}

// MatchOf returns the match for a listed table, or nil. The query is up to date.
func (q *Query) MatchOf(t *store.Table) *Match {
	if i := q.byTable[t.Index]; i != 0 {
		return &q.Matches[i-1]
	}
	return nil
}

// steady is a short cut through Ready: it reports whether that would have nothing to do.
func (q *Query) steady() bool {
	return q != nil && q.listing == q.Store.Listing && (q.Owner.Phase != Outside || q.Store.Guard.Busy() != store.Running)
}

// Ready prepares the query for use by the caller, who is attempting op.
func (q *Query) Ready(op string) {
	if q == nil || q.Owner.Phase == Outside {
		q.readyOutside(op)
	}
}

func (q *Query) readyOutside(op string) {
	if q == nil {
		Unbound(op)
	}
	if q.Store.Guard.Busy() == store.Running {
		q.Store.Guard.Fail(op+" on "+q.Name+" inside a running job", "the scheduler cannot see that query; make it a field of the job")
	}
	q.Refresh()
}

// Unbound panics about a field that no world has bound.
func Unbound(op string) {
	misuse.Panic(op+" on a field that is not bound", "pass its struct to AddSystem or AddObserver, or make it with ecs.NewQuery, ecs.NewCommands or their like")
}
