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
	"github.com/weft/weft/scene/internal/shape"
)

// loadedType is what a stored type becomes in this program, and how.
type loadedType struct {
	content.Type
	reader *codec.Reader
}

// lose notes losses, or returns an error for the first that is not allowed.
func (ld *loader) lose(losses ...codec.Loss) error {
	for _, l := range losses {
		if l.Remedy != "" && !ld.config.allows(l.Path) {
			return fmt.Errorf("%s %s; %s, or load with AllowLoss(%q)", l.Path, l.Reason, l.Remedy, l.Path)
		}
		ld.losses = append(ld.losses, l.Path+" "+l.Reason)
	}
	return nil
}

func (c *config) allows(path string) bool {
	return c.anyLoss || slices.ContainsFunc(c.losses, func(allowed string) bool { return strings.HasPrefix(path+".", allowed+".") })
}

// entryOf returns the entry for a stored name. It is nil if there is none, which is a loss.
func (ld *loader) entryOf(name string) (*entry, error) {
	if entry := ld.config.catalog.byName[name]; entry != nil {
		return entry, nil
	}
	return nil, ld.lose(codec.Loss{Path: name, Reason: "is not in the Types", Remedy: "add it, list it in the Formerly of its new name"})
}

// typeOf returns what a stored type loads as, or nil if it is left out.
func (ld *loader) typeOf(was *format.Type) (*loadedType, error) {
	if known, ok := ld.types[was]; ok {
		return known, nil
	}
	ld.types[was] = nil
	entry, err := ld.columnEntry(was.Name)
	if entry == nil || entry.transient && !ld.file.Checkpoint {
		return nil, err
	}
	t := ld.describe(entry.typ)
	if role := roles[t.Kind()]; role != was.Role {
		reason := fmt.Sprintf("had the role %q and now has %q", was.Role, role)
		return nil, ld.lose(codec.Loss{Path: t.Name(), Reason: reason, Remedy: "keep a type with the old role under the old name"})
	}
	reader, losses, err := entry.reader(was.Name, was.Shape, t.StoredLayout(ld.file.Checkpoint), t.Name(), ld.mode)
	if was.Enableable && !t.Enableable() && ld.switchesOff(was) {
		losses = append(losses, codec.Loss{Path: t.Name(), Reason: "is switched off on some entities and is no longer enableable", Remedy: "embed ecs.Enableable"})
	}
	ld.types[was] = &loadedType{t, reader}
	if err != nil {
		return nil, err
	}
	return ld.types[was], ld.lose(losses...)
}

// switchesOff reports whether some staged entity has the type switched off.
func (ld *loader) switchesOff(t *format.Type) bool {
	for _, span := range ld.tables {
		table := &ld.file.Tables[span]
		c := table.Column(t.Name)
		for row := 0; c != nil && row < table.Rows; row++ {
			if !c.On(row) {
				return true
			}
		}
	}
	return false
}

// reader returns how values that were stored under a name and in a shape become
// values of a layout, and what is lost on the way. Messages call the type label.
func (e *entry) reader(name string, was *shape.Shape, l *layout.Layout, label string, mode codec.Mode) (*codec.Reader, []codec.Loss, error) {
	now, err := codec.NewWriter(l, label, mode)
	if err != nil {
		return nil, nil, err
	}
	best, losses := codec.NewReader(was, l, label, mode)
	stored := was.String()
	best.Unchanged = stored == now.Shape.String()
	if best.Unchanged && name == e.name || l.Type != e.typ {
		return best, losses, nil
	}
	for _, convert := range e.conversions {
		from := layout.Of(convert.Type().In(0))
		old, err := codec.NewWriter(from, cmp.Or(from.Type.Name(), label), mode)
		if err != nil {
			return nil, nil, err
		}
		r, lost := codec.NewReader(was, from, label, mode)
		if old.Shape.String() == stored {
			return codec.Converted(r, convert, label), nil, nil
		}
		if len(lost) == 0 && len(losses) > 0 {
			best, losses = codec.Converted(r, convert, label), nil
		}
	}
	return best, losses, nil
}
