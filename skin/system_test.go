package skin_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

type stage struct {
	*ecs.World
	t *testing.T
}

func newStage(t *testing.T, options ...ecs.Option) stage {
	t.Helper()
	return stageOn(t, ecstest.NewWorld(t, options...))
}

func stageOn(t *testing.T, w *ecs.World) stage {
	transform.AddSystems(w.Root())
	skin.AddSystems(w.Root())
	return stage{w, t}
}

func (s stage) step() {
	s.t.Helper()
	if err := s.Update(time.Millisecond); err != nil {
		s.t.Fatal(err)
	}
}

func (s stage) bone(local transform.Local) ecs.Entity { return s.Spawn(local, transform.World{}) }

// mesh spawns a mesh at the origin, bound to bones that are there too.
func (s stage) mesh(data skin.MeshData, bones ...ecs.Entity) ecs.Entity {
	bind := slices.Repeat([]geom.Mat4{geom.Identity()}, len(bones))
	return s.boundMesh(must(skin.NewMesh(data)), must(skin.NewSkin(skin.SkinData{InverseBind: bind})), bones)
}

func (s stage) boundMesh(mesh blob.Ref[skin.Mesh], bind blob.Ref[skin.Skin], bones []ecs.Entity) ecs.Entity {
	e := s.Spawn(transform.At(0, 0, 0), transform.World{}, skin.Model{Mesh: mesh}, skin.Skinned{Skin: bind})
	for _, bone := range bones {
		ecs.Append(s.World, e, skin.Joint{Bone: bone})
	}
	return e
}

func (s stage) wantNear(got []geom.Vec3, want ...geom.Vec3) {
	s.t.Helper()
	if !slices.EqualFunc(got, want, func(a, b geom.Vec3) bool { return a.Sub(b).Len() < 2e-5 }) {
		s.t.Fatalf("got %v, want %v", got, want)
	}
}

func TestWeightsThatAreZeroOrDoNotSumToOne(t *testing.T) {
	s := newStage(t)
	data := skin.MeshData{Positions: []geom.Vec3{{X: 1}, {X: 1}, {X: 1}}}
	for _, w := range []float32{0.5, 0.49, 0} {
		data.Influences = append(data.Influences, geom.Influence{Joint: 0, Weight: w}, geom.Influence{Joint: 1, Weight: w})
	}
	mesh := s.mesh(data, s.bone(transform.At(100, 0, 0)), s.bone(transform.At(100, 0, 0)))
	s.step()
	positions, _ := skin.Pose(s.World, mesh, nil, nil)
	equal(t, positions, []geom.Vec3{{X: 101}, {X: 101}, {X: 101}})
}

func TestNormalsAndBoundsFollowThePose(t *testing.T) {
	s := newStage(t)
	bone := s.bone(transform.At(0, 0, 0))
	ecs.Add(s.World, bone, ecs.Name("in a chunk of its own"))
	data := skin.MeshData{Positions: []geom.Vec3{{X: 1}}, Normals: []geom.Vec3{{X: 1}}, Influences: []geom.Influence{{Weight: 1}}}
	mesh := s.mesh(data, bone)
	s.step()
	s.step()
	posed := transform.At(50, 0, 0)
	posed.Rotation, posed.Scale = geom.AxisAngle(geom.Vec3{Z: 1}, math.Pi/2), geom.V3(2, 2, 2)
	ecs.Set(s.World, bone, posed)
	rigid := s.Spawn(posed, transform.World{}, skin.Model{Mesh: must(skin.NewMesh(data))})
	s.step()

	for _, e := range []ecs.Entity{mesh, rigid} {
		positions, normals := skin.Pose(s.World, e, []geom.Vec3{{}}, nil)
		s.wantNear(positions[1:], geom.V3(50, 2, 0))
		s.wantNear(normals, geom.V3(0, 1, 0))
	}
	if b := skin.BufferOf(s.World).Bounds(mesh); !b.Contains(geom.V3(50, 2, 0)) || b.Size().Len() > 0.01 {
		t.Errorf("the bounds are %v", b)
	}
}

func TestMatricesAreInTheSpaceOfAMeshThatMovesAlone(t *testing.T) {
	s := newStage(t)
	mesh := s.mesh(triangle(), s.bone(transform.At(5, 0, 0)), s.bone(transform.At(7, 0, 0)))
	s.step()
	s.step()
	ecs.Set(s.World, mesh, transform.At(4, 0, 0))
	s.step()
	equal(t, skin.BufferOf(s.World).Matrices(), []geom.Mat4{geom.Translate(geom.Vec3{X: 1}), geom.Translate(geom.Vec3{X: 3})})
	positions, _ := skin.Pose(s.World, mesh, nil, nil)
	equal(t, positions, []geom.Vec3{{X: 5}, {X: 8}, {X: 7, Y: 1}})
}

