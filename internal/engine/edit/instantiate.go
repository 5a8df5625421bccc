package edit

import (
	"slices"

	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/store"
)

// copier is the scratch state of Instantiate.
type copier struct {
	members []member // the root first
	// memberOf finds a member by entity index, in constant time however large
	// the group. It holds 1 + the member's index, and is all zero between calls.
	memberOf []int32
	byTable  []int32  // the members' indices, those of one table together
	starts   []int32  // scratch for the counting sort, by table index
	entities []Entity // of the members
	current  []Entity // the part of ids that translate maps to
	links    []relation.Link
	// These are bound once, since making a method value allocates.
	translate layout.Rename
	isMember  func(Entity) bool
}

type member struct {
	entity Entity
	at     store.Place
}

func (c *copier) index(e Entity) (int, bool) {
	if i := uint(e.Index()); i < uint(len(c.memberOf)) && c.memberOf[i] != 0 {
		m := int(c.memberOf[i] - 1)
		return m, c.members[m].entity == e
	}
	return 0, false
}

func (c *copier) copyOf(e Entity) Entity {
	if m, ok := c.index(e); ok {
		return c.current[m]
	}
	return e
}

func (c *copier) has(e Entity) bool {
	_, ok := c.index(e)
	return ok
}

// Copyable returns an error if the components of a row cannot be remapped for a
// copy, in which the entities that isMember accepts become their own copies.
func Copyable(at store.Place, isMember func(Entity) bool) error {
	return store.Run{Table: at.Table, Chunk: at.Chunk, Lo: at.Row, N: 1}.Rehearse(store.Cleanup, isMember)
}

// Instantiate makes n copies of a living entity and its linked group, and
// returns their roots, which last until the next call.
func (ed *Editor) Instantiate(prefab Entity, n int) ([]Entity, error) {
	c := &ed.copier
	if at := ed.Store.Find(prefab); store.ShortCuts && n == 1 && !at.Table.Has(store.Refs) && !ed.Links.Involves(prefab) {
		c.entities = append(c.entities[:0], ed.copyAlone(at))
		return c.entities, nil
	}
	if c.translate == nil {
		c.translate, c.isMember = c.copyOf, c.has
	}
	ed.gatherMembers(prefab)
	defer c.forgetMembers()
	if err := ed.checkMembers(); err != nil {
		return nil, err
	}
	ed.sortMembers()
	size := len(c.members)
	ed.idle.Resume(&ed.scratch)
	ed.ids = slices.Grow(ed.ids[:0], n*size)[:n*size]
	ed.Store.Entities.IssueMany(ed.ids)
	for rest := c.byTable; len(rest) > 0; {
		table, k := c.members[rest[0]].at.Table, 1
		for k < len(rest) && c.members[rest[k]].at.Table == table {
			k++
		}
		ed.copyMembers(table, rest[:k], n)
		rest = rest[k:]
	}
	ed.copyLinks(n)
	for i := range n {
		ed.ids[i] = ed.ids[i*size]
	}
	roots := ed.ids[:n]
	ed.rest(n * size)
	return roots, nil
}

func (c *copier) forgetMembers() {
	for _, e := range c.entities {
		c.memberOf[e.Index()] = 0
	}
	c.current = nil
	if mem.Held(c.members)+mem.Held(c.links) > 16*mem.Small {
		*c = copier{}
	}
}

// checkMembers returns an error unless all that the members have can be copied.
func (ed *Editor) checkMembers() error {
	c := &ed.copier
	for _, m := range c.members {
		if !m.at.Table.Has(store.IndirectRefs) {
			continue
		}
		if err := Copyable(m.at, c.isMember); err != nil {
			return err
		}
	}
	for _, links := range ed.Links.Kinds {
		if !links.Type.Has(store.IndirectRefs) {
			continue
		}
		if err := links.Rehearse(c.ownLinks(links), c.isMember); err != nil {
			return err
		}
	}
	return nil
}

// copyAlone makes one copy of an entity that refers to no other.
func (ed *Editor) copyAlone(prefab store.Place) Entity {
	e, at := ed.Store.CreateOne(ed.Store.Instance(prefab.Table))
	for i := range at.Table.Cols {
		col := &at.Table.Cols[i]
		if src := prefab.Table.Column(col.Type); !col.Has(store.NotBytes) {
			mem.Move(col.Cell(at.Chunk, at.Row), src.Cell(prefab.Chunk, prefab.Row), col.Stride)
		} else {
			CopyRow(store.Run{Table: at.Table, Chunk: at.Chunk, Lo: at.Row, N: 1}, col, src, prefab)
		}
	}
	ed.bornOne(e, at.Table)
	return e
}

func (ed *Editor) gatherMembers(root Entity) {
	c := &ed.copier
	c.members, c.entities = c.members[:0], c.entities[:0]
	include := func(e Entity) {
		at := ed.Store.Find(e)
		if _, seen := c.index(e); seen || at.Table == nil || at.Table.Has(store.Lingering) {
			return
		}
		c.memberOf = mem.Lengthen(c.memberOf, int(e.Index())+1)
		c.members = append(c.members, member{e, at})
		c.entities = append(c.entities, e)
		c.memberOf[e.Index()] = int32(len(c.members))
	}
	include(root)
	for i := 0; i < len(c.members); i++ { //nolint:intrange // the list grows
		for _, e := range ed.Members(c.members[i].at) {
			include(e)
		}
	}
}

