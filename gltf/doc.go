// Package gltf brings glTF 2.0 models into a world, and writes them out.
//
// [Load] and [Decode] read a .gltf or .glb file into a [Model]: plain Go data,
// with accessors, strides and encodings resolved, that a program may also build
// or edit itself. [Bake] turns a Model into a prefab and blobs. [WriteGLB] stores
// one. Morph targets, a material's other maps and a node's [Extras] come along, and
// meshopt compression, GPU instancing and WebP are decoded.
//
// The structs of a Model gain fields as more of glTF is read, so name the fields in their literals.
//
// Files need not be trusted. The reader stays in the model's folder, never uses
// the network, and allocates in proportion to what it is given. What it cannot
// use is an error that names the place; what it leaves out is in [Model.Warnings].
package gltf
