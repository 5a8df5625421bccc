package skin_test

import (
	"fmt"
	"time"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

func Example() {
	// A rope of two vertices, one on each of two bones.
	rope, err := skin.NewMesh(skin.MeshData{
		Positions:  []geom.Vec3{{Y: 0}, {Y: 1}},
		Influences: []geom.Influence{{Joint: 0, Weight: 1}, {Joint: 1, Weight: 1}},
	})
	if err != nil {
		panic(err)
	}
	bind, err := skin.NewSkin(skin.SkinData{InverseBind: []geom.Mat4{geom.Identity(), geom.Translate(geom.V3(0, -1, 0))}})
	if err != nil {
		panic(err)
	}

	w := ecs.NewWorld()
	defer w.Close()
	anim.AddSystems(w.Root())
	transform.AddSystems(w.Root())
	skin.AddSystems(w.Root())

	base := w.Spawn(transform.At(0, 0, 0), transform.World{})
	tip := w.Spawn(transform.At(3, 1, 0), transform.World{}, transform.Parent{Entity: base})
	mesh := w.Spawn(transform.At(0, 0, 0), transform.World{},
		skin.Model{Mesh: rope}, skin.Skinned{Skin: bind}, []skin.Joint{{Bone: base}, {Bone: tip}})
	if err := w.Update(time.Second / 60); err != nil {
		panic(err)
	}

	buffer := skin.BufferOf(w)
	matrices := buffer.Matrices()    // upload these once a frame
	offset, _ := buffer.Offset(mesh) // and add this to the mesh's joint indices
	positions, _ := skin.Pose(w, mesh, nil, nil)
	fmt.Println(len(matrices), offset, positions)
	// Output: 2 0 [{0 0 0} {3 1 0}]
}

func ExampleDeform() {
	mesh, err := skin.NewMesh(skin.MeshData{
		Positions:  []geom.Vec3{{X: 1}},
		Influences: []geom.Influence{{Joint: 0, Weight: 3}, {Joint: 1, Weight: 1}},
	})
	if err != nil {
		panic(err)
	}
	joints := []geom.Mat4{geom.Identity(), geom.Translate(geom.V3(0, 4, 0))} // as from Buffer.Joints
	positions := make([]geom.Vec3, mesh.Get().Positions.Len())
	skin.Deform(positions, nil, mesh, joints)
	fmt.Println(positions)
	// Output: [{1 1 0}]
}

func ExampleNewMorph() {
	face, err := skin.NewMesh(skin.MeshData{Positions: []geom.Vec3{{}, {X: 1}}})
	if err != nil {
		panic(err)
	}
	w := ecs.NewWorld()
	defer w.Close()

	smile := skin.MorphTarget{Name: "smile", Positions: []skin.Offset{{Vertex: 1, By: geom.V3(0, 2, 0)}}}
	morph, err := skin.NewMorph(face.Get().Positions.Len(), []skin.MorphTarget{smile})
	if err != nil {
		panic(err)
	}
	head := w.Spawn(skin.Model{Mesh: face}, skin.Morphed{Morph: morph}, []skin.MorphWeight{{Weight: 0.25}})

	positions, _ := skin.Pose(w, head, nil, nil)
	fmt.Println(positions[1])
	// Output: {1 0.5 0}
}
