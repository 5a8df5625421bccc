package frame

import (
	"hash/crc32"
	"time"

	"github.com/weft/weft/ecs"
)

// Step is the time of a frame.
const Step = 20 * time.Millisecond

// An Entity has all the components.
type Entity struct {
	Position Position
	Velocity Velocity
	Mind     Mind
	Health   Health
	Damage   Damage
	Kind     Kind
	Sprite   Sprite
}

// New returns entity i as it begins.
func New(i int) Entity {
	r := Random{uint32(i) * 0x9e3779b9, 0x85ebca6b, uint32(i), 0xc2b2ae35}
	for range 8 {
		r.next()
	}
	below := func(n uint32) int32 { return int32(r.next() % n) }
	var e Entity
	e.Position = Position{float32(below(Width)), float32(below(Height))}
	e.Mind.Ticks, e.Health.Max = below(1000), 5+below(60)
	e.Damage = Damage{below(12), below(6)}
	e.Kind = villager
	if roll := below(100); roll < 3 {
		e.Kind = hero
	} else if roll < 70 {
		e.Kind = monster
	}
	e.Mind.Seed, e.Mind.Random = uint32(i), r
	return e
}

// Sum returns a checksum of the screen, which everything else in a frame bears on.
func (s *Screen) Sum() (sum uint32) {
	for _, row := range s {
		var bytes [Width]byte
		for x, sprite := range row {
			bytes[x] = byte(sprite)
		}
		sum = crc32.Update(sum, crc32.IEEETable, bytes[:])
	}
	return sum
}

// NewWorld returns a world of one worker, with n entities and seven systems.
func NewWorld(n int, loops *Loops) *ecs.World {
	w := ecs.NewWorld(ecs.Workers(1))
	ecs.NewArchetype[Entity](w).SpawnFunc(w, n, func(i int, e *Entity) { *e = New(i) })
	w.AddSystem("move", &moving{loops: loops})
	w.AddSystem("think", &thinking{loops: loops})
	w.AddSystem("aim", &aiming{loops: loops})
	w.AddSystem("live", &living{loops: loops})
	w.AddSystem("hurt", &hurting{loops: loops})
	w.AddSystem("dress", &dressing{loops: loops})
	w.AddSystem("plot", &plotting{loops: loops})
	return w
}

type moving struct {
	ecs.Query
	Pos   ecs.Write[Position]
	Vel   ecs.Read[Velocity]
	loops *Loops `ecs:"read"`
}

func (j *moving) UpdateParallel(c ecs.Chunk) {
	j.loops.Move(j.Pos.Write(c), j.Vel.Read(c), float32(Step)/float32(time.Second))
}

type thinking struct {
	ecs.Query
	Mind  ecs.Write[Mind]
	loops *Loops `ecs:"read"`
}

func (j *thinking) UpdateParallel(c ecs.Chunk) {
	j.loops.Think(j.Mind.Write(c), float64(Step)/float64(time.Second))
}

type aiming struct {
	ecs.Query
	Vel   ecs.Write[Velocity]
	Pos   ecs.Read[Position]
	Mind  ecs.Write[Mind]
	loops *Loops `ecs:"read"`
}

func (j *aiming) UpdateParallel(c ecs.Chunk) {
	j.loops.Aim(j.Vel.Write(c), j.Pos.Read(c), j.Mind.Write(c))
}

type living struct {
	ecs.Query
	Health ecs.Write[Health]
	loops  *Loops `ecs:"read"`
}

func (j *living) UpdateParallel(c ecs.Chunk) { j.loops.Live(j.Health.Write(c)) }

type hurting struct {
	ecs.Query
	Health ecs.Write[Health]
	Damage ecs.Read[Damage]
	loops  *Loops `ecs:"read"`
}

func (j *hurting) UpdateParallel(c ecs.Chunk) { j.loops.Hurt(j.Health.Write(c), j.Damage.Read(c)) }

type dressing struct {
	ecs.Query
	Sprite ecs.Write[Sprite]
	Kind   ecs.Read[Kind]
	Health ecs.Read[Health]
	loops  *Loops `ecs:"read"`
}

func (j *dressing) UpdateParallel(c ecs.Chunk) {
	j.loops.Dress(j.Sprite.Write(c), j.Kind.Read(c), j.Health.Read(c))
}

type plotting struct {
	ecs.Query
	Pos    ecs.Read[Position]
	Sprite ecs.Read[Sprite]
	Screen ecs.WriteRes[Screen]
	loops  *Loops `ecs:"read"`
}

func (j *plotting) Update() {
	screen := j.Screen.Get()
	for c := range j.Chunks() {
		j.loops.Plot(screen, j.Pos.Read(c), j.Sprite.Read(c))
	}
}
