// Package ecs is Weft's entity component system.
//
// A component is any named, non-pointer Go type. A query is a struct that
// embeds [Query], and a job is a struct with an Update or UpdateParallel
// method; the types of their fields say what they match and touch. From that
// the world keeps three promises:
//
//   - A frame gives the result of running its jobs one by one, in the order
//     added, with any number of workers.
//   - Unchanged data costs nothing, and no change is missed.
//   - The natural way to write something is the fast way.
//
// A component with a method RequiredComponents() []any names others that come with it. An
// entity that gains it gets, in the same move, a copy of each that it would otherwise lack.
//
// # To find your way
//
//   - Make a world: [NewWorld]. Run a frame: [World.Update].
//   - Create entities: [World.Spawn], [World.SpawnN], [Archetype], [World.Instantiate], [Off].
//   - Change them, now or through [Commands]: [Add], [Set], [Modify], [Remove],
//     [SetEnabled], [Apply], [World.Destroy]. By list: [AddMany] and its like.
//     By query: [AddAll] and its like.
//   - Read one: [Get], [Has], [Lookup], [LookupBuffer].
//   - Loop over many: [Query.Rows] with [Rows] and [Optional], [Each], [Each2].
//   - Choose a kind of component: [Enableable], [Shared], [Element], [PerChunk],
//     [Cleanup], [Tracked]. Keep a value outside entities: [Resource].
//   - Skip what has not changed: [Changed], [OrderChanged], [ChangedEntity], [Version].
//   - Run code each frame: [World.AddSystem], [Group]. See what waits for what: [World.Graph].
//   - Connect things: [Relation], [World.AddObserver], [OnRelate], [Send] and [Receive].
//   - Find entities by what they link to, by a value or by place: [Join], [Index], [Neighbours].
//   - Draw random numbers that replay: [Rand], [Random].
//   - Keep your own data for entities or chunks: [EntityMap], [Chunk.ID].
//   - Do without static types: [Component], [World.Define], [Terms].
//   - Go back in time: [World.Snapshot], [World.Hash].
//
// # Mistakes
//
// Misuse panics, in every build, with an error that names the operation, the
// entity, the type, the system and the remedy. Bad data from outside returns an
// error, and so does a command that fails at playback: a [CommandError]. The world stays whole.
//
// A world belongs to one goroutine at a time, and spreads its jobs over others itself.
package ecs
