package content

import (
	"math"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/store"
)

// Loading a section gives its entities new handles, so every value in the instance that holds
// an old one must be mended. The file cannot say which values those are, since a program may
// write a reference anywhere at any time. The instance keeps a reverse index instead. Before
// each such load it updates the index from the blocks and relations that have been written
// since the last. The instance's own loads count as writes like any other.

// referrers knows, for each section, the entities outside it that may refer to it.
// A list may name an entity more than once.
type referrers struct {
	in        *Instance
	directory *directory // nil until there is a reference to look up
	bySection map[uint32][]int32
	// entries is the total length of the lists, and exact what that was after the last full rebuild.
	entries, exact int

	// The index covers the blocks that are stamped before since, and each relation up to a version.
	since    store.Version
	versions map[*relation.Links]uint64
	// unread is the exception: spans of a whole load that have not been indexed yet. See reach.go.
	unread []reach

	// The entity whose values are being read, its span, and that of the last target.
	holder       int
	span, target Span
	see          func(Entity) // note, bound once
}

func newReferrers(in *Instance) *referrers {
	r := &referrers{in: in, bySection: map[uint32][]int32{}, versions: map[*relation.Links]uint64{}}
	r.see = r.note
	return r
}

// outdated reports whether most entries may be repeats, or for references that have been overwritten.
func (r *referrers) outdated() bool { return r.entries > 2*r.exact+4*r.in.rows }

func (r *referrers) idOf(e Entity) (int, bool) {
	if r.directory == nil {
		r.directory = newDirectory(&r.in.handles)
	}
	return r.directory.find(e)
}

func (r *referrers) read(holder int) {
	r.holder = holder
	if !r.span.has(holder) {
		r.span = r.in.outline.spans[r.in.outline.spanOf(holder)]
	}
}

// note enters a reference of the entity that is being read.
func (r *referrers) note(e Entity) {
	if e == 0 {
		return
	}
	id, ours := r.idOf(e)
	if !ours || r.span.has(id) {
		return
	}
	if !r.target.has(id) {
		r.target = r.in.outline.spans[r.in.outline.spanOf(id)]
	}
	if r.target.Section == r.span.Section {
		return // they are loaded and unloaded together
	}
	if holders := r.bySection[r.target.Section]; len(holders) == 0 || int(holders[len(holders)-1]) != r.holder {
		r.bySection[r.target.Section] = append(holders, int32(r.holder))
		r.entries++
	}
}

// forget drops the entries of a section that is about to be mended.
func (r *referrers) forget(section uint32) {
	r.entries -= len(r.bySection[section])
	delete(r.bySection, section)
}

// update takes in what has been written. The world holds still.
func (r *referrers) update() error {
	if err := r.readColumns(); err != nil {
		return err
	}
	for _, links := range r.in.world.core().Editor().Links.Kinds {
		if err := r.readLinks(links); err != nil {
			return err
		}
	}
	if r.since == 0 {
		r.exact = r.entries
	}
	r.since = r.in.world.store().Fence()
	r.in.backlog = 0
	return nil
}

// readColumns goes through the world's stamps or the instance's entities, whichever is less work.
func (r *referrers) readColumns() error {
	// The costs of listing an entity and a section, relative to reading one stamp.
	const entityCost, sectionCost = 4, 64
	limit := min(entityCost*int64(r.in.rows)+sectionCost*int64(len(r.in.loaded)), math.MaxInt32)
	written, ok := r.in.world.store().ReferencesWritten(r.since, int(limit))
	if !ok {
		written = r.referring(r.in.Entities(), r.since)
	}
	return r.readRuns(written)
}

func (r *referrers) readRuns(runs []store.ColumnRun) error {
	for _, run := range runs {
		for i, e := range run.Entities() {
			holder, ours := r.idOf(e)
			if !ours {
				continue
			}
			r.read(holder)
			if err := visitRow(run.Column, run.Chunk, run.Lo+i, r.see); err != nil {
				return err
			}
		}
	}
	return nil
}

// referring returns the cells of some living entities that may hold references, and have a stamp of since or later.
func (r *referrers) referring(entities []Entity, since store.Version) (written []store.ColumnRun) {
	for rest := entities; len(rest) > 0; {
		run := r.in.world.store().RunOf(rest)
		for i := range run.Table.Cols {
			if col := &run.Table.Cols[i]; col.Has(store.Refs) && col.Blocks[run.Chunk].Version() >= since {
				written = append(written, store.ColumnRun{Run: run, Column: col})
			}
		}
		rest = rest[run.N:]
	}
	return written
}

func (r *referrers) readLinks(links *relation.Links) error {
	if !links.Type.Has(store.Refs) || r.versions[links] == links.Version() {
		return nil
	}
	var candidates []relation.Link
	if links.Len() <= r.in.rows {
		candidates = links.All()
	} else {
		candidates = links.AppendFrom(nil, r.in.Entities())
	}
	for _, at := range candidates {
		holder, ours := r.idOf(links.Entity(at, relation.Source))
		if !ours {
			continue
		}
		r.read(holder)
		if err := links.Type.Value.Visit(links.Data(at), 1, r.see); err != nil {
			return err
		}
	}
	r.versions[links] = links.Version()
	return nil
}

// A relation has one version for all its links. So that the instance's own changes
// do not make it read them all again, it brackets those with knownLinks and
// stillKnown, and calls noteLink for each value that it writes in between.

// knownLinks returns the relations that the index is up to date with. r may be nil.
func (r *referrers) knownLinks() (known []*relation.Links) {
	if r == nil {
		return nil
	}
	for _, links := range r.in.world.core().Editor().Links.Kinds {
		if r.versions[links] == links.Version() {
			known = append(known, links)
		}
	}
	return known
}

func (r *referrers) stillKnown(known []*relation.Links) {
	for _, links := range known {
		r.versions[links] = links.Version()
	}
}

func (r *referrers) noteLink(holder int, t *store.Type, value mem.Ptr) {
	r.read(holder)
	w := r.in.world
	w.store().Guard.Postpone(w.HoldStill(func() error { return t.Value.Visit(value, 1, r.see) }))
}
