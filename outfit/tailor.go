package outfit

import (
	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

// maxDepth ends a walk up parents that form a cycle.
const maxDepth = 1024

// A tailor runs the commands that tie a new instance to its character. Baking has given the
// prefabs every component that they write, so none is a structural change.
type tailor struct {
	bones   []*bone
	targets []ecs.Entity
	joints  []skin.Joint
}

func (t *tailor) run(w *ecs.World, c *change, it *item) {
	t.bones, _ = appendBones(t.bones[:0], it.plan, c.rig) // the request has been checked
	for _, cmd := range blob.Slice(it.plan, it.plan.Get().Commands) {
		ofBody, ofOutfit := ecs.Elements[ecs.Export](w, c.character), ecs.Elements[ecs.Export](w, it.Instance)
		t.targets = t.targets[:0]
		for _, to := range blob.Slice(it.plan, cmd.To) {
			if to < 0 {
				t.targets = append(t.targets, exported(ofOutfit, uint32(^to)))
			} else {
				t.targets = append(t.targets, exported(ofBody, t.bones[to].Export))
			}
		}
		if subject := exported(ofOutfit, cmd.Subject); w.Alive(subject) {
			t.apply(w, &cmd, subject)
		}
	}
}

func (t *tailor) apply(w *ecs.World, cmd *command, subject ecs.Entity) {
	switch cmd.Op {
	case opParent:
		ecs.Add(w, subject, transform.Parent{Entity: t.targets[0]})
	case opSkin:
		t.joints = t.joints[:0]
		for _, e := range t.targets {
			t.joints = append(t.joints, skin.Joint{Bone: e})
		}
		ecs.SetBuffer(w, subject, t.joints...)
	case opJoint:
		joint, _ := ecs.Get[physics.Joint](w, subject)
		joint.A = t.targets[0]
		ecs.Add(w, subject, joint)
	case opPlace:
		local, _ := ecs.Get[transform.Local](w, subject)
		at := worldOf(w, t.targets[0]).Mul(cmd.Offset).Decompose()
		local.Translation, local.Rotation = at.Translation, at.Rotation
		ecs.Add(w, subject, local)
	}
}

// worldOf composes the Locals of e and its ancestors, since a new character has no transform.World yet.
func worldOf(w *ecs.World, e ecs.Entity) geom.Mat4 {
	m := geom.Identity()
	for range maxDepth {
		local, ok := ecs.Get[transform.Local](w, e)
		if !ok {
			break
		}
		parent, _ := ecs.Get[transform.Parent](w, e)
		m, e = local.Mat4().Mul(m), parent.Entity
	}
	return m
}
