// Package scene saves entities to files and loads them again, into any world,
// any number of times, and across versions of a program. It also saves whole runs, as checkpoints.
//
//   - To name your types: [Types]. To declare how they have changed: [Type].
//   - To save: [Save], or [Capture] for a scene in memory; [Only] and [Matching] pick entities.
//   - To load: [Load], or [Open] once and then [Scene.Load] as often as needed.
//   - To load in the background: [Scene.Stage], and then [Staged.Join].
//   - To load a scene in parts: [Section], [Sections] and [Instance.Load].
//   - To unload, or reload in place: [Instance].
//   - To look at a file without its Go types: [Scene.Info] and [Scene.JSON].
//   - To stop a run and resume it bit for bit: [SaveCheckpoint] and [LoadCheckpoint], or [CaptureCheckpoint].
//   - To find where two worlds differ: [Diff] and [Hashes].
//   - To keep copies of a world up to date over a network: package scene/replica.
//
// Every field of a component is saved, exported or not. Three tags change that:
//
//   - `scene:"-"`: the field is not in scenes or deltas, and loads as zero.
//   - `checkpoint:"-"`: likewise for checkpoints.
//   - `scene:"was=OldName"`: the field had another name in older files.
//
// Files need not be trusted. Whatever is wrong with one is an error that leaves
// the world untouched.
package scene
