package inspect

import (
	"slices"
	"sync"

	"github.com/weft/weft/internal/engine/view"
)

// Outside stands in for a system's name when code outside any system did something.
const Outside = "(outside systems)"

// inspector stands in for a system's name when a value was edited on a page.
const inspector = "(the inspector)"

// tracer is what level Full adds. A block's stamp says only when it was last
// written, so the tracer keeps a log beside it of who did and where. When a job
// starts, the entries newer than its last run are the reasons why it is awake.
type tracer struct {
	world *view.World
	sites sites

	// running finds the jobs of the present stage by their version, and alone
	// is the exclusive job in control, if any. Both change only between stages.
	running map[view.Version]*job
	alone   []*job
	frame   int // updates so far

	mu     sync.Mutex // guards the rest while jobs run
	log    map[block][]write
	finder view.Finder

	ledger
}

// block is one type in one chunk, by the id that follows the chunk between
// tables. The zero type stands for the chunk's rows.
type block struct {
	chunk uint32
	typ   view.Type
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
		return a.job.System().Name()
	}
	return a.name
}

type write struct {
	by      actor
	site    uintptr
	version view.Version
}

// access is write access that a running job has taken.
type access struct {
	chunk    view.Chunk
	site     uintptr
	changes  view.Version // the world's count, which voids the chunk if it moves on
	checksum uint64
}

// use counts what came of the write access that a job took at one line.
type use struct {
	typ             view.Type
	site            uintptr
	blocks, phantom int
	lastChange      int // the last update in which it was no phantom
}

func newTracer(world *view.World) *tracer {
	t := &tracer{world: world, running: map[view.Version]*job{}, log: map[block][]write{}}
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

func (t *tracer) Writing(cells view.Cells, stamp view.Version, direct bool) {
	by := actor{job: t.running[stamp]}
	if direct {
		by = t.inControl()
	}
	t.mu.Lock()
	again := t.hasTaken(by.job, cells)
	t.mu.Unlock()
	if again {
		return
	}
	site := t.sites.here() // walking the stack costs most, so other workers do not wait for it
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.hasTaken(by.job, cells) {
		return
	}
	a := access{chunk: t.finder.Chunk(t.world, cells), site: site, changes: t.world.Changes()}
	t.note(block{a.chunk.ID(), cells.Type()}, write{by, a.site, stamp})
	if by.job != nil {
		// Others who come to this block wait for the lock, so nobody is writing it yet.
		a.checksum = cells.Checksum(a.chunk)
		by.job.taken[cells] = a
	}
}

// hasTaken reports whether a job, if it is one, has asked for the cells since the last structural change.
func (t *tracer) hasTaken(j *job, cells view.Cells) bool {
	if j == nil {
		return false
	}
	a, taken := j.taken[cells]
	return taken && a.changes == t.world.Changes()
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
		if commands := j.Commands(); commands != (view.Commands{}) {
			t.recorders[commands] = j
		}
	}
}

// begin is called just before a job runs, when all that it waits for is done.
func (t *tracer) begin(j *job) {
	if j.Exclusive() {
		t.alone = append(t.alone, j)
	}
	woken := t.explain(j)
	if woken || j.HasWork() {
		j.chances++
	}
}

// end finds out what a job that has just run did with its write access.
func (t *tracer) end(j *job) {
	if j.Exclusive() {
		t.alone = t.alone[:len(t.alone)-1]
	}
	version, _ := j.Run()
	for cells, a := range j.taken {
		u := j.useAt(cells.Type(), a.site)
		u.blocks++
		if a.changes == t.world.Changes() && cells.StampedInVain(a.chunk, version, a.checksum) {
			u.phantom++
		} else {
			u.lastChange = t.frame
		}
	}
	clear(j.taken)
}

func (j *job) useAt(typ view.Type, site uintptr) *use {
	i := slices.IndexFunc(j.uses, func(u use) bool { return u.typ == typ && u.site == site })
	if i < 0 {
		i, j.uses = len(j.uses), append(j.uses, use{typ: typ, site: site})
	}
	return &j.uses[i]
}
