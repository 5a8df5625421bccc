// Package rig proposes the limbs of a ragdoll for a skeleton: a shape around the
// skin of each bone that matters, and a joint that bends as its name suggests.
// It works in the character's space, with y up and z forward as in glTF.
package rig

import (
	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/rigid"
)

const (
	// minShare is the share of the figure's size below which a bone, such as a
	// finger, is merged with its parent.
	minShare = 0.075
	// minMass is the least mass of a limb, as a share of the mean. A light limb
	// between heavy ones makes its joints slack.
	minMass = 0.3
	density = 1000 // of water, in kg/m³
)

// A Bone is part of a skeleton, in its neutral pose. Parents come first.
type Bone struct {
	Name   string
	Parent int // -1 for none
	Pose   rigid.Pose
	Skin   []geom.Vec3 // the vertices that follow this bone more than any other
}

// A Limb is a rigid body for a bone, and its joint with the nearest limb above.
type Limb struct {
	Bone   int
	Parent int // an index of a limb, or -1
	Shape  collide.Collider
	Pose   rigid.Pose // of the shape
	Mass   float32
	Joint
}

// Fit returns the limbs, parents first. It appends to the bones' Skin.
func Fit(bones []Bone) []Limb {
	all := geom.EmptyBox()
	for i := range bones {
		all = all.Union(geom.BoxOf(bones[i].Skin...))
	}
	if all.IsEmpty() || longest(all) == 0 {
		return nil
	}
	size := longest(all)
	limbs := choose(bones, size)

	var total float32
	for i := range limbs {
		l := &limbs[i]
		bone := &bones[l.Bone]
		along := direction(bones, limbs, i)
		l.Shape, l.Pose = enclose(bone, along, size)
		l.Mass = float32(density * volume(l.Shape))
		l.Joint = articulate(bones, limbs, i, along, all.Center())
		total += l.Mass
	}
	for i := range limbs {
		limbs[i].Mass = max(limbs[i].Mass, minMass*total/float32(len(limbs)))
	}
	return limbs
}

// choose picks the bones that get a limb, and hands the skin of the others up to those.
func choose(bones []Bone, size float32) []Limb {
	chosen := make([]bool, len(bones))
	branches := make([]int, len(bones)) // how many children have limbs at or under them
	for i := len(bones) - 1; i >= 0; i-- {
		b := &bones[i]
		large := len(b.Skin) > 0 && longest(geom.BoxOf(b.Skin...)) >= minShare*size
		chosen[i] = large && (b.Parent < 0 || !isDetail(b.Name))
		if b.Parent < 0 {
			continue
		}
		if chosen[i] || branches[i] > 0 {
			branches[b.Parent]++
		}
		if !chosen[i] {
			bones[b.Parent].Skin = append(bones[b.Parent].Skin, b.Skin...)
		}
	}
	var limbs []Limb
	nearest := make([]int, len(bones)) // the limb at or above each bone
	for i, b := range bones {
		nearest[i] = -1
		if b.Parent >= 0 {
			nearest[i] = nearest[b.Parent]
		}
		// A bare hip bone still has to hold the legs and the spine together.
		if chosen[i] || nearest[i] < 0 && branches[i] > 1 {
			limbs = append(limbs, Limb{Bone: i, Parent: nearest[i]})
			nearest[i] = len(limbs) - 1
		}
	}
	return limbs
}

// direction returns the way that a limb points: to its only child, or else to
// the middle of its skin.
func direction(bones []Bone, limbs []Limb, i int) geom.Vec3 {
	bone := &bones[limbs[i].Bone]
	var tip geom.Vec3
	children := 0
	for _, l := range limbs[i+1:] {
		if l.Parent == i {
			tip = bones[l.Bone].Pose.Position
			children++
		}
	}
	if children != 1 && len(bone.Skin) > 0 {
		tip = geom.BoxOf(bone.Skin...).Center()
	}
	if d := tip.Sub(bone.Pose.Position).Normalize(); d != (geom.Vec3{}) {
		return d
	}
	return up
}

func longest(b geom.Box) float32 {
	s := b.Size()
	return max(s.X, s.Y, s.Z)
}
