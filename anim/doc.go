// Package anim samples animation clips and plays them on entities.
//
// [NewClip] turns channels of keys, as glTF has them, into a blob laid out for sampling.
// [Sample] evaluates one into a pose and knows nothing of entities.
package anim
