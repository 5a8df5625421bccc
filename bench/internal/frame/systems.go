// Package frame is the work of the case "frame": seven systems, of the kind that a
// small game has, over entities that all have the same components.
package frame

import "math/bits"

//go:generate go tool weftvec

type (
	// Position is on the screen, in cells.
	Position struct{ X, Y float32 }
	// Velocity is in cells a second.
	Velocity struct{ X, Y float32 }
	// Mind is 48 bytes of mixed fields.
	Mind struct {
		Ticks  int32
		Clock  float64
		Alert  bool
		Seed   uint32
		Random Random
		Roll   uint32
	}
	// Health has one of the four states.
	Health struct{ HP, Max, State int32 }
	// Damage is taken in every frame.
	Damage struct{ Attack, Defence int32 }
	// Kind is one of three.
	Kind uint8
	// Sprite is the character that an entity is drawn as.
	Sprite byte
	// Screen is a resource.
	Screen [Height][Width]Sprite
)

// The size of the screen.
const (
	Width  = 320
	Height = 240
)

const (
	spawning = iota
	alive
	dying
	dead
)

const (
	villager Kind = iota
	monster
	hero
)

// Random is the generator xoshiro128**.
type Random struct{ A, B, C, D uint32 }

func (r *Random) next() uint32 {
	result, shifted := bits.RotateLeft32(r.B*5, 7)*9, r.B<<9
	r.C ^= r.A
	r.D ^= r.B
	r.B ^= r.C
	r.A ^= r.D
	r.C ^= shifted
	r.D = bits.RotateLeft32(r.D, 11)
	return result
}

// around returns a whole number from -reach to reach.
func (r *Random) around(reach uint32) float32 { return float32(r.next()%(2*reach+1)) - float32(reach) }

//weft:vectorize
func move(pos []Position, vel []Velocity, dt float32) {
	for i := range pos {
		pos[i].X += float32(vel[i].X * dt)
		pos[i].Y += float32(vel[i].Y * dt)
	}
}

//weft:vectorize
func think(minds []Mind, dt float64) {
	for i := range minds {
		m := &minds[i]
		m.Ticks = (m.Ticks + 1) % 1_000_000
		m.Clock += float64(0.0001 * dt)
		m.Alert = !m.Alert
		m.Roll = m.Random.next()
	}
}

//weft:vectorize
func aim(vel []Velocity, pos []Position, minds []Mind) {
	for i := range vel {
		m := &minds[i]
		if m.Ticks%10 != 0 {
			continue
		}
		if pos[i].X > pos[i].Y {
			vel[i] = Velocity{m.Random.around(9), m.Random.around(2)}
		} else {
			vel[i] = Velocity{m.Random.around(2), m.Random.around(9)}
		}
	}
}

//weft:vectorize
func live(healths []Health) {
	for i := range healths {
		switch h := &healths[i]; {
		case h.State == spawning:
			h.HP, h.State = h.Max, alive
		case h.State == dying:
			h.State = dead
		case h.State == dead:
			h.State = spawning
		case h.HP <= 0:
			h.HP, h.State = 0, dying
		}
	}
}

//weft:vectorize
func hurt(healths []Health, damages []Damage) {
	for i := range healths {
		if total := damages[i].Attack - damages[i].Defence; healths[i].HP > 0 && total > 0 {
			healths[i].HP = max(healths[i].HP-total, 0)
		}
	}
}

//weft:vectorize
func dress(sprites []Sprite, kinds []Kind, healths []Health) {
	for i := range sprites {
		switch healths[i].State {
		case alive:
			switch kinds[i] {
			case hero:
				sprites[i] = '@'
			case monster:
				sprites[i] = 'k'
			default:
				sprites[i] = 'h'
			}
		case spawning:
			sprites[i] = '_'
		default:
			sprites[i] = '|'
		}
	}
}

//weft:vectorize
func plot(screen *Screen, pos []Position, sprites []Sprite) {
	for i, p := range pos {
		if x, y := int32(p.X), int32(p.Y); 0 <= x && x < Width && 0 <= y && y < Height {
			screen[y][x] = sprites[i]
		}
	}
}

// Loops are the seven systems' loops, in the order in which they run.
type Loops struct {
	Move  func([]Position, []Velocity, float32)
	Think func([]Mind, float64)
	Aim   func([]Velocity, []Position, []Mind)
	Live  func([]Health)
	Hurt  func([]Health, []Damage)
	Dress func([]Sprite, []Kind, []Health)
	Plot  func(*Screen, []Position, []Sprite)
}

// The loops as they are written, and their twins.
var (
	Plain = Loops{move, think, aim, live, hurt, dress, plot}
	Twins = Loops{moveVec, thinkVec, aimVec, liveVec, hurtVec, dressVec, plotVec}
)
