package command

import (
	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// Usable reports whether e is anything but another buffer's placeholder.
func (l *Lane) Usable(e Entity) bool {
	return !entity.IsPlaceholder(e) || entity.HasTicket(e, l.Buffer.ticket)
}

// vet panics if a command would hold a placeholder that playback could not
// resolve, among the entities or the last count values of s.
func (l *Lane) vet(kind Kind, s *Stream, count int, entities ...Entity) {
	l.mustBeOpen()
	floor := l.floor
	l.Seal() // if this panics, the values stay behind in the stream, and belong to no op
	for _, e := range entities {
		if !l.Usable(e) {
			l.Buffer.Store.Guard.RefusePlaceholder(kind.String(), e)
		}
	}
	if count > 0 && s.Has(store.Refs) {
		l.VetArg(kind.String(), edit.Arg{Type: s.Type, Data: s.At(s.Len() - count), Len: count})
	}
	l.floor = floor
}

// VetArg panics if the values of a component hold a placeholder that playback could not resolve.
func (l *Lane) VetArg(op string, arg edit.Arg) {
	if arg.Type.Has(store.IndirectRefs) || arg.Type.Has(store.Refs) && !l.allUsable(arg) {
		l.search(op, arg)
	}
}

// allUsable is Usable for the entities in the fields and arrays of a component's values.
func (l *Lane) allUsable(arg edit.Arg) bool {
	offsets, _ := arg.Type.Value.Direct()
	for i := range arg.Len {
		for _, offset := range offsets {
			if !l.Usable(*mem.As[Entity](mem.Add(arg.Type.Value.At(arg.Data, i), offset))) {
				return false
			}
		}
	}
	return true
}

func (l *Lane) search(op string, arg edit.Arg) {
	value, guard := arg.Type.Value, &l.Buffer.Store.Guard
	found, bad := value.Find(arg.Data, arg.Len, func(e Entity, reached bool) bool {
		return entity.IsPlaceholder(e) && (!reached || !l.Usable(e))
	})
	bad = bad && found.Err == nil // what cannot be searched is refused when it has to be remapped
	if bad && l.Usable(found.Entity) {
		guard.Fail(op+" with "+found.Entity.String(), "%v", value.OutOfReach(arg.Type.Name+found.Field))
	}
	if bad {
		guard.RefusePlaceholder(op+"["+arg.Type.Name+"]", found.Entity)
	}
}
