package command

import (
	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/store"
)

// gain sends an entity to the table in which it has a component and all that this requires. The
// defaults then wait for the flush like the values of so many Add commands, which later ones can override.
func (p *Player) gain(t *target, arg edit.Arg) {
	var room [8]edit.Arg
	to, defaults := p.editor.Require(p.editor.With(t.table, arg), arg.Type, room[:0])
	p.send(t, to)
	for _, d := range defaults {
		o := p.opFor(d)
		p.renewIfLost(t, o)
		p.later(write{entity: t.entity, op: o, kind: Add}, t.pending)
	}
}

// opFor returns an Add op for a default value. The op is in no log: it exists because every write points to one.
func (p *Player) opFor(d edit.Arg) *op {
	if o := p.defaults[d]; o != nil {
		return o
	}
	s := &Stream{Vec: layout.Vec{Layout: d.Type.Value}, Type: d.Type, Traits: d.Type.Traits}
	if d.Len > 0 {
		s.Layout.CopyN(s.Extend(d.Len), d.Data, d.Len)
	}
	if p.defaults == nil {
		p.defaults = map[edit.Arg]*op{}
	}
	p.defaults[d] = &op{stream: s, kind: Add, same: true, off: d.Off, count: int32(d.Len)}
	return p.defaults[d]
}

// relabelGaining is relabel for a chunk that gains a type with requirements, and writes the defaults.
func (p *Player) relabelGaining(at store.Place, arg edit.Arg) (to *store.Table, chunk int) {
	var room [8]edit.Arg
	to, defaults := p.editor.Require(p.editor.With(at.Table, arg), arg.Type, room[:0])
	chunk = p.relabel(at, to)
	edit.Supply(store.Run{Table: to, Chunk: chunk, N: int(to.Chunks[chunk].Len)}, defaults)
	return to, chunk
}
