package scene

import (
	"reflect"
	"slices"
	"strings"

	"github.com/weft/weft/internal/engine/content"
	"github.com/weft/weft/scene/internal/codec"
	"github.com/weft/weft/scene/internal/format"
)

// A sidecar is private state that one of our packages keeps beside a component, its owner.
// Programs do not list it: it is stored as a column that is named after the owner's.
// A scene leaves that out if the other columns imply it, as they mostly do.
const sidecarSuffix = "#sidecar"

func isSidecar(c format.Column) bool { return strings.HasSuffix(c.Type.Name, sidecarSuffix) }

// storedTypes returns the types of some rows that are not left out, with the sidecars that must be stored.
func (r *recorder) storedTypes(rows content.Rows) []content.Type {
	types := slices.DeleteFunc(rows.Types(), r.leavesOut)
	if r.mode.Has(codec.Digests) {
		return types
	}
	for _, t := range types {
		sidecar, owner := t.Sidecar(), r.catalog.byType[t.Layout().Type]
		if sidecar == (content.Type{}) || owner == nil {
			continue
		}
		if r.file.Checkpoint || !rows.Imply(sidecar, types) {
			r.catalog.byType[sidecar.Layout().Type] = sidecarEntry(owner, sidecar)
			types = append(types, sidecar)
		}
	}
	return types
}

func sidecarEntry(owner *entry, sidecar content.Type) *entry {
	return &entry{name: owner.name + sidecarSuffix, typ: sidecar.Layout().Type}
}

// columnEntry is entryOf for a column. A sidecar without an owner has none, which is no loss.
func (ld *loader) columnEntry(name string) (*entry, error) {
	ownerName, isSidecar := strings.CutSuffix(name, sidecarSuffix)
	if !isSidecar || ld.config.catalog.byName[name] != nil {
		return ld.entryOf(name)
	}
	owner := ld.config.catalog.byName[ownerName]
	if owner == nil || owner.transient && !ld.file.Checkpoint {
		return nil, nil
	}
	sidecar := ld.describe(owner.typ).Sidecar()
	if sidecar == (content.Type{}) {
		return nil, nil
	}
	return sidecarEntry(owner, sidecar), nil
}

// skipped is the [content.Skipped] of a table. The program that saved it may have stored a type
// that is transient in this one, and so have left out the sidecar which that type implies.
func (ld *loader) skipped(table int, t reflect.Type) reflect.Value {
	stored, entry := &ld.file.Tables[table], ld.config.catalog.byType[t]
	i := slices.IndexFunc(stored.Columns, func(c format.Column) bool { return ld.config.catalog.byName[c.Type.Name] == entry })
	if entry == nil || i < 0 || stored.Columns[i].Type.Role != format.Data {
		return reflect.Value{}
	}
	c := stored.Columns[i]
	reader := ld.skippedReader(entry, c.Type)
	if reader == nil {
		return reflect.Value{}
	}
	values := (&codec.Input{Decoder: &ld.decoder, Reader: reader, Rest: c.Values}).Slice(t, stored.Rows)
	if ld.decoder.Err != nil {
		return reflect.Value{}
	}
	return values
}

// skippedReader returns the reader of a transient type, or nil if that would lose something.
func (ld *loader) skippedReader(e *entry, was *format.Type) *codec.Reader {
	if known, ok := ld.readers[was]; ok {
		return known
	}
	t := ld.describe(e.typ)
	reader, losses, err := e.reader(was.Name, was.Shape, t.StoredLayout(false), t.Name(), ld.mode)
	if err != nil || len(losses) > 0 {
		reader = nil
	}
	ld.readers[was] = reader
	return reader
}

// isOrphan reports whether t is a sidecar whose owner is not among the columns before it, where its name puts it.
func isOrphan(t content.Type, before []content.Column) bool {
	return t.IsSidecar() && !slices.ContainsFunc(before, func(c content.Column) bool { return c.Type.Sidecar() == t })
}

// withoutSidecars returns a file as it is compared.
func withoutSidecars(file *format.File) *format.File {
	bare := *file
	bare.Tables = slices.Clone(file.Tables)
	for i := range bare.Tables {
		table := &bare.Tables[i]
		table.Columns = slices.DeleteFunc(slices.Clone(table.Columns), isSidecar)
	}
	return &bare
}
