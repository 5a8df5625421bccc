package anim_test

import (
	"github.com/weft/weft/anim"
	"github.com/weft/weft/blob"
)

func track(clip blob.Ref[anim.Clip], weight float32) anim.Track {
	return anim.Track{Playback: anim.Play(clip).Playback, Weight: weight}
}
