package skin

import (
	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
)

// A Model is a component that gives an entity a shape. Material and Texture may be zero.
type Model struct {
	Mesh     blob.Ref[Mesh]
	Material blob.Ref[Material]
	Texture  blob.Ref[Texture]
}

// Skinned is a component that makes an entity's [Model] follow bones. The entity also
// needs a transform, and a buffer with one [Joint] for each of the skin's.
type Skinned struct{ Skin blob.Ref[Skin] }

// A Joint names the bone that moves one joint of a [Skinned] mesh. Any number of meshes
// may share a bone.
type Joint struct {
	ecs.Element
	Bone ecs.Entity
}

// Drives is the reverse of [Joint]: each bone has a buffer of the meshes that it moves.
// The system adds, updates and removes these buffers by itself.
type Drives struct {
	ecs.Element
	Mesh  ecs.Entity
	Joint uint32
}

// Morphed is a component that gives an entity's [Model] morph targets, which apply before
// skinning. The entity also needs a buffer of [MorphWeight].
type Morphed struct{ Morph blob.Ref[Morph] }

// A MorphWeight says how far a mesh has moved towards one of its morph targets: 0 is not at
// all, and 1 all the way. The mesh's entity has a buffer with one for each target.
// Those that it lacks count as 0.
type MorphWeight struct {
	ecs.Element
	Weight float32
}
