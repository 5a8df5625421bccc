package content

import (
	"slices"

	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/store"
)

// Join moves a draft into the instance's world, and patches the references to it that the
// other loaded sections hold. None of the draft's sections may be loaded, and the caller has
// called World.Begin.
//
// An error means that a RemapEntities method has panicked. If the draft is not Used
// afterwards, nothing has changed. If it is, the method passed the dry run and panicked in the
// real one, and the values that it is responsible for are zero. Join calls accepted once it
// can no longer refuse, before any observer runs.
func (in *Instance) Join(d *Draft, accepted func()) error {
	if err := d.rehearse(in.world); err != nil {
		return err
	}
	stale, err := in.planMending(d)
	if err != nil {
		return err
	}
	accepted()
	if len(d.spans) > 0 {
		in.mark()
	}
	core := in.world.core()
	renamed := in.issue(d, len(stale) > 0)
	in.standIn(d.outside)
	core.Store.Graft(d.world.store(), &in.handles, core.Editor().Born)
	known := in.referrers.knownLinks()
	in.mend(stale, renamed)
	in.link(d, nil)
	in.referrers.stillKnown(known)
	if d.measuresReach() {
		in.referrers = newReferrers(in)
		in.referrers.unread, in.referrers.since = d.reaches, core.Store.Fence()
	} else {
		in.backlog += in.rowsOf(d.spans)
	}
	in.admit(d)
	return in.end()
}

// issue gives the draft's entities new handles. If asked to, it returns the new handle for each old one.
func (in *Instance) issue(d *Draft, tell bool) (renamed map[Entity]Entity) {
	table := &in.world.store().Entities
	if len(in.loaded) == 0 {
		in.referrers, in.backlog = nil, 0
	}
	if d.Whole() {
		in.handles.issueAll(table)
		return nil
	}
	if tell {
		renamed = map[Entity]Entity{}
	}
	var fresh []Entity
	for _, i := range d.spans {
		s := in.outline.spans[i]
		fresh = slices.Grow(fresh[:0], s.Rows)[:s.Rows]
		table.IssueMany(fresh)
		for row, e := range fresh {
			if old := in.handles.at(s.First + row); tell && old != 0 {
				renamed[old] = e
			}
			in.setHandle(s.First+row, e)
		}
	}
	return renamed
}

func (in *Instance) setHandle(id int, e Entity) {
	if in.referrers != nil && in.referrers.directory != nil {
		in.referrers.directory.replace(id, e)
	}
	in.handles.set(id, e)
}

// standIn gives a dead handle to each of the ids that has none. No other entity
// will ever have it, so the references can be found once the entity is loaded.
func (in *Instance) standIn(ids []int) {
	table := &in.world.store().Entities
	for _, id := range ids {
		if in.handles.at(id) == 0 {
			e := table.Issue()
			table.Free(e)
			in.setHandle(id, e)
		}
	}
}

// link creates those of the draft's links that have both ends alive.
//
// A reload passes the links that it has kept, which are renewed. In a reload, a link of an
// exclusive relation is skipped if its source already has another target.
func (in *Instance) link(d *Draft, kept map[liveLink]bool) {
	w, rename, yield := in.world, in.handles.Rename, kept != nil
	for _, from := range d.links() {
		t := w.store().Types.Of(from.Type.Value.Type)
		links := w.core().Links(t)
		for _, at := range from.All() {
			holder := d.endOf(from, at, relation.Source)
			source, target := in.handles.at(holder), in.handles.at(d.endOf(from, at, relation.Target))
			if !w.Lives(source) || !w.Lives(target) || yield && t.Exclusive && linksElsewhere(links, source, target) {
				continue
			}
			t.RemapValues(from.Data(at), 1, rename)
			relate := links.Relate
			if kept[liveLink{t, source, target}] {
				relate = links.Renew
			}
			t.Value.Copy(relate(source, target), from.Data(at))
			if in.referrers != nil && t.Has(store.Refs) {
				in.referrers.noteLink(holder, t, from.Data(at))
			}
		}
	}
}

func linksElsewhere(links *relation.Links, source, target Entity) bool {
	at := links.First(source, relation.Source)
	return at != 0 && links.Entity(at, relation.Target) != target
}

// admit counts the draft's sections as loaded, and uses it up.
func (in *Instance) admit(d *Draft) {
	for _, n := range d.sections {
		in.loaded[n] = true
	}
	in.rows += in.rowsOf(d.spans)
	d.world = nil
}

// end completes a change, and returns the panic of a method that ran in the middle of it.
func (in *Instance) end() error {
	err := in.world.store().Guard.Postponed()
	in.world.core().End()
	return err
}
