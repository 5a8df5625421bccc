// Package anim samples animation clips and plays them on entities.
//
// [NewClip] turns channels of keys, as glTF has them, into a blob laid out for sampling.
// [Sample] evaluates one into a pose and knows nothing of entities.
//
// To animate entities, give one of them a [Player] and a buffer of [Target], and call
// [AddSystems]. The player's clip then drives the [transform.Local] of each target, and
// its morph weights.
//
// For more than a clip at a time, add a buffer of [Track]: any number of weighted clips, in
// layers, with a [Mask], additive or in step. [WithCues] makes a clip send an [Event] at given
// moments, and [RootMotion] turns a clip's travel into that of its entity.
package anim
