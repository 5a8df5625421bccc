package outfit

import (
	"fmt"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/skin"
)

// Worn is an element of the buffer that lists what a character wears, oldest first. To
// change it, send a [Request].
type Worn struct {
	ecs.Element
	// Outfit is what [Bake] returned.
	Outfit ecs.Entity
	// Instance is the character's own copy, whose [ecs.Linked] group has the parts. It is
	// in the character's group, and so is copied, deactivated and destroyed with it.
	Instance ecs.Entity
}

// Visible is a component beside each [skin.Model] of a body or an outfit. It has the
// triangles that nothing hides, and the zero value has them all.
//
// Values are comparable. Characters that are dressed alike in one update get equal ones,
// as do later ones while the [Dresser] remembers, so a renderer can batch by it.
type Visible struct{ triangles blob.Ref[triangles] }

// Indices returns the index buffer with which to draw mesh: its own, in the same order,
// less the hidden triangles. Do not write to the slice.
func (v Visible) Indices(mesh blob.Ref[skin.Mesh]) []uint32 {
	data := skin.Data(mesh)
	if t := v.triangles.Get(); t != nil && t.Mesh == mesh.Hash() && int(t.Vertices) == len(data.Positions) {
		return blob.Slice(v.triangles, t.Indices)
	}
	return data.Indices
}

// triangles is an index buffer for one mesh.
type triangles struct {
	Mesh     blob.Hash
	Vertices uint32
	Indices  blob.Array[uint32]
}

func (t *triangles) Validate(r blob.Ref[triangles]) error {
	if t.Indices.Len()%3 != 0 {
		return fmt.Errorf("%d indices do not make whole triangles", t.Indices.Len())
	}
	for i, v := range blob.Slice(r, t.Indices) {
		if v >= t.Vertices {
			return fmt.Errorf("triangle %d uses vertex %d, but there are only %d", i/3, v, t.Vertices)
		}
	}
	return nil
}

// body is on the root of a character that can be dressed. The rig refers to entities by
// their places in the [ecs.Export] buffer beside it.
type body struct{ Rig blob.Ref[rig] }

// garment is on an outfit and on each copy of it, likewise beside an [ecs.Export] buffer.
type garment struct{ Plan blob.Ref[plan] }

// taken marks the root of a prefab that has become part of an outfit.
type taken struct{}

// label names an entity in a message.
func label(w *ecs.World, e ecs.Entity) string {
	if name, _ := ecs.Get[ecs.Name](w, e); name != "" {
		return fmt.Sprintf("%v %q", e, name)
	}
	return e.String()
}
