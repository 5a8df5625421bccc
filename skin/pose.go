package skin

import (
	"fmt"
	"slices"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/transform"
)

// Pose appends the world-space vertices of an entity's [Model], skinned or rigid, as of the
// last update, to positions and normals, and returns both. Either may be nil. Morph weights
// count as they are now. An entity without a mesh adds nothing. Jobs use [Deform].
func Pose(w *ecs.World, e ecs.Entity, positions, normals []geom.Vec3) (_, _ []geom.Vec3) {
	model, _ := ecs.Get[Model](w, e)
	if model.Mesh.IsZero() {
		return positions, normals
	}
	world, ok := ecs.Get[transform.World](w, e)
	if !ok {
		world.Mat4 = geom.Identity()
	}
	joints, mesh := BufferOf(w).Joints(e), model.Mesh.Get()
	if len(joints) < mesh.JointBounds.Len() { // the mesh has been set since the last update
		joints = nil
	}
	n, p, q := mesh.Positions.Len(), len(positions), len(normals)
	positions, normals = slices.Grow(positions, n)[:p+n], slices.Grow(normals, n)[:q+n]
	if morphed, ok := ecs.Get[Morphed](w, e); ok {
		DeformMorphed(positions[p:], normals[q:], model.Mesh, morphed.Morph, ecs.Elements[MorphWeight](w, e), joints)
	} else {
		Deform(positions[p:], normals[q:], model.Mesh, joints)
	}

	rigidly := [1]geom.Mat4{world.Mat4}
	for done := 0; done < n; done += len(firstJoint) {
		some := min(n-done, len(firstJoint))
		points, directions := positions[p+done:][:some], normals[q+done:][:some]
		geom.SkinPoints(points, points, firstJoint[:some], rigidly[:])
		geom.SkinNormals(directions, directions, firstJoint[:some], rigidly[:])
	}
	return positions, normals
}

// firstJoint makes the skinning kernels apply one matrix to every vertex.
var firstJoint = slices.Repeat([]geom.Influence{{Weight: 1}}, 256)

// Deform skins a mesh on the CPU, given its matrices from [Buffer.Joints]. The result is in
// the mesh entity's own space. With no joints, or for a rigid mesh, it is the bind pose.
//
// positions and normals must each have one element a vertex, or be nil to be left out.
func Deform(positions, normals []geom.Vec3, mesh blob.Ref[Mesh], joints []geom.Mat4) {
	d := Data(mesh)
	for _, dst := range [...][]geom.Vec3{positions, normals} {
		if dst != nil && len(dst) != len(d.Positions) {
			panic(fmt.Sprintf("skin: Deform of %d vertices into a slice of %d: give it that length, or pass nil", len(d.Positions), len(dst)))
		}
	}
	if len(joints) == 0 || len(d.Influences) == 0 {
		copy(positions, d.Positions)
		copy(normals, d.Normals)
		return
	}
	if positions != nil {
		geom.SkinPoints(positions, d.Positions, d.Influences, joints)
	}
	if normals != nil {
		geom.SkinNormals(normals, d.Normals, d.Influences, joints)
	}
}

// DeformMorphed is [Deform] for a [Morphed] mesh: it adds the targets by their weights, and
// skins the result. With all weights 0 it gives the bits that Deform does.
func DeformMorphed(positions, normals []geom.Vec3, mesh blob.Ref[Mesh], morph blob.Ref[Morph], weights []MorphWeight, joints []geom.Mat4) {
	targets := weighted(mesh, morph, weights)
	if !slices.ContainsFunc(weights[:len(targets)], func(w MorphWeight) bool { return w.Weight != 0 }) {
		Deform(positions, normals, mesh, joints)
		return
	}
	Deform(positions, normals, mesh, nil)
	for i, t := range targets {
		displace(positions, blob.Slice(morph, t.positions), weights[i].Weight)
		displace(normals, blob.Slice(morph, t.normals), weights[i].Weight)
	}
	influences := Data(mesh).Influences
	if len(joints) == 0 || len(influences) == 0 {
		for i, n := range normals {
			normals[i] = n.Normalize()
		}
		return
	}
	if positions != nil {
		geom.SkinPoints(positions, positions, influences, joints)
	}
	if normals != nil {
		geom.SkinNormals(normals, normals, influences, joints)
	}
}
