package main

import "github.com/weft/weft/ecs"

const armedCharacters = 4096

type (
	weaponHandle struct{ Weapon ecs.Entity }
	weaponDamage struct{ Points int32 }
	weaponWorld  struct{ M [16]float32 }
	weaponParent struct{ Character ecs.Entity }
	weaponLocal  struct{ M [16]float32 }
)

var weaponGrip = weaponLocal{[16]float32{0: 1, 5: 1, 10: 1, 15: 1}}

// swapWeapons gives every character a new weapon, by plain commands.
type swapWeapons struct {
	ecs.Query
	Handle ecs.Read[weaponHandle]
	Cmd    ecs.Commands
	prefab ecs.Entity
}

func (j *swapWeapons) UpdateParallel(c ecs.Chunk) {
	cmd, handles := j.Cmd.For(c), j.Handle.Read(c)
	for i, character := range c.Entities() {
		cmd.Destroy(handles[i].Weapon)
		weapon := cmd.Instantiate(j.prefab)
		ecs.Add(cmd, weapon, weaponParent{character})
		ecs.Add(cmd, weapon, weaponGrip)
		ecs.Set(cmd, character, weaponHandle{weapon})
	}
}

//go:noinline
func swapWeaponsNow(w *ecs.World, prefab ecs.Entity, characters []ecs.Entity) {
	for _, character := range characters {
		handle, _ := ecs.Get[weaponHandle](w, character)
		w.Destroy(handle.Weapon)
		weapon := w.Instantiate(prefab)
		ecs.Add(w, weapon, weaponParent{character})
		ecs.Add(w, weapon, weaponGrip)
		ecs.Set(w, character, weaponHandle{weapon})
	}
}

// An armoury is a world of armed characters.
type armoury struct {
	*ecs.World
	prefab     ecs.Entity
	characters []ecs.Entity
}

func newArmoury(workers int) armoury {
	w := ecs.NewWorld(ecs.Workers(workers))
	a := armoury{w, w.Spawn(ecs.Prefab{}, weaponDamage{7}, weaponWorld{}), w.SpawnN(armedCharacters, weaponHandle{})}
	for _, character := range a.characters {
		ecs.Set(w, character, weaponHandle{w.Instantiate(a.prefab)})
	}
	w.AddSystem("swap", &swapWeapons{prefab: a.prefab})
	return a
}

func (a armoury) close(b *bench) {
	defer a.Close()
	b.check(a.Len() == 2*armedCharacters+1, "the world has %d entities", a.Len())
	for _, character := range a.characters {
		handle, _ := ecs.Get[weaponHandle](a.World, character)
		parent, _ := ecs.Get[weaponParent](a.World, handle.Weapon)
		damage, _ := ecs.Get[weaponDamage](a.World, handle.Weapon)
		local, _ := ecs.Get[weaponLocal](a.World, handle.Weapon)
		b.check(parent.Character == character && damage.Points == 7 && local == weaponGrip,
			"the weapon of %v has %v, %v and %v", character, parent, damage, local)
	}
	b.must(a.Check())
}

func benchWeaponSwap(b *bench) {
	now, one, all := newArmoury(1), newArmoury(1), newArmoury(0)
	immediate := timing{name: "immediate", run: func() { swapWeaponsNow(now.World, now.prefab, now.characters) }}
	b.compare(immediate, timing{target: peer("ahead of EnTT, Ark and flecs"), run: func() { b.must(one.Update(0)) }})
	b.measure(immediate)
	b.measure(timing{name: "all-cores", run: func() { b.must(all.Update(0)) }})
	now.close(b)
	one.close(b)
	all.close(b)
}
