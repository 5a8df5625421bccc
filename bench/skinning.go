package main

import (
	"math"
	"time"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

const (
	skinningCharacters = 1000
	skinningDuration   = 1 // seconds
	skinningStep       = time.Second / 60
)

// benchSkinning times a frame of sampling, propagation and skinning matrices. Weft also
// keeps posed bounds, which the baseline does not.
func benchSkinning(b *bench) {
	rig := newSkinningRig(b)
	// Each meets the baseline alone, so that the worlds do not compete for the cache.
	rig.compare(b, timing{target: faster(4)}, 0, false)
	rig.compare(b, timing{name: "1-worker"}, 1, false)
	rig.compare(b, timing{name: "reparenting"}, 0, true)
}

func (r *skinningRig) compare(b *bench, t timing, workers int, reparent bool) {
	graph := make([]*graphCharacter, skinningCharacters)
	for i := range graph {
		graph[i] = r.newGraphCharacter(i)
	}
	updateGraph := func() {
		for _, c := range graph {
			c.update(r, skinningStep.Seconds())
		}
	}
	w := ecs.NewWorld(ecs.Workers(workers))
	defer w.Close()
	meshes := r.populate(w)
	t.run = func() { b.must(w.Update(skinningStep)) }

	for range 70 { // past the end of the clip
		updateGraph()
		t.run()
	}
	for i, mesh := range meshes {
		b.check(skinningAgree(skin.BufferOf(w).Joints(mesh), graph[i].matrices), "character %d differs from the baseline", i)
	}

	if reparent { // one change to the hierarchy a frame, so that no plan can be kept
		prop := w.Spawn(transform.At(0, 0, 0), transform.World{}, transform.Parent{})
		t.run = func() {
			ecs.Set(w, prop, transform.Parent{Entity: meshes[w.Tick()%skinningCharacters]})
			b.must(w.Update(skinningStep))
		}
	}
	b.compare(timing{name: "pointer-tree scene graph, 1 thread", run: updateGraph}, t)
}

func skinningAgree(a, b []geom.Mat4) bool {
	for i := range a {
		x, y := a[i].Array(), b[i].Array()
		for j := range x {
			if !(geom.Abs(x[j]-y[j]) < 1e-4) {
				return false
			}
		}
	}
	return len(a) == len(b)
}

// skinningRig is a figure of 24 bones with a clip of 30 keys a second, which turns every
// bone and moves the hips.
type skinningRig struct {
	parents     []int
	rest        []geom.TRS
	inverseBind []geom.Mat4
	channels    []anim.Channel

	clip blob.Ref[anim.Clip]
	mesh blob.Ref[skin.Mesh]
	skin blob.Ref[skin.Skin]
}

func newSkinningRig(b *bench) *skinningRig {
	// Hips, spine, neck and head; two arms of five bones; two legs of four.
	r := &skinningRig{parents: []int{-1, 0, 1, 2, 3, 4, 3, 6, 7, 8, 9, 3, 11, 12, 13, 14, 0, 16, 17, 18, 0, 20, 21, 22}}
	times := make([]float32, 30*skinningDuration+1)
	for k := range times {
		times[k] = float32(k) / 30
	}
	sway := anim.Channel{Path: anim.Translation, Times: times}
	for _, t := range times {
		sway.Values = append(sway.Values, 0, 1+0.05*geom.Sin(4*math.Pi*t), 0)
	}
	r.channels = append(r.channels, sway)

	var shape skin.MeshData
	var bind []geom.Mat4
	for i, parent := range r.parents {
		x := float32(i)
		r.rest = append(r.rest, geom.At(geom.V3(0.1*geom.Sin(x), 0.2, 0.05*geom.Cos(x))))
		if bind = append(bind, r.rest[i].Mat4()); parent >= 0 {
			bind[i] = bind[parent].Mul(bind[i])
		}
		inverse, _ := bind[i].Inverse()
		r.inverseBind = append(r.inverseBind, inverse)
		shape.Positions = append(shape.Positions, bind[i].Translation())
		shape.Influences = append(shape.Influences, geom.Influence{Joint: uint32(i), Weight: 1})

		swing := anim.Channel{Target: i, Path: anim.Rotation, Times: times}
		for _, t := range times {
			q := geom.AxisAngle(geom.V3(1, geom.Sin(x), geom.Cos(x)), (0.2+0.1*float32(i%6))*geom.Sin(2*math.Pi*t+x))
			swing.Values = append(swing.Values, q.X, q.Y, q.Z, q.W)
		}
		r.channels = append(r.channels, swing)
	}

	var err error
	r.clip, err = anim.NewClip(anim.ClipData{Channels: r.channels})
	b.must(err)
	r.mesh, err = skin.NewMesh(shape)
	b.must(err)
	r.skin, err = skin.NewSkin(skin.SkinData{InverseBind: r.inverseBind})
	b.must(err)
	return r
}

// skinningStart returns where the i'th character stands, and its phase.
func skinningStart(i int) (transform.Local, float64) {
	return transform.At(float32(i%32), 0, float32(i/32)), math.Mod(float64(i)*math.Phi, skinningDuration)
}

// populate fills a world with copies of a prefab, and returns their meshes.
func (r *skinningRig) populate(w *ecs.World) []ecs.Entity {
	anim.AddSystems(w.Root())
	transform.AddSystems(w.Root())
	skin.AddSystems(w.Root())

	prefab := w.Spawn(ecs.Prefab{}, transform.At(0, 0, 0), transform.World{}, anim.Play(r.clip),
		skin.Model{Mesh: r.mesh}, skin.Skinned{Skin: r.skin})
	nodes := []ecs.Entity{prefab}
	for i, parent := range r.parents {
		bone := w.Spawn(ecs.Prefab{}, transform.Local{TRS: r.rest[i]}, transform.World{}, transform.Parent{Entity: nodes[parent+1]})
		nodes = append(nodes, bone)
		ecs.Append(w, prefab, ecs.Linked{Entity: bone})
		ecs.Append(w, prefab, skin.Joint{Bone: bone})
		ecs.Append(w, prefab, anim.Target{Entity: bone, Rest: r.rest[i]})
	}
	characters := ecs.InstantiateN(w, prefab, skinningCharacters)
	for i, e := range characters {
		place, phase := skinningStart(i)
		player := anim.Play(r.clip)
		player.Time = phase
		ecs.Set(w, e, place)
		ecs.Set(w, e, player)
	}
	return characters
}

func (r *skinningRig) newGraphCharacter(i int) *graphCharacter {
	place, phase := skinningStart(i)
	nodes := []*graphNode{{local: place.TRS}}
	for i, parent := range r.parents {
		nodes = append(nodes, &graphNode{local: r.rest[i]})
		nodes[parent+1].children = append(nodes[parent+1].children, nodes[i+1])
	}
	return &graphCharacter{nodes[0], nodes[1:], make([]int, len(r.channels)), phase, make([]geom.Mat4, len(r.parents))}
}
