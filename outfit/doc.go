// Package outfit changes what characters wear while the world runs, and removes the
// triangles that their clothes hide.
//
//   - Make a character's prefab ready to be dressed: [Prepare].
//   - Turn prefabs into an outfit: [Bake], with parts that are attached by [Parent],
//     [Skin] or [Joint]. Package gltf bakes one from a file.
//   - Say what hides what: [Cover], [Over], [Rule].
//   - Put one on, swap it or take it off: [AddSystems], and send a [Request].
//   - See what a character wears: [Worn]. Draw what is left of a mesh: [Visible].
//
// Matching an outfit to a skeleton is done when it is baked. What remains for run time is
// to copy its prefabs and follow a short list of commands, each of which ties one of the
// copies to a bone.
package outfit
