// Package skin holds meshes and deforms them with skeletons.
//
// [NewMesh], [NewSkin], [NewMaterial] and [NewTexture] turn plain data into blobs, and a
// [Model] puts them on an entity. To skin it, add [Skinned] and a buffer of [Joint] that
// names its bones, which are any entities with a transform. To morph it, add [Morphed] and
// a buffer of [MorphWeight].
//
// The system that [AddSystems] adds writes the skinning matrices of all meshes into one
// flat [Buffer], ready for a GPU, which also gives their posed bounds. [Pose] skins vertices on
// the CPU, for tools and servers.
package skin