func TestAnUnsoundMeshIsNamedAndLeftOut(t *testing.T) {
	for want, spoil := range map[string]func(stage, ecs.Entity){
		"lacks a mesh or a skin":        func(s stage, e ecs.Entity) { ecs.Set(s.World, e, skin.Skinned{}) },
		"names 0 bones for a skin of 2": func(s stage, e ecs.Entity) { ecs.Remove[skin.Joint](s.World, e) },
		"names 3 bones for a skin of 2": func(s stage, e ecs.Entity) { ecs.Append(s.World, e, skin.Joint{}) },
		"uses 6 joints, but its skin has 2": func(s stage, e ecs.Entity) {
			data := triangle()
			data.Influences[0].Joint = 5
			ecs.Set(s.World, e, skin.Model{Mesh: must(skin.NewMesh(data))})
		},
		"has no influences": func(s stage, e ecs.Entity) {
			ecs.Set(s.World, e, skin.Model{Mesh: must(skin.NewMesh(skin.MeshData{Positions: triangle().Positions}))})
		},
	} {
		s := newStage(t)
		bone := s.bone(transform.At(1, 0, 0))
		bad, good := s.mesh(triangle(), bone, bone), s.mesh(triangle(), bone, bone)
		s.step()
		spoil(s, bad)
		skin.Pose(s.World, bad, nil, nil) // must be safe before the system has seen it
		err := s.Update(0)
		wantError(t, err, want)
		wantError(t, err, fmt.Sprint("entity ", bad))
		buffer := skin.BufferOf(s.World)
		equal(t, buffer.Joints(good), buffer.Matrices())
	}
}

func TestACopyOfACharacterHasItsOwnMatrices(t *testing.T) {
	s := newStage(t)
	bone := s.bone(transform.At(1, 0, 0))
	mesh := s.mesh(triangle(), bone, bone)
	ecs.Append(s.World, mesh, ecs.Linked{Entity: bone})
	s.step()
	twin := s.Instantiate(mesh)
	twinBone := ecs.Elements[skin.Joint](s.World, twin)[0].Bone
	for _, x := range []float32{2, 3} {
		ecs.Set(s.World, twinBone, transform.At(x, 0, 0))
		s.step()
		equal(t, skin.BufferOf(s.World).Joints(twin)[1].W.X, x)
		equal(t, skin.BufferOf(s.World).Joints(mesh)[1].W.X, 1)
	}
	equal(t, ecs.Elements[skin.Drives](s.World, twinBone), []skin.Drives{{Mesh: twin, Joint: 0}, {Mesh: twin, Joint: 1}})
}

// group puts entities in chunks of their own.
type group struct {
	ecs.Shared
	N int
}

// A wardrobe puts random meshes on shared bones and takes them off.
type wardrobe struct {
	stage
	r             *rand.Rand
	bones, meshes []ecs.Entity
}

func (w *wardrobe) vec() geom.Vec3 { return geom.V3(w.r.Float32(), w.r.Float32(), w.r.Float32()) }

func (w *wardrobe) local() transform.Local {
	return transform.Local{TRS: geom.TRS{Translation: w.vec(), Rotation: geom.AxisAngle(w.vec(), 2), Scale: w.vec().Add(geom.V3(1, 1, 1))}}
}

func (w *wardrobe) putOn() {
	var data skin.MeshData
	var bind skin.SkinData
	var bones []ecs.Entity
	at := w.r.IntN(len(w.bones))
	for range 1 + w.r.IntN(30) {
		at = (at + []int{1, 1, 1, 1, 0, 77}[w.r.IntN(6)]) % len(w.bones)
		bones, bind.InverseBind = append(bones, w.bones[at]), append(bind.InverseBind, w.local().Mat4())
		data.Positions = append(data.Positions, w.vec())
		for range 6 {
			data.Influences = append(data.Influences, geom.Influence{Joint: w.r.Uint32N(uint32(len(bones))), Weight: w.r.Float32()})
		}
	}
	w.meshes = append(w.meshes, w.boundMesh(must(skin.NewMesh(data)), must(skin.NewSkin(bind)), bones))
}

