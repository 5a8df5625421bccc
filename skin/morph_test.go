package skin_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

func weightsOf(values ...float32) (weights []skin.MorphWeight) {
	for _, v := range values {
		weights = append(weights, skin.MorphWeight{Weight: v})
	}
	return weights
}

func TestMorphingComesBeforeSkinning(t *testing.T) {
	s := newStage(t)
	turned := transform.At(50, 0, 0)
	turned.Rotation = geom.AxisAngle(geom.Vec3{Z: 1}, math.Pi/2)
	data := skin.MeshData{Positions: []geom.Vec3{{}, {X: 1}}, Normals: []geom.Vec3{{X: 1}, {X: 1}}, Influences: []geom.Influence{{Weight: 1}, {Weight: 1}}}
	targets := []skin.MorphTarget{
		{Name: "reach", Positions: []skin.Offset{{1, geom.V3(4, 0, 0)}}, Normals: []skin.Offset{{1, geom.V3(-2, 0, 6)}}},
		{Name: "lift", Positions: []skin.Offset{{0, geom.V3(0, 0, 1)}, {1, geom.V3(0, 0, 2)}}},
	}
	morph := must(skin.NewMorph(2, targets))
	equal(t, []skin.MorphTarget{skin.Target(morph, 0), skin.Target(morph, 1)}, targets)

	skinned := s.mesh(data, s.bone(turned))
	rigid := s.Spawn(turned, transform.World{}, skin.Model{Mesh: must(skin.NewMesh(data))})
	for _, e := range []ecs.Entity{skinned, rigid} {
		ecs.Add(s.World, e, skin.Morphed{Morph: morph})
		pose := func(weights ...float32) (_, _ []geom.Vec3) {
			ecs.SetBuffer(s.World, e, weightsOf(weights...)...)
			s.step()
			return skin.Pose(s.World, e, nil, nil)
		}
		positions, normals := pose(0.5, -1, 99) // one too many
		s.wantNear(positions, geom.V3(50, 0, -1), geom.V3(50, 3, -2))
		s.wantNear(normals, geom.V3(0, 1, 0), geom.V3(0, 0, 1))
		positions, _ = pose(1) // one too few
		s.wantNear(positions, geom.V3(50, 0, 0), geom.V3(50, 5, 0))

		ecs.Set(s.World, e, skin.Morphed{Morph: must(skin.NewMorph(3, targets))}) // for another mesh
		positions, _ = pose(1, 1)
		s.wantNear(positions, geom.V3(50, 0, 0), geom.V3(50, 1, 0))
	}
}

// The bounds hold every vertex, and depend on the present alone: whatever has changed, they
// are those of a new copy.
func TestMorphedBoundsFollowEveryChange(t *testing.T) {
	s, r := newStage(t), rand.New(rand.NewPCG(1, 2))
	vec := func() geom.Vec3 { return geom.V3(r.Float32()-.5, r.Float32()-.5, r.Float32()-.5).Scale(8) }
	var data skin.MeshData
	var bones []ecs.Entity
	for joint := range uint32(40) {
		data.Positions, data.Influences = append(data.Positions, vec()), append(data.Influences, geom.Influence{Joint: joint, Weight: 1})
		bones = append(bones, s.bone(transform.At(0, 0, 0)))
	}
	newMorph := func() blob.Ref[skin.Morph] {
		return must(skin.NewMorph(40, []skin.MorphTarget{
			{Positions: []skin.Offset{{0, vec()}, {39, vec()}}}, {Positions: []skin.Offset{{7, vec()}, {39, vec()}}},
		}))
	}
	meshes := []ecs.Entity{s.mesh(data, bones...), s.mesh(data, bones...)}
	s.step()
	snapshot := must(s.Snapshot())
	for range 120 {
		switch e := meshes[r.IntN(2)]; r.IntN(10) {
		case 0, 1:
			ecs.Add(s.World, e, skin.Morphed{Morph: newMorph()})
		case 2, 3, 4:
			ecs.SetBuffer(s.World, e, weightsOf(vec().X, vec().X)...)
		case 5:
			ecs.Remove[skin.Morphed](s.World, e)
		case 6:
			ecs.Remove[skin.MorphWeight](s.World, e)
		case 7:
			ecs.Set(s.World, bones[39], transform.Local{TRS: geom.TRS{Translation: vec(), Rotation: geom.AxisAngle(vec().Normalize(), 1), Scale: vec()}})
		case 8:
			snapshot = must(s.Snapshot())
		case 9:
			s.Restore(snapshot)
		}
		s.step()
		for _, e := range meshes {
			buffer := skin.BufferOf(s.World)
			model, _ := ecs.Get[skin.Model](s.World, e)
			morphed, _ := ecs.Get[skin.Morphed](s.World, e)
			weights := ecs.Elements[skin.MorphWeight](s.World, e)
			posed, _ := skin.Pose(s.World, e, nil, nil)
			unskinned := make([]geom.Vec3, len(posed))
			skin.DeformMorphed(unskinned, nil, model.Mesh, morphed.Morph, weights, nil)
			for v := range posed {
				if !buffer.Bounds(e).Contains(posed[v]) || !skin.MorphBounds(model.Mesh, morphed.Morph, weights).Contains(unskinned[v]) {
					t.Fatalf("vertex %d is outside its bounds", v)
				}
			}
			equal(t, buffer.Bounds(e), freshBounds(t, s.World, e))
		}
	}
}

