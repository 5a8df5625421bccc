// Package query matches tables against terms, and walks the rows that pass.
//
// A query pulls: it looks at the tables listed since it last looked, when it is
// next used. So a structural change costs the same however many queries exist.
package query

import (
	"slices"

	"github.com/weft/weft/internal/engine/mem"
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

// Phase says what the owner of some queries is doing.
type Phase uint8

// The phases.
const (
	Outside  Phase = iota // not running beside other jobs: it has the world to itself
	Serial                // running on one goroutine, beside other jobs
	Parallel              // running on many
)

// Owner is the state that the queries of one job share. A query outside jobs has its own.
type Owner struct {
	// Last is the version after which a stamp counts as a change.
	Last store.Version
	// Now points to the number that writes are stamped with.
	Now   *store.Version
	Phase Phase
	// Presents is set if what a restored snapshot altered counts as changed.
	Presents bool
	// Atomic sends stamps down the slow path: several goroutines may stamp one
	// chunk, as an unchecked term allows, or the store has a probe.
	Atomic, unchecked bool
	// Queries begins with the job's own, if it has one.
	Queries []*Query
	// Holder is the user's struct, for as long as it is a job or an observer.
	Holder any
	// Forks is set if the owner is a parallel job.
	Forks bool
	// Consumers are called by Advance, to let go of what else has been seen.
	Consumers []func()

	own map[*store.Block]bool // those that only the run in progress has changed
}

// Advance makes everything stamped up to v old.
func (o *Owner) Advance(v store.Version) {
	o.Last = v
	for _, q := range o.Queries {
		q.history.advance(q)
	}
	for _, consume := range o.Consumers {
		consume()
	}
}

// Query is a set of terms and the tables that match them.
type Query struct {
	Store *store.Store
	Owner *Owner
	// Name is that of the struct, as in "game.Move".
	Name   string
	Fields []*Field
	// OrderChanged passes the chunks whose order version has risen.
	OrderChanged bool
	// Everything makes prefabs and inactive entities match too.
	Everything bool

	Matches []Match
	byTable []int32 // 1 + the index of the match, by the table's index

	listing, epoch uint64 // the store's, when Matches was last brought up to date

	shared  []*Field // the fields that can filter by shared value
	writers []*Field
	watches bool // has a change filter
	history history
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
	}
	if term.Role == Write {
		f.bit = 1 << len(q.writers) // zero from the 33rd on, which are asked afresh
		q.writers = append(q.writers, f)
	}
	q.watches = q.watches || term.Role >= Changed
	if term.Unchecked {
		q.Owner.Atomic, q.Owner.unchecked = true, true
	}
	return f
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
	for _, f := range q.Fields {
		f.chooseShortCuts()
	}
	if q.epoch != s.Epoch {
		q.Matches = slices.DeleteFunc(q.Matches, func(m Match) bool { return m.Table.Serial != m.Serial })
		q.byTable = q.byTable[:0]
	}
	known := len(q.Matches)
	if len(q.byTable) == 0 {
		known = 0
	}
	first := len(s.Tables)
	for first > 0 && s.Tables[first-1].Serial > q.listing {
		first--
	}
	for _, t := range s.Tables[first:] {
		if q.admits(t) {
			q.Matches = append(q.Matches, q.match(t))
		}
	}
	q.byTable = mem.Lengthen(q.byTable, len(s.Tables))
	for i := known; i < len(q.Matches); i++ {
		q.byTable[q.Matches[i].Table.Index] = int32(i + 1)
	}
	q.listing, q.epoch = s.Listing, s.Epoch
}

// MatchOf returns the match for a listed table, or nil. The query is up to date.
func (q *Query) MatchOf(t *store.Table) *Match {
	if i := q.byTable[t.Index]; i != 0 {
		return &q.Matches[i-1]
	}
	return nil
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
	if q.Store.Guard.Busy == store.Running {
		q.Store.Guard.Fail(op+" on "+q.Name+" inside a running job", "the scheduler cannot see that query; make it a field of the job")
	}
	q.Refresh()
}

// Unbound panics about a field that no world has bound.
func Unbound(op string) {
	new(store.Guard).Fail(op+" on a field that is not bound", "pass its struct to AddSystem or AddObserver, or make it with ecs.NewQuery, ecs.NewCommands or their like")
}
