package main

import (
	ark "github.com/mlange-42/ark/ecs"

	"github.com/weft/weft/ecs"
)

// Each character destroys its weapon, copies a prefab, adds a parent and a matrix, and stores the handle.

type (
	held[E any]   struct{ Weapon E }
	parent[E any] struct{ Character E }
	damage        struct{ Points int32 }
	global        struct{ M [16]float32 }
	local         struct{ M [16]float32 }
)

var grip = local{[16]float32{0: 1, 5: 1, 10: 1, 15: 1}}

type swap struct {
	ecs.Query
	Held   ecs.Read[held[ecs.Entity]]
	Cmd    ecs.Commands
	prefab ecs.Entity
}

func (j *swap) UpdateParallel(c ecs.Chunk) {
	cmd, hands := j.Cmd.For(c), j.Held.Read(c)
	for i, character := range c.Entities() {
		cmd.Destroy(hands[i].Weapon)
		weapon := cmd.Instantiate(j.prefab)
		ecs.Add(cmd, weapon, parent[ecs.Entity]{character})
		ecs.Add(cmd, weapon, grip)
		ecs.Set(cmd, character, held[ecs.Entity]{weapon})
	}
}

func weftWeapons(n int) work {
	w := newWorld()
	prefab, characters := w.Spawn(ecs.Prefab{}, damage{7}, global{}), w.SpawnN(n, held[ecs.Entity]{})
	for _, character := range characters {
		ecs.Set(w, character, held[ecs.Entity]{w.Instantiate(prefab)})
	}
	w.AddSystem("swap", &swap{prefab: prefab})
	return work{run: func() { must(w.Update(0)) }, result: func() (sum float64) {
		for _, character := range characters {
			hand, _ := ecs.Get[held[ecs.Entity]](w, character)
			owner, _ := ecs.Get[parent[ecs.Entity]](w, hand.Weapon)
			if d, _ := ecs.Get[damage](w, hand.Weapon); owner.Character == character {
				sum += float64(d.Points)
			}
		}
		return sum + float64(w.Len())
	}}
}

// arkWeapons makes direct calls, as Ark has no commands, and adds both components in one.
func arkWeapons(n int) work {
	w := ark.NewWorld()
	weapons, hands := ark.NewMap2[damage, global](w), ark.NewMap[held[ark.Entity]](w)
	fittings := ark.NewMap2[parent[ark.Entity], local](w)
	prefab, characters := weapons.NewEntity(&damage{7}, &global{}), make([]ark.Entity, n)
	for i := range characters {
		characters[i] = hands.NewEntity(&held[ark.Entity]{w.CopyEntity(prefab)})
	}
	return work{run: func() {
		for _, character := range characters {
			hand := hands.Get(character)
			w.RemoveEntity(hand.Weapon)
			hand.Weapon = w.CopyEntity(prefab)
			fittings.Add(hand.Weapon, &parent[ark.Entity]{character}, &grip)
		}
	}, result: func() (sum float64) {
		for _, character := range characters {
			weapon := hands.Get(character).Weapon
			owner, _ := fittings.Get(weapon)
			if d, _ := weapons.Get(weapon); owner.Character == character {
				sum += float64(d.Points)
			}
		}
		return sum + arkCount(w)()
	}}
}
