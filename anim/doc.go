// Package anim samples animation clips and plays them on entities.
//
// [NewClip] turns channels of keys, as glTF has them, into a blob laid out for sampling.
// [Sample] evaluates one into a pose and knows nothing of entities.
//
// To animate entities, give one of them a [Player] and a buffer of [Target], and call
// [AddSystems]. The player's clip then drives the [transform.Local] of each target.
package anim
