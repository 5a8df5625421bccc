package main

import (
	"time"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/gltf"
	"github.com/weft/weft/internal/demo/figure"
	"github.com/weft/weft/jobs"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/transform"
)

func init() { register("ragdolls", benchRagdolls) }

// benchRagdolls times the physics step of driven ragdolls, which never sleep.
//
// One world of 100 stays in the cache, and its short step slips between the
// machine's interruptions. Ten such worlds take as much memory and time as one of
// 1,000, so that row shows the growth of the work alone.
func benchRagdolls(b *bench) {
	b.budget = time.Second
	pool := jobs.NewPool(0)
	defer pool.Close()
	var few []*ragdollParade
	for range 10 {
		few = append(few, newRagdollParade(b, pool, 100))
	}
	many := []*ragdollParade{newRagdollParade(b, pool, 1000)}

	ns := b.medians([]timing{stepParades("100", few[:1]), stepParades("10x100", few), stepParades("1000", many)})
	b.report(timing{name: "100"}, ns[0], "", 0)
	b.report(timing{name: "1000", target: atMost(1)}, ns[2], "10 times the step of 100", 10*ns[0])
	b.report(timing{name: "1000-against-ten-worlds"}, ns[2], "ten worlds of 100", ns[1])
	few[0].check()
	many[0].check()
}

func stepParades(name string, parades []*ragdollParade) timing {
	all := func(do func(*ragdollParade)) func() {
		return func() {
			for _, p := range parades {
				do(p)
			}
		}
	}
	return timing{name: name, reset: all((*ragdollParade).animate), run: all((*ragdollParade).simulate)}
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

func newRagdollParade(b *bench, pool *jobs.Pool, n int) *ragdollParade {
	w := ecs.NewWorld(ecs.SharedPool(pool))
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
