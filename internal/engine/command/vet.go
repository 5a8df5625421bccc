package command

import (
	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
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
	if count > 0 && s.Layout.Refs {
		l.VetArg(kind.String(), edit.Arg{Type: s.Type, Data: s.At(s.Len() - count), Len: count})
	}
	l.floor = floor
}

// VetArg panics if the values of a component hold a placeholder that playback could not resolve.
func (l *Lane) VetArg(op string, arg edit.Arg) {
	for i, value := 0, arg.Type.Value; i < arg.Len && value.Refs; i++ {
		if e, hidden := value.Placeholder(value.At(arg.Data, i), l.Buffer.ticket); e != 0 {
			guard := &l.Buffer.Store.Guard
			if hidden && l.Usable(e) {
				guard.Fail(op+" with "+e.String(), "%v", edit.HiddenError(arg.Type))
			}
			guard.RefusePlaceholder(op+"["+arg.Type.Name+"]", e)
		}
	}
}

// VetLast takes back the command that PushQuickly has just recorded, and
// panics, if its value holds another buffer's placeholder.
func (l *Lane) VetLast(value mem.Ptr) {
	o := &l.ops[len(l.ops)-1]
	for _, offset := range o.stream.refs {
		if !l.Usable(*mem.As[Entity](mem.Add(value, offset))) {
			o.n--
			l.targets = l.targets[:len(l.targets)-1]
			l.vet(o.kind, o.stream, 1)
		}
	}
}
