package anim

import (
	"slices"

	"github.com/weft/weft/blob"
)

// paths is a set of paths.
type paths uint8

func (s paths) has(p Path) bool { return s&(1<<p) != 0 }

// A coverage is a set of channels: for each target, the paths that some clips animate.
type coverage []paths

// add includes what a clip animates, of the targets that the mask lets through. The mask may be nil.
func (c coverage) add(clip blob.Ref[Clip], mask *blob.Ref[Mask]) {
	include := func(targets []uint32, path Path) {
		for _, i := range targets {
			if int(i) < len(c) && maskAt(mask, int(i)) > 0 {
				c[i] |= 1 << path
			}
		}
	}
	for _, s := range stripsOf(clip) {
		switch {
		case s.hasTransforms():
			for path := range Weights {
				include(s.targets(clip, path), path)
			}
		case s.hasMorphs():
			include([]uint32{uint32(s.morphs(clip).target)}, Weights)
		}
	}
}

// An extent has, for each path, one more than the last target that is covered.
type extent [Weights + 1]int32

func (c coverage) extent() (e extent) {
	for i, paths := range c {
		for path := range Weights + 1 {
			if paths.has(path) {
				e[path] = int32(i + 1)
			}
		}
	}
	return e
}

// moves reports whether a clip animates the translation or the rotation of a target.
func moves(clip blob.Ref[Clip], target int) bool {
	has := func(targets blob.Array[uint32]) bool {
		_, found := slices.BinarySearch(blob.Slice(clip, targets), uint32(target))
		return found
	}
	return slices.ContainsFunc(stripsOf(clip), func(s strip) bool { return s.hasTransforms() && (has(s.translated) || has(s.rotated)) })
}
