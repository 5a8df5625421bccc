package demo

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/gltf"
)

// FindClip returns the animation of a character that has the given index or name.
// A name in another case will do, if there is no exact match.
func FindClip(w *ecs.World, prefab ecs.Entity, key string) (blob.Ref[anim.Clip], error) {
	clips := ecs.Elements[gltf.Clip](w, prefab)
	names := make([]string, len(clips))
	for i, c := range clips {
		names[i] = clipName(c.Clip)
	}
	i, err := strconv.Atoi(key)
	if err != nil || i < 0 || i >= len(clips) {
		i = slices.Index(names, key)
	}
	if i < 0 {
		i = slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, key) })
	}
	if i >= 0 {
		return clips[i].Clip, nil
	}
	for i, name := range names {
		names[i] = fmt.Sprintf("%d %q", i, name)
	}
	if len(names) == 0 {
		names = []string{"none"}
	}
	return blob.Ref[anim.Clip]{}, fmt.Errorf("there is no animation %q; the model has %s", key, strings.Join(names, ", "))
}

// defaultClip returns a character's walk, else its first animation that lasts, else nothing.
func defaultClip(w *ecs.World, prefab ecs.Entity) (best blob.Ref[anim.Clip]) {
	for _, c := range ecs.Elements[gltf.Clip](w, prefab) {
		if isWalk(c.Clip) {
			return c.Clip
		}
		if best.IsZero() && c.Clip.Get().Duration > 0 {
			best = c.Clip
		}
	}
	return best
}

func isWalk(clip blob.Ref[anim.Clip]) bool {
	return !clip.IsZero() && strings.Contains(strings.ToLower(clipName(clip)), "walk")
}

func clipName(clip blob.Ref[anim.Clip]) string { return blob.Text(clip, clip.Get().Name) }