// freshBounds returns the bounds that a mesh has in a world with no history.
func freshBounds(t *testing.T, w *ecs.World, mesh ecs.Entity) geom.Box {
	s := stageOn(t, ecs.NewWorld(ecs.Workers(1)))
	defer s.Close()
	var bones []ecs.Entity
	for _, j := range ecs.Elements[skin.Joint](w, mesh) {
		local, _ := ecs.Get[transform.Local](w, j.Bone)
		bones = append(bones, s.bone(local))
	}
	model, _ := ecs.Get[skin.Model](w, mesh)
	skinned, _ := ecs.Get[skin.Skinned](w, mesh)
	morphed, _ := ecs.Get[skin.Morphed](w, mesh)
	e := s.boundMesh(model.Mesh, skinned.Skin, bones)
	ecs.Add(s.World, e, morphed)
	ecs.SetBuffer(s.World, e, ecs.Elements[skin.MorphWeight](w, mesh)...)
	s.step()
	return skin.BufferOf(s.World).Bounds(e)
}

func TestBadMorphsAreRefused(t *testing.T) {
	for want, target := range map[string]skin.MorphTarget{
		"only 3":       {Positions: []skin.Offset{{Vertex: 3}}},
		"rising order": {Normals: []skin.Offset{{Vertex: 1}, {Vertex: 1}}},
		"NaN":          {Tangents: []skin.Offset{{By: geom.Vec3{X: float32(math.NaN())}}}},
	} {
		if _, err := skin.NewMorph(3, []skin.MorphTarget{{}, target}); err == nil || !strings.Contains(err.Error(), "target 1") || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %q", err, want)
		}
	}
}

func TestBoundsShrinkWhenAllMeshesLoseTheirMorph(t *testing.T) {
	s := newStage(t)
	e := s.mesh(triangle(), s.bone(transform.At(0, 0, 0)), s.bone(transform.At(0, 0, 0)))
	ecs.Add(s.World, e, skin.Morphed{Morph: must(skin.NewMorph(3, []skin.MorphTarget{{Positions: []skin.Offset{{0, geom.V3(9, 9, 9)}}}}))})
	ecs.SetBuffer(s.World, e, weightsOf(1)...)
	s.step()
	s.step()
	equal(t, skin.BufferOf(s.World).Bounds(e).Contains(geom.V3(9, 9, 9)), true)
	ecs.RemoveAll[skin.Morphed](s.World, ecs.NewQuery[struct {
		ecs.Query
		_ ecs.With[skin.Morphed]
	}](s.World))
	s.step()
	equal(t, skin.BufferOf(s.World).Bounds(e), freshBounds(t, s.World, e))
}
