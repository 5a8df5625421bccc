package anim_test

import (
	"fmt"
	"time"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/transform"
)

// The hero's tracks.
const (
	Idle = iota
	Walk
	Run
	Swing
)

// Input is what the hero is told to do. Its effort is 0 to stand, 1 to walk and 2 to run.
type Input struct {
	Effort float32
	Attack bool
}

type Steer struct {
	ecs.Query
	Input  ecs.Read[Input]
	Tracks ecs.WriteBuffer[anim.Track]
}

func (j *Steer) UpdateParallel(c ecs.Chunk) {
	for i, in := range j.Input.Read(c) {
		tracks := j.Tracks.At(c, i).Slice()
		tracks[Idle].Weight = max(0, 1-in.Effort)
		tracks[Walk].Weight = 1 - geom.Abs(in.Effort-1)
		tracks[Run].Weight = max(0, in.Effort-1)
		switch swing := &tracks[Swing]; {
		case in.Attack:
			swing.Time = 0
			swing.FadeTo(1, 0.1)
		case swing.Finished() && swing.Weight == 1:
			swing.FadeTo(0, 0.2)
		}
	}
}

// stride returns a clip of a second that takes the hips and the spine so far along z.
func stride(z float32) blob.Ref[anim.Clip] {
	times, values := []float32{0, 1}, []float32{0, 0, 0, 0, 0, z}
	clip, err := anim.NewClip(anim.ClipData{Channels: []anim.Channel{{Target: 0, Times: times, Values: values}, {Target: 1, Times: times, Values: values}}})
	if err != nil {
		panic(err)
	}
	return clip
}

func newHero(w *ecs.World) (hero, hips, spine ecs.Entity) {
	rest := transform.At(0, 0, 0)
	hero = w.Spawn(rest)
	hips = w.Spawn(rest, transform.Parent{Entity: hero})
	spine = w.Spawn(rest, transform.Parent{Entity: hips})
	ecs.SetBuffer(w, hero, anim.Target{Entity: hips, Rest: rest.TRS}, anim.Target{Entity: spine, Rest: rest.TRS})
	return hero, hips, spine
}

func ExampleTrack() {
	w := ecs.NewWorld()
	defer w.Close()
	w.AddSystem("steer", &Steer{})
	anim.AddSystems(w.Root())
	hero, hips, spine := newHero(w)
	idle, walk, run, swing := stride(0), stride(2), stride(6), stride(-10)

	upperBody, err := anim.NewMask(anim.Subtree(w, hero, spine))
	if err != nil {
		panic(err)
	}
	ecs.SetBuffer(w, hero,
		anim.Track{Playback: anim.Play(idle).Playback, Weight: 1},
		anim.Track{Playback: anim.Play(walk).Playback, Sync: 1},
		anim.Track{Playback: anim.Play(run).Playback, Sync: 1},
		anim.Track{Playback: anim.Playback{Clip: swing, Speed: 1}, Layer: 1, Mask: upperBody},
	)

	ecs.Add(w, hero, Input{Effort: 1.5, Attack: true})
	if err := w.Update(time.Second / 2); err != nil {
		panic(err)
	}
	for _, bone := range []ecs.Entity{hips, spine} {
		local, _ := ecs.Get[transform.Local](w, bone)
		fmt.Println(local.Translation.Z)
	}
	// Output:
	// 2
	// -5
}

const (
	LeftFoot = iota
	RightFoot
)

type Footsteps struct{ Events ecs.Receive[anim.Event] }

func (j *Footsteps) Update() {
	for _, e := range j.Events.All() {
		if e.Weight > 0.5 || e.Weight == 0.5 && e.Track == Walk { // of a walk and a run in step, only the stronger
			fmt.Println("foot", e.Cue.ID)
		}
	}
}

func ExampleWithCues() {
	w := ecs.NewWorld()
	defer w.Close()
	anim.AddSystems(w.Root())
	w.AddSystem("footsteps", &Footsteps{})
	hero, _, _ := newHero(w)

	walk := stride(2)
	walk, err := anim.WithCues(walk, anim.Cue{Time: 0, ID: LeftFoot}, anim.Cue{Time: 0.5, ID: RightFoot})
	if err != nil {
		panic(err)
	}
	ecs.Add(w, hero, anim.Play(walk))
	if err := w.Update(1250 * time.Millisecond); err != nil {
		panic(err)
	}
	// Output:
	// foot 0
	// foot 1
	// foot 0
}

type Travel struct {
	ecs.Query
	Motion ecs.Read[anim.RootMotion]
	Local  ecs.Write[transform.Local]
}

func (j *Travel) Update() {
	for motion, local := range ecs.Each2(j.Motion, j.Local) {
		motion.Apply(&local.TRS)
	}
}

func ExampleRootMotion() {
	w := ecs.NewWorld()
	defer w.Close()
	anim.AddSystems(w.Root())
	w.AddSystem("travel", &Travel{})
	hero, hips, _ := newHero(w)

	ecs.Add(w, hero, anim.Play(stride(2)))
	ecs.Add(w, hero, anim.RootMotion{Target: 0, Turning: true})
	if err := w.Update(2500 * time.Millisecond); err != nil {
		panic(err)
	}
	for _, e := range []ecs.Entity{hero, hips} {
		local, _ := ecs.Get[transform.Local](w, e)
		fmt.Println(local.Translation)
	}
	// Output:
	// {0 0 5}
	// {0 0 0}
}

func ExampleTrack_FadeTo() {
	w := ecs.NewWorld()
	defer w.Close()
	anim.AddSystems(w.Root())
	hero, _, _ := newHero(w)

	walk := anim.Track{Playback: anim.Play(stride(2)).Playback}
	walk.FadeTo(1, 0.5)
	ecs.SetBuffer(w, hero, walk)
	for range 2 {
		if err := w.Update(time.Second / 4); err != nil {
			panic(err)
		}
		walk = ecs.Elements[anim.Track](w, hero)[0]
		fmt.Println(walk.Weight, walk.Fading())
	}
	// Output:
	// 0.5 true
	// 1 false
}

func ExampleSubtree() {
	w := ecs.NewWorld()
	defer w.Close()
	hero, hips, spine := newHero(w)
	fmt.Println(anim.Subtree(w, hero, hips), anim.Subtree(w, hero, spine))
	// Output: [1 1] [0 1]
}
