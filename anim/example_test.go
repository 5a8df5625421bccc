package anim_test

import (
	"fmt"
	"time"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

func ExamplePlayer() {
	rise, err := anim.NewClip(anim.ClipData{Name: "rise", Channels: []anim.Channel{
		{Target: 0, Path: anim.Translation, Times: []float32{0, 2}, Values: []float32{0, 0, 0, 0, 8, 0}},
	}})
	if err != nil {
		panic(err)
	}
	w := ecs.NewWorld()
	defer w.Close()
	anim.AddSystems(w.Root())

	rest := transform.At(0, 0, 0)
	lift := w.Spawn(rest)
	w.Spawn(anim.Play(rise), []anim.Target{{Entity: lift, Rest: rest.TRS}})
	if err := w.Update(time.Second / 2); err != nil {
		panic(err)
	}
	local, _ := ecs.Get[transform.Local](w, lift)
	fmt.Println(local.Translation)
	// Output: {0 2 0}
}

func ExampleSample() {
	grow, err := anim.NewClip(anim.ClipData{Channels: []anim.Channel{
		{Path: anim.Scale, Interpolation: anim.Step, Times: []float32{0, 1}, Values: []float32{1, 1, 1, 3, 3, 3}},
	}})
	if err != nil {
		panic(err)
	}
	pose := []geom.TRS{geom.IdentityTRS()}
	var cursor anim.Cursor
	for _, t := range []float32{0.9, 1.1} {
		anim.Sample(pose, grow, t, &cursor)
		fmt.Println(pose[0].Scale)
	}
	// Output:
	// {1 1 1}
	// {3 3 3}
}

func ExampleRestWeight() {
	smile, err := anim.NewClip(anim.ClipData{Channels: []anim.Channel{
		{Path: anim.Weights, Times: []float32{0, 1}, Values: []float32{0, 1}},
	}})
	if err != nil {
		panic(err)
	}
	w := ecs.NewWorld()
	defer w.Close()
	anim.AddSystems(w.Root())

	face := w.Spawn([]skin.MorphWeight{{Weight: 0.25}}, []anim.RestWeight{{Weight: 0.25}})
	hero := w.Spawn([]anim.Target{{Entity: face}})
	for _, player := range []anim.Player{anim.Play(smile), {}} {
		ecs.Add(w, hero, player)
		if err := w.Update(time.Second / 2); err != nil {
			panic(err)
		}
		fmt.Println(ecs.Elements[skin.MorphWeight](w, face)[0].Weight)
	}
	// Output:
	// 0.5
	// 0.25
}
