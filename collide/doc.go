// Package collide casts rays and shapes, and finds overlaps, among spheres,
// capsules, boxes, convex hulls, planes and triangle meshes. It knows nothing of the ECS.
//
//   - Describe a shape: [Collider], from [Sphere], [Capsule], [Box], [Hull], [Plane] or [BakeMesh].
//   - Keep a mesh that is posed or rebuilt often: [Mesh].
//   - Fill a world: [World.Reset], [World.Add], [World.Build].
//   - Move things: [World.Move], [Mesh.Refit], [World.Refit].
//   - Cast a ray: [World.Closest], [World.Any], [World.AppendHits], [World.Cast].
//   - Cast many on all workers: [World.ClosestBatch], [World.AnyBatch].
//   - Cast a shape: [Probe], [World.Sweep], [World.SweepEach].
//   - Find what a shape overlaps or is near: [World.AppendTouching].
//   - Query a box: [World.AppendOverlaps], [Collider.AppendTriangles].
//
// Queries allocate nothing, may run on any number of goroutines at once, and
// give the same bits on every platform. No ray slips between triangles of a
// mesh that share an edge or a vertex.
package collide
