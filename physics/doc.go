// Package physics simulates rigid bodies, joints and ragdolls.
//
//   - Run it: [AddSystems], in a group with a fixed step. Tune it: [Settings].
//   - Make a body: give an entity a [transform.Local] and a [Collider]. It is
//     static unless it is also [Dynamic] or [Kinematic]. See also [Material].
//     Colliders on its children are its parts. Hold it on some axes: [Lock].
//   - Hear what touches: [Monitor] and [ContactEvent], [Trigger] and [TriggerEvent].
//   - Tie bodies together, to the world or to a bone: [Joint].
//   - Cast a ray or a shape and get an entity: [World.Closest], [World.Sweep].
//     Find what a shape overlaps: [World.AppendTouching]. Go from a collider to its body: [World.BodyOf].
//   - Walk a character through a level: [Controller].
//   - Make a character a ragdoll: [FitLimbs], [Ragdoll], [AddRagdollSystems].
//     Give it a weight: [RagdollMass]. Let it get up: [RagdollBlend].
//
// Each step reads the components that have changed, simulates, and writes the
// bodies that moved, so a sleeping body triggers no change filter. The result is
// the same for any number of workers, on any platform, and after a snapshot is
// restored.
//
// Units are metres, kilograms, seconds and radians. A body or joint with invalid
// values is left out, and [ecs.World.Update] returns an error that names it.
package physics
