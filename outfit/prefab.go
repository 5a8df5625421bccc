package outfit

import (
	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

// A prefab is an entity with its linked group, as it is read for baking.
type prefab struct {
	w       *ecs.World
	members []ecs.Entity // the root first
	has     map[ecs.Entity]bool
}

func readPrefab(w *ecs.World, root ecs.Entity) *prefab {
	p := &prefab{w: w, members: []ecs.Entity{root}, has: map[ecs.Entity]bool{root: true}}
	for i := 0; i < len(p.members); i++ {
		for _, m := range ecs.Elements[ecs.Linked](w, p.members[i]) {
			if w.Alive(m.Entity) && !p.has[m.Entity] {
				p.members = append(p.members, m.Entity)
				p.has[m.Entity] = true
			}
		}
	}
	return p
}

func (p *prefab) root() ecs.Entity { return p.members[0] }

// rest returns the product of the Locals from e upwards, as far as the group goes, and
// stopping short of the entity below.
func (p *prefab) rest(e, below ecs.Entity) geom.Mat4 {
	m := geom.Identity()
	for range p.members { // parents may form a cycle
		local, ok := ecs.Get[transform.Local](p.w, e)
		if !ok || !p.has[e] || e == below {
			break
		}
		parent, _ := ecs.Get[transform.Parent](p.w, e)
		m, e = local.Mat4().Mul(m), parent.Entity
	}
	return m
}

// meshes returns the members that have a shape.
func (p *prefab) meshes() (meshes []ecs.Entity) {
	for _, e := range p.members {
		if model, _ := ecs.Get[skin.Model](p.w, e); !model.Mesh.IsZero() {
			meshes = append(meshes, e)
		}
	}
	return meshes
}

// anchors returns where a mesh rests, given where each member does.
func (p *prefab) anchors(mesh ecs.Entity, place func(ecs.Entity) anchor) []anchor {
	skinned, _ := ecs.Get[skin.Skinned](p.w, mesh)
	joints := ecs.Elements[skin.Joint](p.w, mesh)
	if skinned.Skin.IsZero() || skinned.Skin.Get().InverseBind.Len() != len(joints) {
		return []anchor{place(mesh)}
	}
	anchors := make([]anchor, len(joints))
	for i, inverse := range blob.Slice(skinned.Skin, skinned.Skin.Get().InverseBind) {
		anchors[i] = place(joints[i].Bone).times(inverse)
	}
	return anchors
}

// exports gathers the entities that a blob refers to.
type exports struct {
	list  []ecs.Export
	index map[ecs.Entity]uint32
}

// of returns an entity's place in the list, to which it is added if need be.
func (x *exports) of(e ecs.Entity) uint32 {
	if x.index == nil {
		x.index = map[ecs.Entity]uint32{}
	}
	if _, ok := x.index[e]; !ok {
		x.index[e] = uint32(len(x.list))
		x.list = append(x.list, ecs.Export{Entity: e})
	}
	return x.index[e]
}
