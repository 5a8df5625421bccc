// Package skin holds meshes and deforms them with skeletons.
//
// [NewMesh], [NewSkin], [NewMaterial] and [NewTexture] turn plain data into blobs.
package skin
