package content

import (
	"slices"

	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/store"
)

// A scene may be older than a type's requirements, and a delta may leave them out. Their
// entities get the defaults as they would from Spawn. A checkpoint is taken as it is.

// Missing returns the types that entities which have the given ones get with them.
func Missing(types []Type) (missing []Type) {
	var given []edit.Arg
	for _, t := range types {
		given = append(given, edit.Arg{Type: t.t})
	}
	for _, d := range edit.Defaults(nil, given) {
		missing = append(missing, Type{d.Type})
	}
	return missing
}

// LeaveBare keeps the defaults of required components out of a draft. A draft for Reload needs
// that, since the live entities may have values of their own for them.
func (d *Draft) LeaveBare() { d.bare = true }

// complete returns the table for entities that are bound for to and have just gained the types
// of given, once the required components are added. It also returns the defaults for those.
func (w *World) complete(to, given *store.Table) (_ *store.Table, defaults []edit.Arg) {
	if given.Has(store.Requires) {
		for _, col := range given.Components() {
			to, defaults = w.core().Editor().Require(to, col.Type, defaults)
		}
	}
	return to, defaults
}

// complete is like World.complete for a move between tables. What the patch owns is left
// to the other world, where an entity may have lost a component that it once required.
func (p *Patch) complete(from, to *store.Table) (_ *store.Table, defaults []edit.Arg) {
	if !to.Has(store.Requires) {
		return to, nil
	}
	gained := slices.DeleteFunc(to.Components(), func(c *store.Column) bool { return from != nil && from.Column(c.Type) != nil })
	for _, col := range gained {
		for _, d := range col.Type.Required {
			if !p.owned[d.Type] && to.Column(d.Type) == nil {
				to = p.world.core().Editor().With(to, edit.Arg(d))
				defaults = append(defaults, edit.Arg(d))
			}
		}
	}
	return to, defaults
}

// reset gives a row its defaults, whether or not it had other values for them.
func (w *World) reset(at store.Place, defaults []edit.Arg) {
	for _, d := range defaults {
		col := at.Table.Column(d.Type)
		edit.Fill(col, at.Chunk, at.Row, 1, d)
		w.core().Editor().Written(col, at.Chunk, at.Row)
		if col.Has(store.Enableable) {
			col.SwitchRow(at.Chunk, at.Row, !d.Off, w.store().Now())
		}
	}
}
