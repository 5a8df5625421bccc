package outfit

import (
	"fmt"
	"maps"
	"slices"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

// Prepare makes a character ready to be dressed, and with it the copies that are made
// afterwards. Call it on the prefab; a second call does nothing.
//
// Each member of the linked group that has an [ecs.Name] and a transform can serve as a
// bone, and the pose that they now have is the rest pose, as are the morph weights. Of two
// with one name, a joint of a skin wins, and then the first. The meshes are on [BodyLayer].
func Prepare(w *ecs.World, character ecs.Entity) error {
	if ecs.Has[body](w, character) {
		return nil
	}
	if !ecs.Has[transform.Local](w, character) {
		return fmt.Errorf("outfit: Prepare on entity %s: it is dead or has no transform.Local; pass the root of a character", label(w, character))
	}
	p := readPrefab(w, character)
	x := exports{list: slices.Clone(ecs.Elements[ecs.Export](w, character))}
	place := func(e ecs.Entity) anchor { return anchor{Offset: p.rest(e, character)} }

	var b blob.Builder
	var bones []bone
	named := namedBones(p)
	for _, name := range slices.Sorted(maps.Keys(named)) {
		bones = append(bones, bone{blob.NewString(&b, name), x.of(named[name]), place(named[name]).Offset})
	}
	var surfaces []surface
	for _, e := range p.meshes() {
		surfaces = append(surfaces, surface{x.of(e), Cover{On: BodyLayer}, blob.NewArray(&b, p.anchors(e, place))})
	}
	r, err := blob.Build(&b, rig{blob.NewArray(&b, bones), blob.NewArray(&b, surfaces), uint32(len(x.list))})
	if err != nil {
		return fmt.Errorf("outfit: Prepare on entity %s: %w", label(w, character), err)
	}

	// All that dressing will write is added now, so that it never moves the body's entities.
	ecs.AddMany(w, p.meshes(), Visible{})
	noteWeights(w, p.meshes())
	ecs.Add(w, character, body{r})
	ecs.SetBuffer(w, character, x.list...)
	ecs.SetBuffer(w, character, slices.Clone(ecs.Elements[ecs.Linked](w, character))...)
	ecs.SetBuffer[Worn](w, character)
	return nil
}

func namedBones(p *prefab) map[string]ecs.Entity {
	isJoint := map[ecs.Entity]bool{}
	for _, e := range p.members {
		for _, j := range ecs.Elements[skin.Joint](p.w, e) {
			isJoint[j.Bone] = true
		}
	}
	named := map[string]ecs.Entity{}
	for _, e := range p.members {
		name, _ := ecs.Get[ecs.Name](p.w, e)
		if rival, ok := named[string(name)]; ecs.Has[transform.Local](p.w, e) && (!ok || isJoint[e] && !isJoint[rival]) {
			named[string(name)] = e
		}
	}
	named[""] = p.root()
	return named
}
