package inspect

import (
	"maps"
	"slices"
	"sync"

	"github.com/weft/weft/internal/engine/command"
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/internal/engine/world"
)

// Outside stands in for a system's name when code outside any system did something.
const Outside = "(outside systems)"

// tracer is what level Full adds. A block's stamp says only when it was last
// written, so the tracer keeps a log beside it of who did and where. When a job
// starts, the entries newer than its last run are the reasons why it is awake.
type tracer struct {
	core  *world.Core
	sites sites

	// running finds the jobs of the present stage by their version, and alone
	// is the exclusive job in control, if any. Both change only between stages.
	running map[store.Version]*job
	alone   []*job
	frame   int // updates so far

	mu      sync.Mutex // guards the rest while jobs run
	log     map[block][]write
	tables  map[*store.Column]*store.Table
	listing uint64 // the store's, when tables was filled

	ledger
}

// block is one type in one chunk, by the id that follows the chunk between
// tables. A nil type stands for the chunk's rows.
type block struct {
	chunk uint32
	typ   *store.Type
}

// anyChunk is where the log keeps changes whose chunks are not known, such as those by query.
const anyChunk = ^uint32(0)

// actor is a job, or else an observer or the outside, by name.
type actor struct {
	job  *job
	name string
}

func (a actor) system() string {
	if a.job != nil {
		return a.job.System.Name
	}
	return a.name
}

type write struct {
	by      actor
	site    uintptr
	version store.Version
}

// access is write access that a running job has taken.
type access struct {
	table    *store.Table
	site     uintptr
	changes  store.Version // the store's count, which voids the place if it moves on
	checksum uint64
}

type place struct {
	col   *store.Column
	chunk int
}

// use counts what came of the write access that a job took at one line.
type use struct {
	typ             *store.Type
	site            uintptr
	blocks, phantom int
}

func newTracer(core *world.Core) *tracer {
	t := &tracer{core: core, running: map[store.Version]*job{}, log: map[block][]write{}, tables: map[*store.Column]*store.Table{}}
	t.clearLedger()
	return t
}

// inControl returns who is making direct calls.
func (t *tracer) inControl() actor {
	if n := len(t.alone); n > 0 {
		return actor{job: t.alone[n-1]}
	}
	return actor{name: Outside}
}

func (t *tracer) Site() uintptr { return t.sites.here() }

func (t *tracer) Writing(writer *store.Clock, col *store.Column, chunk int) {
	s, at := t.core.Store, place{col, chunk}
	by := actor{job: t.running[writer.Now()]}
	if writer == s.Clock() {
		by = t.inControl()
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if by.job != nil {
		if a, again := by.job.taken[at]; again && a.changes == s.Changes() {
			return
		}
	}
	table := t.tableOf(col)
	a := access{table: table, site: t.sites.here(), changes: s.Changes()}
	t.note(block{table.Chunks[chunk].ID, col.Type}, write{by, a.site, writer.Now()})
	if by.job != nil {
		// Others who come to this block wait for the lock, so nobody is writing it yet.
		a.checksum = checksum(table, at)
		by.job.taken[at] = a
	}
}

func (t *tracer) tableOf(col *store.Column) *store.Table {
	if s := t.core.Store; t.listing != s.Listing {
		t.listing = s.Listing
		clear(t.tables)
		for _, table := range s.Tables {
			for i := range table.Cols {
				t.tables[&table.Cols[i]] = table
			}
		}
	}
	return t.tables[col]
}

// note logs a write, in place of the same actor's last to that block.
func (t *tracer) note(b block, w write) {
	writes := t.log[b]
	if i := slices.IndexFunc(writes, func(old write) bool { return old.by == w.by }); i >= 0 {
		writes[i] = w
	} else {
		t.log[b] = append(writes, w)
	}
}

// open is told of the jobs of a stage before they run.
func (t *tracer) open(stage []*job) {
	clear(t.running)
	for _, j := range stage {
		if version, active := j.Run(); active {
			t.running[version] = j
		}
		if j.Commands != nil {
			t.recorders[j.Commands] = j
		}
	}
}

// begin is called just before a job runs, when all that it waits for is done.
func (t *tracer) begin(j *job) {
	if j.Exclusive {
		t.alone = append(t.alone, j)
		for _, q := range j.Owner.Queries {
			q.Refresh()
		}
	}
	if woken := t.explain(j); woken || j.hasWork() {
		j.chances++
	}
}

// hasWork reports whether a job has entities to run on that need no change to pass.
func (j *job) hasWork() bool {
	occupied := func(m query.Match) bool { return m.Table.Len > 0 }
	for f := range j.terms {
		if f.Role >= query.Changed || f.Query.OrderChanged {
			return false
		}
	}
	return slices.ContainsFunc(j.Owner.Queries, func(q *query.Query) bool { return slices.ContainsFunc(q.Matches, occupied) })
}

// end finds out what a job that has just run did with its write access.
func (t *tracer) end(j *job) {
	if j.Exclusive {
		t.alone = t.alone[:len(t.alone)-1]
	}
	version, _ := j.Run()
	for at, a := range j.taken {
		u := j.useAt(at.col.Type, a.site)
		if u.blocks++; a.changes == t.core.Store.Changes() && isPhantom(at, a, version) {
			u.phantom++
		}
	}
	clear(j.taken)
}

func (j *job) useAt(typ *store.Type, site uintptr) *use {
	i := slices.IndexFunc(j.uses, func(u use) bool { return u.typ == typ && u.site == site })
	if i < 0 {
		i, j.uses = len(j.uses), append(j.uses, use{typ: typ, site: site})
	}
	return &j.uses[i]
}

// isPhantom reports whether a block was stamped and is provably as it was. A
// tag has no bytes to tell by, and nor has a value that is changed through a pointer.
func isPhantom(at place, a access, version store.Version) bool {
	typ := at.col.Type
	switched := typ.Has(store.Enableable) && at.col.Switched(at.chunk) >= version
	return at.col.Blocks[at.chunk].Version() >= version && !switched &&
		typ.Value.Size > 0 && typ.Value.Aliased() == "" && checksum(a.table, at) == a.checksum
}

// checksum digests a block, with what its slices and maps hold.
func checksum(t *store.Table, at place) uint64 {
	typ := at.col.Type
	if !typ.Value.Deep() || typ.Value.Aliased() != "" {
		return query.Checksum(t, at.col, at.chunk)
	}
	var h layout.Hasher
	for row := range int(t.Chunks[at.chunk].Len) {
		first, n := valuesAt(at.col, at.chunk, row)
		h.Uint(uint64(n))
		h.Values(typ.Value, first, n)
	}
	return h.Sum()
}

// forget drops what the log has of jobs that are gone.
func (t *tracer) forget(kept map[*job]bool) {
	maps.DeleteFunc(t.recorders, func(_ *command.Buffer, j *job) bool { return !kept[j] })
	for b, writes := range t.log {
		t.log[b] = slices.DeleteFunc(writes, func(w write) bool { return w.by.job != nil && !kept[w.by.job] })
	}
}
