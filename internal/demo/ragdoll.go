package demo

import (
	"errors"
	"fmt"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/demo/figure"
	"github.com/weft/weft/internal/demo/wardrobe"
	"github.com/weft/weft/outfit"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/transform"
)

// Ragdolls says which characters of a crowd are ragdolls, and of what kind. The
// zero value is none. It is the value of a flag.
type Ragdolls string

// Every ragdoll starts out walking.
const (
	Driven Ragdolls = "driven" // they all go on
	Limp   Ragdolls = "limp"   // they all faint
	Mixed  Ragdolls = "mixed"  // every other ring faints
)

// Set parses the flag.
func (r *Ragdolls) Set(s string) error {
	*r = Ragdolls(s)
	if *r != Driven && *r != Limp && *r != Mixed {
		return errors.New("it must be driven, limp or mixed")
	}
	return nil
}

// String returns the flag's value.
func (r *Ragdolls) String() string { return string(*r) }

// Type names the flag's value in the usage text.
func (r *Ragdolls) Type() string { return "KIND" }

// Faint makes a ragdoll go limp at a time, in seconds.
type Faint struct{ At float64 }

type faint struct {
	ecs.Query
	Faint   ecs.Read[Faint]
	Ragdoll ecs.Write[physics.Ragdoll]
	Player  ecs.Write[anim.Player]
	Time    ecs.Time
}

func (j *faint) UpdateParallel(c ecs.Chunk) {
	dolls := j.Ragdoll.Read(c)
	for i, f := range j.Faint.Read(c) {
		if dolls[i].Drive > 0 && j.Time.Elapsed() >= f.At {
			j.Ragdoll.At(c, i).Drive = 0
			j.Player.At(c, i).Speed = 0 // or the toes, which have no limbs, would walk on
		}
	}
}

// HoldFaints keeps those who are to faint on their feet. It returns the function that starts their time again, or nil if there are none.
func (c *Crowd) HoldFaints() (release func()) {
	q := ecs.NewQuery[struct {
		ecs.Query
		Faint ecs.Write[Faint]
		Time  ecs.Time
	}](c.World)
	if q.IsEmpty() {
		return nil
	}
	held := q.Time.Elapsed()
	c.faint.SetEnabled(false)
	return func() {
		for f := range ecs.Each(q.Faint) {
			f.At += q.Time.Elapsed() - held
		}
		c.faint.SetEnabled(true)
	}
}

// drape lets go of the capes of those who have fainted, also one that they put on later.
type drape struct {
	ecs.Query
	Ragdoll ecs.Read[physics.Ragdoll]
	Worn    ecs.ReadBuffer[outfit.Worn]
	_       ecs.With[Faint]
	_       ecs.Changed[physics.Ragdoll]
	_       ecs.Changed[outfit.Worn]

	Groups struct {
		ecs.Query
		Members ecs.ReadBuffer[ecs.Linked]
	}
	Panels struct {
		ecs.Query
		_ ecs.With[wardrobe.Panel]
		_ ecs.Without[physics.Collider]
	}
	Joints ecs.Lookup[physics.Joint]
	Cmd    ecs.Commands
}

func (j *drape) Update() {
	for c := range j.Chunks() {
		for i, doll := range j.Ragdoll.Read(c) {
			if doll.Drive > 0 {
				continue
			}
			for _, worn := range j.Worn.Read(c).At(i) {
				j.drape(worn.Instance)
			}
		}
	}
}

// drape looks through a linked group, and the groups of its members.
func (j *drape) drape(owner ecs.Entity) {
	members, _ := j.Groups.Members.Get(owner)
	for _, member := range members {
		if joint, ok := j.Joints.Get(member.Entity); ok && j.Panels.Contains(joint.B) {
			collider, body, loose := wardrobe.Drape(joint)
			ecs.Add(j.Cmd, joint.B, collider)
			ecs.Set(j.Cmd, joint.B, body)
			ecs.Set(j.Cmd, member.Entity, loose)
		}
		j.drape(member.Entity)
	}
}

// addPhysics adds the systems that come between animation and transforms.
func (c *Crowd) addPhysics(ragdolls bool) {
	if ragdolls {
		c.faint = c.World.AddSystem("faint", &faint{}, &drape{})
	}
	fixed := c.World.AddGroup("physics", ecs.FixedStep(FrameTime, 4))
	physics.AddSystems(fixed)
	if ragdolls {
		physics.AddRagdollSystems(c.World.Root())
	} else {
		ecs.Resource[physics.World](c.World).Substeps = 3 // enough for capes and short chains
	}
}

// fitLimbs gives the prefab limbs.
func (c *Crowd) fitLimbs() error {
	// Physics is in metres. A model that clearly is not would fall in slow motion, or in a blink.
	if size := c.body.Size(); size.Len() < 0.3 || size.Len() > 8 {
		local, _ := ecs.Get[transform.Local](c.World, c.Prefab)
		local.Scale = local.Scale.Scale(figure.Height / size.Len())
		ecs.Set(c.World, c.Prefab, local)
		if err := c.measureBody(); err != nil {
			return err
		}
	}
	limbs, err := physics.FitLimbs(c.World, c.Prefab)
	if err != nil {
		return fmt.Errorf("the model cannot be a ragdoll: %w", err)
	}
	ecs.SetBuffer(c.World, c.Prefab, limbs...)
	return nil
}

func (c *Crowd) addFloor() {
	c.World.Spawn(ecs.Name("floor"), transform.At(0, c.body.Min.Y, 0), physics.Collider{Shape: collide.Plane(), Layers: wardrobe.FloorLayer})
}

func (c *Crowd) makeRagdolls(kind Ragdolls) {
	ecs.AddMany(c.World, c.Characters, physics.Ragdoll{Drive: 1})
	for i, e := range c.Characters {
		// Neighbouring rings walk opposite ways. A crowd of up to six has only one.
		walker, _ := ecs.Get[Walker](c.World, e)
		if kind == Limp || kind == Mixed && (walker.Rate > 0 || len(c.Characters) <= 6 && i%2 == 1) {
			ecs.Add(c.World, e, Faint{At: 0.5 + float64(phase(i)/4)})
		}
	}
}
