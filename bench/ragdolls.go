package main

import (
	"fmt"
	"time"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/gltf"
	"github.com/weft/weft/internal/demo/figure"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/transform"
)

// benchRagdolls times the physics step of driven ragdolls, which never sleep.
func benchRagdolls(b *bench) {
	b.budget = 2 * time.Second
	few, many := newRagdollParade(b, 100), newRagdollParade(b, 1000)
	defer few.world.Close()
	defer many.world.Close()

	ns := b.medians([]timing{few.timing(), many.timing()})
	b.report(timing{name: "100"}, ns[0], "", 0)
	b.report(timing{name: "1000", target: atMost(1)}, ns[1], "10 steps of 100", 10*ns[0])
	few.check()
	many.check()
}

// A ragdollParade is the demo's figure walking in rows, with nothing drawn.
type ragdollParade struct {
	b          *bench
	world      *ecs.World
	step       *ecs.System
	characters []ecs.Entity
	limbs      int
}

const ragdollTick = time.Second / 60

func newRagdollParade(b *bench, n int) *ragdollParade {
	w := ecs.NewWorld()
	anim.AddSystems(w.Root())
	physics.AddRagdollSystems(w.Root())
	p := &ragdollParade{b: b, world: w, step: physics.AddSystems(w.Root())}
	w.Spawn(transform.At(0, 0, 0), physics.Collider{Shape: collide.Plane()})

	prefab, err := gltf.Bake(w, figure.New())
	b.must(err)
	limbs, err := physics.FitLimbs(w, prefab)
	b.must(err)
	ecs.SetBuffer(w, prefab, limbs...)
	ecs.Add(w, prefab, physics.Ragdoll{Drive: 1})
	walk := anim.Play(ecs.Elements[gltf.Clip](w, prefab)[0].Clip)
	p.characters, p.limbs = ecs.InstantiateN(w, prefab, n), n*len(limbs)
	for i, e := range p.characters {
		walk.Time = float64(i%100) / 100
		ecs.Set(w, e, walk)
		ecs.Set(w, e, transform.At(float32(i%32)*2, 0, float32(i/32)*2))
	}
	for range 10 {
		p.animate()
		p.simulate()
	}
	return p
}

func (p *ragdollParade) timing() timing {
	return timing{name: fmt.Sprint(len(p.characters)), reset: p.animate, run: p.simulate}
}

// animate runs everything but the step.
func (p *ragdollParade) animate() {
	for _, e := range p.characters {
		local, _ := ecs.Get[transform.Local](p.world, e)
		local.Translation.Z += figure.Speed / 60
		ecs.Set(p.world, e, local)
	}
	p.step.SetEnabled(false)
	p.b.must(p.world.Update(ragdollTick))
	p.step.SetEnabled(true)
}

func (p *ragdollParade) simulate() { p.b.must(p.step.Update(ragdollTick)) }

func (p *ragdollParade) check() {
	stats := ecs.Resource[physics.World](p.world).Stats()
	p.b.check(stats.Awake == p.limbs && stats.Islands == len(p.characters), "%d limbs give %+v", p.limbs, stats)
	p.b.note("%d ragdolls on %d workers: %d bodies, %d joints, %d contacts",
		len(p.characters), p.world.Pool().Workers(), stats.Awake, stats.Joints, stats.Contacts)
}
