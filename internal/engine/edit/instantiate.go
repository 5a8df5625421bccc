package edit

import (
	"fmt"
	"slices"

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
	ids      []Entity // the new entities, copy by copy
	current  []Entity // the part of ids that translate maps to
	links    []relation.Link
	// translate is bound once, since making a method value allocates.
	translate func(Entity) Entity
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

// Uncopyable returns an error if the entities of t hold references that cannot be remapped.
func Uncopyable(t *store.Table) error {
	for i := range t.Cols {
		if typ := t.Cols[i].Type; typ.Value.Hidden != "" && !typ.Cleanup {
			return HiddenError(typ)
		}
	}
	return nil
}

// HiddenError says why a type's references cannot be remapped.
func HiddenError(t *store.Type) error {
	return fmt.Errorf("%s keeps an entity in a map or behind a pointer, where it cannot be remapped; give *%s a RemapEntities method", t.Value.Hidden, t.Name)
}

// Instantiate makes n copies of a living entity and its linked group, and
// returns their roots, which last until the next call.
func (ed *Editor) Instantiate(prefab Entity, n int) ([]Entity, error) {
	c := &ed.copier
	if at := ed.Store.Find(prefab); n == 1 && !at.Table.Refs && !ed.Links.Involves(prefab) {
		c.ids = append(c.ids[:0], ed.copyAlone(at))
		return c.ids, nil
	}
	if c.translate == nil {
		c.translate = c.copyOf
	}
	ed.gatherMembers(prefab)
	defer func() {
		for _, m := range c.members {
			c.memberOf[m.entity.Index()] = 0
		}
	}()
	if err := ed.sortMembers(); err != nil {
		return nil, err
	}
	size := len(c.members)
	c.ids = slices.Grow(c.ids[:0], n*size)[:n*size]
	ed.Store.Entities.IssueMany(c.ids)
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
		c.ids[i] = c.ids[i*size]
	}
	return c.ids[:n], nil
}

// copyAlone makes one copy of an entity that refers to no other.
func (ed *Editor) copyAlone(prefab store.Place) Entity {
	e, at := ed.Store.CreateOne(ed.Store.Instance(prefab.Table))
	for i := range at.Table.Cols {
		col := &at.Table.Cols[i]
		if src := prefab.Table.Column(col.Type); col.Plain {
			mem.Move(col.Cell(at.Chunk, at.Row), src.Cell(prefab.Chunk, prefab.Row), col.Stride)
		} else {
			CopyRow(store.Run{Table: at.Table, Chunk: at.Chunk, Lo: at.Row, N: 1}, col, src, prefab)
		}
	}
	ed.arriveOne(e)
	return e
}

func (ed *Editor) gatherMembers(root Entity) {
	c := &ed.copier
	c.members = c.members[:0]
	include := func(e Entity) {
		at := ed.Store.Find(e)
		if _, seen := c.index(e); seen || at.Table == nil || at.Table.Lingering {
			return
		}
		c.memberOf = mem.Lengthen(c.memberOf, int(e.Index())+1)
		c.members = append(c.members, member{e, at})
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
// their first members. On the way it checks that everything can be copied.
func (ed *Editor) sortMembers() (err error) {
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
			if err == nil {
				err = Uncopyable(m.at.Table)
			}
		}
		c.byTable[*start] = int32(i)
		*start++
	}
	for _, m := range c.members {
		c.starts[m.at.Table.Index] = 0
	}
	for _, links := range ed.Links.Kinds {
		if err == nil && links.Type.Value.Hidden != "" && len(c.ownLinks(links)) > 0 {
			err = HiddenError(links.Type)
		}
	}
	return err
}

