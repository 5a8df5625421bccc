package main

import (
	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/transform"
)

// act plays the hero, in place of a player.
type act struct {
	ecs.Query
	Hero       ecs.Write[Hero]
	Controller ecs.Write[physics.Controller]
	Local      ecs.Write[transform.Local]

	Limbs struct {
		ecs.Query
		Part    ecs.Read[physics.Part]
		Dynamic ecs.Write[physics.Dynamic]
		Local   ecs.Read[transform.Local]
	}
	Vases   ecs.Lookup[Vase]
	Physics ecs.ReadRes[physics.World]
	Time    ecs.Time
	Cmd     ecs.Commands
}

func (j *act) Update() error {
	for c := range j.Chunks() {
		for row, e := range c.Entities() {
			if err := j.play(e, j.Hero.At(c, row), j.Controller.At(c, row), j.Local.At(c, row)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (j *act) play(e ecs.Entity, hero *Hero, controller *physics.Controller, at *transform.Local) error {
	controller.Walk = geom.Vec3{}
	spent := float32(j.Time.Elapsed() - hero.Since)
	switch trunk := j.trunkOf(hero); {
	case hero.State == walking:
		j.walk(hero, controller, at)
		return j.shoot(e, hero, at.Translation)
	case hero.State == falling && trunk != 0:
		j.Limbs.Dynamic.Ref(trunk).Impulse = hero.Blow.Scale(0.5)
		hero.become(down, j.Time)
	case hero.State == down && spent > lying:
		hero.become(gettingUp, j.Time)
		// The hero teleports, and its root bone does so the other way, to stay where it lies.
		ecs.Set(j.Cmd, e, transform.Interpolated{})
		ecs.Set(j.Cmd, hero.Trunk, transform.Interpolated{})
		return j.standOver(trunk, at)
	case hero.State == gettingUp && spent > rising:
		hero.tell(j.Time, "is back on two feet")
		hero.become(walking, j.Time)
		ecs.Remove[physics.Ragdoll](j.Cmd, e)
		ecs.Remove[physics.RagdollBlend](j.Cmd, e)
	case hero.State == gettingUp:
		ecs.Add(j.Cmd, e, physics.RagdollBlend{Amount: spent / rising})
	}
	return nil
}

func (j *act) walk(hero *Hero, controller *physics.Controller, at *transform.Local) {
	way := route[hero.Goal].Sub(at.Translation)
	way.Y = 0
	if way.Len() < 0.2 && hero.Goal < len(route)-1 {
		hero.Goal++
	}
	controller.Walk = way.Normalize().Scale(pace)
	at.Rotation = at.Rotation.Nlerp(geom.AxisAngle(geom.Vec3{Y: 1}, geom.Atan2(way.X, way.Z)), 0.2)
	hero.Walked += float32(pace * j.Time.Delta())
}

// shoot lets a bolt fly as soon as one has a clear way to the vase.
func (j *act) shoot(e ecs.Entity, hero *Hero, from geom.Vec3) error {
	if hero.Bolts == 0 {
		return nil
	}
	bolt := collide.Probe{Shape: collide.Sphere(0.03), Position: from.Add(geom.Vec3{Y: 0.5}), Ignore: heroLayer}
	aim := vasePlace.Sub(bolt.Position)
	hit, _, err := j.Physics.Get().Sweep(bolt, aim)
	if j.Vases.Has(hit.Entity) {
		hero.tell(j.Time, "shoots through the doorway")
		hero.Bolts--
		j.Cmd.Spawn(Bolt{e}, transform.Local{TRS: geom.At(bolt.Position)}, physics.Collider{Shape: bolt.Shape, Ignore: heroLayer},
			physics.Dynamic{Mass: 0.1, Velocity: aim.Normalize().Scale(boltSpeed)})
	}
	return err
}

// standOver moves the hero to the floor under a limb. The ragdoll stays where it lies.
func (j *act) standOver(limb ecs.Entity, at *transform.Local) error {
	from, _ := j.Limbs.Local.Get(limb)
	ray := collide.Ray{Origin: from.Translation, Direction: geom.Vec3{Y: -1}, Length: 10, Ignore: limbLayer | heroLayer}
	floor, ok, err := j.Physics.Get().Closest(ray)
	if ok {
		at.Translation = floor.Point.Add(geom.Vec3{Y: halfHeight})
	}
	return err
}

// trunkOf returns the body of a hero's trunk, or zero if there is no ragdoll.
func (j *act) trunkOf(hero *Hero) ecs.Entity {
	for c := range j.Limbs.Chunks() {
		for row, part := range j.Limbs.Part.Read(c) {
			if part.Bone == hero.Trunk {
				return c.Entities()[row]
			}
		}
	}
	return 0
}