func (w *wardrobe) edit() {
	op := w.r.IntN(8)
	if op == 0 || len(w.meshes) == 0 {
		w.putOn()
		return
	}
	i, bone := w.r.IntN(len(w.meshes)), w.bones[w.r.IntN(len(w.bones))]
	switch mesh := w.meshes[i]; op {
	case 1:
		w.Destroy(mesh)
		w.meshes = slices.Delete(w.meshes, i, i+1)
	case 2:
		joints := slices.Clone(ecs.Elements[skin.Joint](w.World, mesh))
		joints[w.r.IntN(len(joints))].Bone = bone
		ecs.SetBuffer(w.World, mesh, joints...)
	case 3:
		ecs.Add(w.World, []ecs.Entity{mesh, bone}[w.r.IntN(2)], group{N: w.r.IntN(9)})
	case 4:
		ecs.Set(w.World, mesh, w.local())
	default:
		ecs.Set(w.World, bone, w.local())
	}
}

func (w *wardrobe) check() {
	w.t.Helper()
	buffer, joints, links := skin.BufferOf(w.World), 0, 0
	world := func(e ecs.Entity) geom.Mat4 {
		m, _ := ecs.Get[transform.World](w.World, e)
		return m.Mat4
	}
	for _, e := range w.meshes {
		skinned, _ := ecs.Get[skin.Skinned](w.World, e)
		toMesh, _ := world(e).Inverse()
		offset, _ := buffer.Offset(e)
		for i, joint := range ecs.Elements[skin.Joint](w.World, e) {
			want := toMesh.Mul(world(joint.Bone).Mul(blob.Slice(skinned.Skin, skinned.Skin.Get().InverseBind)[i]))
			if got := buffer.Matrices()[offset+i]; got != want {
				w.t.Fatalf("tick %d: joint %d of %v is %v, want %v", w.Tick(), i, e, got, want)
			}
			joints++
		}
		model, _ := ecs.Get[skin.Model](w.World, e)
		positions := make([]geom.Vec3, model.Mesh.Get().Positions.Len())
		skin.Deform(positions, nil, model.Mesh, buffer.Joints(e))
		equal(w.t, buffer.Bounds(e).Union(geom.BoxOf(positions...)) == buffer.Bounds(e), true)
	}
	for _, bone := range w.bones {
		list := ecs.Elements[skin.Drives](w.World, bone)
		if links += len(list); ecs.Has[skin.Drives](w.World, bone) != (len(list) > 0) {
			w.t.Fatalf("bone %v keeps an empty list", bone)
		}
	}
	equal(w.t, [2]int{len(buffer.Matrices()), links}, [2]int{joints, joints})
}

func (w *wardrobe) run(seed uint64) (hashes []uint64) {
	w.r = rand.New(rand.NewPCG(seed, 0))
	for range 10 {
		for range w.r.IntN(4) {
			w.edit()
		}
		w.step()
		w.check()
		hashes = append(hashes, w.Hash())
	}
	return hashes
}

func TestMeshesComeAndGoOnSharedBonesForAnyWorkersAndInReplays(t *testing.T) {
	var first []geom.Mat4
	for _, workers := range []int{1, 2, 8} {
		w := &wardrobe{stage: newStage(t, ecs.Workers(workers)), r: rand.New(rand.NewPCG(1, 1))}
		for range 600 {
			w.bones = append(w.bones, w.bone(w.local()))
		}
		for range 50 {
			w.putOn()
		}
		w.step()
		for seed := range uint64(8) {
			snapshot, meshes := must(w.Snapshot()), slices.Clone(w.meshes)
			hashes := w.run(seed)
			w.Restore(snapshot)
			w.meshes = meshes
			w.check()
			equal(t, w.run(seed), hashes)
		}
		if matrices := skin.BufferOf(w.World).Matrices(); first == nil {
			first = matrices
		} else if !slices.Equal(matrices, first) {
			t.Errorf("%d workers differ from one", workers)
		}
		w.Destroy(w.meshes...)
		w.meshes = nil
		w.step()
		w.check()
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	world := ecs.NewWorld()
	defer world.Close()
	w := &wardrobe{stage: stageOn(t, world), r: rand.New(rand.NewPCG(1, 1))}
	w.bones = w.SpawnN(600, w.local(), transform.World{})
	for range 200 {
		w.putOn()
	}
	frame := func() {
		ecs.Set(world, w.bones[300], w.local())
		ecs.Set(world, w.meshes[0], w.local())
		w.step()
	}
	for range 3 {
		frame()
	}
	equal(t, testing.AllocsPerRun(20, frame), 0)
	w.check()
}