// copyMembers creates the rows for n copies of the members that share a table.
// They go copy by copy, so that one character's bones are neighbours.
func (ed *Editor) copyMembers(from *store.Table, members []int32, n int) {
	c, size := &ed.copier, len(ed.copier.members)
	entities := ed.work[:0]
	for i := range n {
		for _, m := range members {
			entities = append(entities, c.ids[i*size+int(m)])
		}
	}
	ed.work = entities
	ed.Arrive(nil, entities)
	to := ed.Store.Instance(from)
	varies := SharesEntities(to)
	for done := 0; done < len(entities); {
		table, want := to, entities[done:]
		if varies {
			c.current = c.ids[done/len(members)*size:]
			table, want = ed.Store.Counterpart(to, c.translate), want[:1]
		}
		run := ed.Store.Insert(table, want)
		for i := range table.Cols {
			c.copyColumn(run, &table.Cols[i], from, members, done)
		}
		done += run.N
	}
}

// SharesEntities reports whether a shared value of t may refer to entities.
func SharesEntities(t *store.Table) bool {
	for i := range t.Cols {
		if c := &t.Cols[i]; c.Shared != nil && c.Type.Value.Refs {
			return true
		}
	}
	return false
}

// copyColumn fills one column of a run, whose first row is the done-th of all the copies.
func (c *copier) copyColumn(run store.Run, col *store.Column, from *store.Table, members []int32, done int) {
	t, src := col.Type, from.Column(col.Type)
	if t.Kind == store.Ticks || col.Stride == 0 && !t.Enableable {
		return
	}
	if len(members) == 1 && !t.Value.Refs {
		CopyRow(run, col, src, c.members[members[0]].at)
		return
	}
	instance, k := done/len(members), done%len(members)
	for row := run.Lo; row < run.Lo+run.N; row++ {
		at := c.members[members[k]].at
		if t.Enableable {
			col.Flags[run.Chunk].On.Put(row, src.Enabled(at.Chunk, at.Row))
		}
		if cell := col.Cell(run.Chunk, row); col.Stride > 0 {
			t.Cell.Copy(cell, src.Cell(at.Chunk, at.Row))
			if t.Kind == store.Buffer || t.Value.Deep {
				t.Unshare(cell, 1)
			}
			if t.Value.Refs {
				c.current = c.ids[instance*len(c.members):]
				t.Remap(cell, 1, c.translate)
			}
		}
		if k++; k == len(members) {
			instance, k = instance+1, 0
		}
	}
}

// CopyRow fills one column of a new run with copies of one row, and remaps nothing.
func CopyRow(run store.Run, col, src *store.Column, at store.Place) {
	t := col.Type
	if t.Enableable && !src.Enabled(at.Chunk, at.Row) {
		rows := store.Span(run.Lo, run.N)
		col.Flags[run.Chunk].On.AndNot(&rows)
	}
	if col.Stride > 0 && t.Kind != store.Ticks {
		t.Cell.Fill(col.Cell(run.Chunk, run.Lo), src.Cell(at.Chunk, at.Row), run.N)
		t.Unshare(col.Cell(run.Chunk, run.Lo), run.N)
	}
}

// ownLinks returns the links that start at members, oldest first.
func (c *copier) ownLinks(links *relation.Links) []relation.Link {
	c.links = c.links[:0]
	for i := 0; i < len(c.members) && links.Len() > 0; i++ {
		first := links.First(c.members[i].entity, relation.Source)
		for at := first; at != 0; at = links.Next(at, first, relation.Source) {
			c.links = append(c.links, at)
		}
	}
	links.SortByAge(c.links)
	return c.links
}

func (ed *Editor) copyLinks(n int) {
	c := &ed.copier
	for _, links := range ed.Links.Kinds {
		own := c.ownLinks(links)
		for i := 0; i < n && len(own) > 0; i++ {
			c.current = c.ids[i*len(c.members):]
			for _, at := range own {
				CopyLink(links, links, at, c.translate)
			}
		}
	}
}

// CopyLink adds a copy of a link, with its ends and the entities in its value translated.
func CopyLink(to, from *relation.Links, at relation.Link, translate func(Entity) Entity) {
	source, target := translate(from.Entity(at, relation.Source)), translate(from.Entity(at, relation.Target))
	if source == 0 || target == 0 {
		return
	}
	value := to.Type.Value
	data := to.Relate(source, target)
	value.Copy(data, from.Data(at))
	value.Unshare(data, 1)
	value.Remap(data, 1, translate)
}
