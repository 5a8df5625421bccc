package content

import (
	"cmp"
	"slices"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/store"
)

// References calls see for each entity that the values of the patch's types refer to.
func (p *Patch) References(see func(Entity)) error {
	_, err := p.find(func(e Entity) bool {
		see(e)
		return false
	})
	return err
}

// holding is a stale value of an entity.
type holding struct {
	holder Entity
	stale
}

// find returns the values of the patch's types that refer to an entity which match accepts.
func (p *Patch) find(match func(Entity) bool) (found []holding, err error) {
	hit := false
	see := func(e Entity) { hit = e != 0 && match(e) || hit }
	conclude := func(h holding, visitErr error) {
		if hit {
			found = append(found, h)
		}
		hit = false
		if err == nil {
			err = visitErr
		}
	}
	_ = p.world.HoldStill(func() error {
		for _, t := range p.world.store().Tables {
			for i := 0; t.Has(store.Refs) && i < len(t.Cols); i++ {
				col := &t.Cols[i]
				for chunk := 0; chunk < len(t.Chunks) && col.Has(store.Refs) && p.owned[col.Type]; chunk++ {
					for row, e := range t.Chunks[chunk].Entities() {
						conclude(holding{e, stale{typ: col.Type}}, visitRow(col, chunk, row, see))
					}
				}
			}
		}
		for _, links := range p.world.links() {
			if !p.owned[links.Type] || !links.Type.Has(store.Refs) {
				continue
			}
			for _, at := range links.All() {
				h := holding{links.Entity(at, relation.Source), stale{typ: links.Type, target: links.Entity(at, relation.Target)}}
				conclude(h, links.Type.Value.Visit(links.Data(at), 1, see))
			}
		}
		return nil
	})
	return found, err
}

// Rename gives some entities new handles in all values of the patch's types.
func (p *Patch) Rename(renamed map[Entity]Entity) {
	found, err := p.find(func(e Entity) bool { return renamed[e] != 0 })
	p.world.store().Guard.Postpone(err)
	// Columns lie in the order of type ids, which must not show in that of rows.
	slices.SortStableFunc(found, func(a, b holding) int { return cmp.Compare(a.holder, b.holder) })
	for len(found) > 0 {
		var plan []stale
		holder := found[0].holder
		for ; len(found) > 0 && found[0].holder == holder; found = found[1:] {
			plan = append(plan, found[0].stale)
		}
		p.world.mendEntity(holder, plan, renamer(renamed), func(*store.Type, mem.Ptr) {})
	}
}
