package anim_test

import (
	"fmt"
	"time"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

func ExampleRestWeight() {
	smile, err := anim.NewClip(anim.ClipData{Channels: []anim.Channel{{Path: anim.Weights, Times: []float32{0}, Values: []float32{1}}}})
	if err != nil {
		panic(err)
	}
	w := ecs.NewWorld()
	defer w.Close()
	anim.AddSystems(w.Root())
	rest := transform.At(0, 0, 0)
	face := w.Spawn(rest, []skin.MorphWeight{{}}, []anim.RestWeight{{Weight: 0.5}})

	track := anim.Track{Playback: anim.Play(smile).Playback, Weight: 1}
	track.FadeTo(0, 1)
	hero := w.Spawn([]anim.Target{{Entity: face, Rest: rest.TRS}}, []anim.Track{track})
	for ecs.Elements[anim.Track](w, hero)[0].Fading() {
		if err := w.Update(time.Second / 2); err != nil {
			panic(err)
		}
		fmt.Println(ecs.Elements[skin.MorphWeight](w, face)[0].Weight)
	}
	// Output:
	// 0.75
	// 0.5
}
