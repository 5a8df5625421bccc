package demo

import (
	"slices"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/internal/demo/figure"
)

// A Routine takes a character through standing, walking and running, and has it swing its
// weapon now and then. A whole ring keeps one clock, so that no one runs into another.
type Routine struct {
	Clock     float32 // seconds into it
	NextSwing float32 // seconds until it may swing again
}

// The tracks of a character with a Routine.
const (
	idleTrack = iota
	walkTrack
	runTrack
	swingTrack
)

// efforts has, for each second of the routine, 0 for standing, 1 for walking and 2 for running.
var efforts = [...]float32{1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 0, 0, 0, 0}

const (
	routineSeconds = float32(len(efforts))
	swingEvery     = 2.5  // seconds
	swingFade      = 0.25 // seconds
)

func (r *Routine) effort() float32 {
	second := int(r.Clock)
	from, to := efforts[second], efforts[(second+1)%len(efforts)]
	return from + float32((to-from)*(r.Clock-float32(second)))
}

// follow sets the weights of each character's tracks, and the pace that goes with them.
type follow struct {
	ecs.Query
	Routine ecs.Write[Routine]
	Tracks  ecs.WriteBuffer[anim.Track]
	Walker  ecs.Write[Walker]
	Style   ecs.Read[Style]
	Time    ecs.Time
}

func (j *follow) UpdateParallel(c ecs.Chunk) {
	routines, walkers, styles, dt := j.Routine.Write(c), j.Walker.Write(c), j.Style.Read(c), float32(j.Time.Delta())
	for i := range routines {
		r, tracks := &routines[i], j.Tracks.At(c, i).Slice()
		if len(tracks) <= swingTrack { // the inspector can do anything to a character
			continue
		}
		r.Clock += dt
		r.NextSwing = max(r.NextSwing-dt, 0)
		if !(r.Clock >= 0 && r.Clock < routineSeconds) {
			r.Clock = 0
		}
		effort := r.effort()
		walkers[i].Pace = blendGaits(tracks, effort)

		switch swing := &tracks[swingTrack]; {
		case r.NextSwing == 0:
			r.NextSwing = swingEvery
			if effort == 1 && styles[i].isArmed() {
				swing.Time = 0
				swing.FadeTo(1, swingFade)
			}
		case swing.Weight == 1 && swing.Time > seconds(swing.Clip)-swingFade:
			swing.FadeTo(0, swingFade)
		}
	}
}

// blendGaits weighs the tracks for an effort, and returns the speed of the feet as a multiple of a walk's.
func blendGaits(tracks []anim.Track, effort float32) float32 {
	walk, run := &tracks[walkTrack], &tracks[runTrack]
	tracks[idleTrack].Weight, walk.Weight, run.Weight = max(0, 1-effort), 1-geom.Abs(effort-1), max(0, effort-1)
	if run.Weight == 0 {
		return walk.Weight
	}
	// In step, the two cover the mean of their strides in the mean of their durations.
	walking, running := float32(walk.Weight*float32(seconds(walk.Clip))), float32(run.Weight*float32(seconds(run.Clip)))
	return (walking + float32(running*(figure.RunSpeed/figure.Speed))) / (walking + running)
}

func seconds(clip blob.Ref[anim.Clip]) float64 {
	if clip.IsZero() {
		return 0
	}
	return float64(clip.Get().Duration)
}

// addRoutines makes the figure's tracks, and adds the system that plays them.
func (c *Crowd) addRoutines() error {
	w := c.World
	targets, bones := map[ecs.Name]int{}, ecs.Elements[anim.Target](w, c.Prefab)
	for i, t := range bones {
		name, _ := ecs.Get[ecs.Name](w, t.Entity)
		targets[name] = i
	}
	targetOf := func(b figure.Bone) int { return targets[ecs.Name(b.String())] }

	c.tracks = make([]anim.Track, swingTrack+1)
	c.tracks[walkTrack].Playback = anim.Play(defaultClip(w, c.Prefab)).Playback
	for track, data := range [...]anim.ClipData{idleTrack: figure.Idle(), runTrack: figure.Run(), swingTrack: figure.Swing()} {
		if track == walkTrack {
			continue
		}
		for i := range data.Channels {
			data.Channels[i].Target = targetOf(figure.Bone(data.Channels[i].Target))
		}
		clip, err := anim.NewClip(data)
		if err != nil {
			return err
		}
		c.tracks[track].Playback = anim.Play(clip).Playback
	}
	c.tracks[walkTrack].Sync, c.tracks[runTrack].Sync = 1, 1

	// The chest keeps some of the gait's sway.
	weights := anim.Subtree(w, c.Prefab, bones[targetOf(figure.Chest)].Entity)
	weights[targetOf(figure.Chest)] = 0.7
	upperBody, err := anim.NewMask(weights)
	swing := &c.tracks[swingTrack]
	swing.Loop = false
	swing.Layer = 1
	swing.Mask = upperBody
	w.AddSystem("routine", &follow{})
	return err
}

// startRoutines gives each character its own phase, and each ring its own part of the routine.
func (c *Crowd) startRoutines(places []place) {
	routines, tracks := make([]Routine, len(places)), slices.Clone(c.tracks)
	for i, p := range places {
		const secondsApart = 8
		routines[i] = Routine{Clock: float32(p.ring * secondsApart % len(efforts)), NextSwing: float32(phase(5*i) * swingEvery)}
		for t := range tracks {
			tracks[t].Time, tracks[t].Speed = phase(i)*seconds(tracks[t].Clip), p.tempo
		}
		ecs.SetBuffer(c.World, c.Characters[i], tracks...)
	}
	ecs.AddEach(c.World, c.Characters, routines)
}
