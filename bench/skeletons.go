package main

import (
	"math"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

// A skinningRig is a figure with two clips.
type skinningRig struct {
	parents     []int
	rest        []geom.TRS
	inverseBind []geom.Mat4
	clips       [2]swayClip

	mesh blob.Ref[skin.Mesh]
	skin blob.Ref[skin.Skin]
}

// smallSkeleton returns the parents of 24 bones: hips, spine, neck and head; two arms of five; two legs of four.
func smallSkeleton() []int {
	return []int{-1, 0, 1, 2, 3, 4, 3, 6, 7, 8, 9, 3, 11, 12, 13, 14, 0, 16, 17, 18, 0, 20, 21, 22}
}

// largeSkeleton returns the parents of 65 bones, with fingers, laid out as Mixamo's are.
func largeSkeleton() (parents []int) {
	chain := func(parent, bones int) (last int) {
		for range bones {
			parents = append(parents, parent)
			parent = len(parents) - 1
		}
		return parent
	}
	chest := chain(-1, 4)
	chain(chest, 3)
	for range 2 {
		hand := chain(chest, 4)
		for range 5 {
			chain(hand, 4)
		}
	}
	chain(0, 5)
	chain(0, 5)
	return parents
}

// A swayClip has 30 keys a second, turns every bone and moves the hips.
type swayClip struct {
	channels []anim.Channel
	duration float64
	clip     blob.Ref[anim.Clip]
}

// newSwayClip makes a clip that differs with the variant.
func newSwayClip(b *bench, bones, keys int, variant float32) swayClip {
	times := make([]float32, keys)
	for k := range times {
		times[k] = float32(k) / 30
	}
	duration := times[keys-1]
	hips := anim.Channel{Path: anim.Translation, Times: times}
	for _, t := range times {
		hips.Values = append(hips.Values, 0, 1+0.05*geom.Sin(4*math.Pi*t/duration+variant), 0)
	}
	channels := []anim.Channel{hips}
	for i := range bones {
		x, swing := float32(i)+variant, anim.Channel{Target: i, Path: anim.Rotation, Times: times}
		for _, t := range times {
			q := geom.AxisAngle(geom.V3(1, geom.Sin(x), geom.Cos(x)), (0.2+0.1*float32(i%6))*geom.Sin(2*math.Pi*t/duration+x))
			swing.Values = append(swing.Values, q.X, q.Y, q.Z, q.W)
		}
		channels = append(channels, swing)
	}
	clip, err := anim.NewClip(anim.ClipData{Channels: channels})
	b.must(err)
	return swayClip{channels, float64(duration), clip}
}

func newSkinningRig(b *bench, parents []int) *skinningRig {
	r := &skinningRig{parents: parents, clips: [2]swayClip{newSwayClip(b, len(parents), 31, 0), newSwayClip(b, len(parents), 37, 1)}}
	var shape skin.MeshData
	var bind []geom.Mat4
	for i, parent := range r.parents {
		x := float32(i)
		r.rest = append(r.rest, geom.At(geom.V3(0.1*geom.Sin(x), 0.2, 0.05*geom.Cos(x))))
		bind = append(bind, r.rest[i].Mat4())
		if parent >= 0 {
			bind[i] = bind[parent].Mul(bind[i])
		}
		inverse, _ := bind[i].Inverse()
		r.inverseBind = append(r.inverseBind, inverse)
		shape.Positions = append(shape.Positions, bind[i].Translation())
		shape.Influences = append(shape.Influences, geom.Influence{Joint: uint32(i), Weight: 1})
	}

	var err error
	r.mesh, err = skin.NewMesh(shape)
	b.must(err)
	r.skin, err = skin.NewSkin(skin.SkinData{InverseBind: r.inverseBind})
	b.must(err)
	return r
}

// skinningStart returns where the i'th character stands, and how many seconds into its clips it starts.
func skinningStart(i int) (transform.Local, float64) {
	return transform.At(float32(i%32), 0, float32(i/32)), math.Mod(float64(i)*math.Phi, 1)
}

// populate fills a world with copies of a prefab, and returns their meshes.
func (r *skinningRig) populate(w *ecs.World) []ecs.Entity {
	anim.AddSystems(w.Root())
	transform.AddSystems(w.Root())
	skin.AddSystems(w.Root())

	prefab := w.Spawn(ecs.Prefab{}, transform.At(0, 0, 0), transform.World{}, anim.Play(r.clips[0].clip),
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
		player := anim.Play(r.clips[0].clip)
		player.Time = phase
		ecs.Set(w, e, place)
		ecs.Set(w, e, player)
	}
	return characters
}
