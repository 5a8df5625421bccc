// Package jobs runs work on a pool of workers that join in within microseconds.
// It knows nothing of the ECS.
//
// There are three ways to hand work to a [Pool]:
//
//   - [Pool.For] splits a loop between the workers and allocates nothing.
//   - [Pool.Schedule] starts a [Job] and returns a [Handle]. The job declares
//     the containers that it reads and writes ([Array], [Value], [Queue]), and
//     its dependencies follow from that. Any other access to them panics.
//   - [Pool.RunGraph] runs a fixed [Graph] of steps, frame after frame, and
//     allocates nothing.
//
// All three nest, and many goroutines may use one pool at once. A goroutine
// that waits helps with what it awaits and with nothing else, so it can neither
// starve the pool nor get stuck in someone else's long job. Jobs that wait for
// each other panic. A panic in a job is raised again in the waiter as a
// [*Panic], and the pool stays usable.
package jobs
