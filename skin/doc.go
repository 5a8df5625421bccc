// Package skin holds meshes and deforms them with skeletons and morph targets.
//
//   - Turn plain data into blobs: [NewMesh], [NewSkin], [NewMaterial], [NewTexture], [NewMorph].
//   - Put them on an entity: [Model].
//   - Skin it: [Skinned], and a buffer of [Joint] that names its bones, which are any entities with a transform.
//   - Morph it: [Morphed], and a buffer of [MorphWeight].
//   - Draw it: [AddSystems] keeps the skinning matrices and posed bounds of all meshes in one flat
//     [Buffer], ready for a GPU. [Target] reads a morph, and [MorphBounds] bounds a mesh with no skin.
//   - Shade it: [Surface] has the other maps of a material, each a [TextureFile] for [DecodeTexture].
//   - Pose vertices on the CPU, for tools and servers: [Pose], [Deform], [DeformMorphed].
package skin
