package scene

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/weft/weft/internal/engine/content"
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/scene/internal/codec"
	"github.com/weft/weft/scene/internal/format"
)

// loadedType is what a stored type becomes in this program, and how.
type loadedType struct {
	content.Type
	reader *codec.Reader
}

// lose notes a loss, or returns an error if it is not allowed.
func (st *stager) lose(l codec.Loss) error {
	covers := func(path string) bool { return strings.HasPrefix(l.Path+".", path+".") }
	if l.Remedy != "" && !st.config.anyLoss && !slices.ContainsFunc(st.config.losses, covers) {
		return fmt.Errorf("%s %s; %s, or load with AllowLoss(%q)", l.Path, l.Reason, l.Remedy, l.Path)
	}
	st.losses = append(st.losses, l.Path+" "+l.Reason)
	return nil
}

// typeOf returns what a stored type loads as, or nil if it is left out.
func (st *stager) typeOf(was *format.Type) (*loadedType, error) {
	if known, ok := st.types[was]; ok {
		return known, nil
	}
	st.types[was] = nil
	entry := st.config.catalog.byName[was.Name]
	if entry == nil {
		return nil, st.lose(codec.Loss{Path: was.Name, Reason: "is not in the Types", Remedy: "add it, list it in the Formerly of its new name"})
	}
	if entry.transient {
		return nil, nil
	}
	t := st.draft.Type(entry.typ)
	if role := roles[t.Kind()]; role != was.Role {
		reason := fmt.Sprintf("had the role %q and now has %q", was.Role, role)
		return nil, st.lose(codec.Loss{Path: t.Name(), Reason: reason, Remedy: "keep a type with the old role under the old name"})
	}
	reader, losses, err := entry.reader(was, t)
	if was.Enableable && !t.Enableable() && st.switchesOff(was) {
		losses = append(losses, codec.Loss{Path: t.Name(), Reason: "is switched off on some entities and is no longer enableable", Remedy: "embed ecs.Enableable"})
	}
	for i := 0; i < len(losses) && err == nil; i++ {
		err = st.lose(losses[i])
	}
	st.types[was] = &loadedType{t, reader}
	return st.types[was], err
}

// switchesOff reports whether some staged entity has the type switched off.
func (st *stager) switchesOff(t *format.Type) bool {
	for _, span := range st.draft.Spans() {
		table := &st.scene.file.Tables[span]
		c := table.Column(t.Name)
		for row := 0; c != nil && row < table.Rows; row++ {
			if !c.On(row) {
				return true
			}
		}
	}
	return false
}

// reader returns how values stored as was become values of t, and what is lost on the way.
func (e *entry) reader(was *format.Type, t content.Type) (*codec.Reader, []codec.Loss, error) {
	now, err := writerOf(t)
	if err != nil {
		return nil, nil, err
	}
	best, losses := codec.NewReader(was.Shape, t.Layout(), t.Name())
	stored := was.Shape.String()
	best.Unchanged = stored == now.Shape.String()
	if best.Unchanged && was.Name == e.name {
		return best, losses, nil
	}
	for _, convert := range e.conversions {
		from := layout.Of(convert.Type().In(0))
		old, err := codec.NewWriter(from, cmp.Or(from.Type.Name(), t.Name()))
		if err != nil {
			return nil, nil, err
		}
		r, lost := codec.NewReader(was.Shape, from, t.Name())
		if old.Shape.String() == stored {
			return codec.Converted(r, convert, t.Name()), nil, nil
		}
		if len(lost) == 0 && len(losses) > 0 {
			best, losses = codec.Converted(r, convert, t.Name()), nil
		}
	}
	return best, losses, nil
}