// sortMembers fills byTable by a counting sort, with the tables in the order of
// their first members.
func (ed *Editor) sortMembers() {
	c := &ed.copier
	c.starts = mem.Lengthen(c.starts, len(ed.Store.Tables))
	for _, m := range c.members {
		c.starts[m.at.Table.Index]-- // a negative count, until the table is given its place
	}
	c.byTable = slices.Grow(c.byTable[:0], len(c.members))[:len(c.members)]
	next := int32(0)
	for i, m := range c.members {
		start := &c.starts[m.at.Table.Index]
		if *start < 0 {
			*start, next = next, next-*start
		}
		c.byTable[*start] = int32(i)
		*start++
	}
	for _, m := range c.members {
		c.starts[m.at.Table.Index] = 0
	}
}

// copyMembers creates the rows for n copies of the members that share a table.
// They go copy by copy, so that one character's bones are neighbours.
func (ed *Editor) copyMembers(from *store.Table, members []int32, n int) {
	c, size := &ed.copier, len(ed.copier.members)
	entities := ed.work[:0]
	for i := range n {
		for _, m := range members {
			entities = append(entities, ed.ids[i*size+int(m)])
		}
	}
	ed.work = entities
	to := ed.Store.Instance(from)
	varies := SharesEntities(to)
	for done := 0; done < len(entities); {
		table, want := to, entities[done:]
		if varies {
			c.current = ed.ids[done/len(members)*size:]
			table = ed.Store.Counterpart(to, c.translate)
			want = want[:1]
		}
		run := ed.Store.Insert(table, want)
		for i := range table.Cols {
			c.copyColumn(run, &table.Cols[i], from, members, ed.ids, done)
		}
		ed.Born(run)
		done += run.N
	}
}

// SharesEntities reports whether a shared value of t may refer to entities.
func SharesEntities(t *store.Table) bool {
	for i := 0; t.Has(store.Refs) && i < len(t.Cols); i++ {
		if c := &t.Cols[i]; c.Shared != nil && c.Has(store.Refs) {
			return true
		}
	}
	return false
}

// copyColumn fills one column of a run, whose first row is the done-th of all the copies.
func (c *copier) copyColumn(run store.Run, col *store.Column, from *store.Table, members []int32, ids []Entity, done int) {
	t, src := col.Type, from.Column(col.Type)
	if t.Kind == store.Ticks || col.Stride == 0 && !t.Has(store.Enableable) {
		return
	}
	if len(members) == 1 && !t.Has(store.Refs) {
		CopyRow(run, col, src, c.members[members[0]].at)
		return
	}
	deep := t.Kind == store.Buffer || t.Value.Deep()
	instance, k := done/len(members), done%len(members)
	for row := run.Lo; row < run.Lo+run.N; row++ {
		at := c.members[members[k]].at
		if t.Has(store.Enableable) {
			col.Preset(run.Chunk, row, src.Enabled(at.Chunk, at.Row))
		}
		if cell := col.Cell(run.Chunk, row); col.Stride > 0 {
			t.Cell.Copy(cell, src.Cell(at.Chunk, at.Row))
			if deep {
				t.Unshare(cell, 1)
			}
			if t.Has(store.Refs) {
				c.current = ids[instance*len(c.members):]
				t.Remap(cell, 1, c.translate)
			}
		}
		k++
		if k == len(members) {
			instance++
			k = 0
		}
	}
}

// CopyRow fills one column of a new run with copies of one row, and remaps nothing.
func CopyRow(run store.Run, col, src *store.Column, at store.Place) {
	t := col.Type
	if t.Has(store.Enableable) && !src.Enabled(at.Chunk, at.Row) {
		for row := range run.N {
			col.Preset(run.Chunk, run.Lo+row, false)
		}
	}
	if col.Stride > 0 && t.Kind != store.Ticks {
		t.Cell.Fill(col.Cell(run.Chunk, run.Lo), src.Cell(at.Chunk, at.Row), run.N)
		t.Unshare(col.Cell(run.Chunk, run.Lo), run.N)
	}
}

// ownLinks returns the links that start at members, oldest first.
func (c *copier) ownLinks(links *relation.Links) []relation.Link {
	c.links = links.AppendFrom(c.links[:0], c.entities)
	return c.links
}

func (ed *Editor) copyLinks(n int) {
	c := &ed.copier
	for _, links := range ed.Links.Kinds {
		own := c.ownLinks(links)
		for i := 0; i < n && len(own) > 0; i++ {
			c.current = ed.ids[i*len(c.members):]
			for _, at := range own {
				CopyLink(links, links, at, c.translate)
			}
		}
	}
}

// CopyLink adds a copy of a link, with its ends and the entities in its value translated.
func CopyLink(to, from *relation.Links, at relation.Link, translate layout.Rename) {
	source, target := translate(from.Entity(at, relation.Source)), translate(from.Entity(at, relation.Target))
	if source == 0 || target == 0 {
		return
	}
	value := to.Type.Value
	data := to.Relate(source, target)
	value.Copy(data, from.Data(at))
	value.Unshare(data, 1)
	to.Type.RemapValues(data, 1, translate)
}
