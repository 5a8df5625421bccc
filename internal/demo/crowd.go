package demo

import (
	"encoding/binary"
	"fmt"
	"math"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/internal/demo/figure"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

// FrameTime is how far [Crowd.Step] advances the world.
const FrameTime = time.Second / 60

// maxEntities makes a mistyped crowd size an error before it takes all memory.
const maxEntities = 1 << 24

// Options describe a crowd.
type Options struct {
	Characters int
	Clip       blob.Ref[anim.Clip] // or zero for the character's walk
	Ragdolls   Ragdolls
	Outfits    bool // only for the figure, which they are cut to fit
}

// A Crowd is many copies of one character, and the systems that move them.
type Crowd struct {
	World      *ecs.World
	Prefab     ecs.Entity
	Characters []ecs.Entity

	body    geom.Box     // around one character at rest
	radius  float32      // of the outermost ring
	faint   *ecs.System  // or nil with no ragdolls
	restyle *restyle     // or nil with no outfits
	tracks  []anim.Track // of a character with a Routine, or nil if they have none
}

// NewCrowd adds a crowd to a world that has the character's prefab and no systems.
func NewCrowd(w *ecs.World, prefab ecs.Entity, o Options) (*Crowd, error) {
	each := 1 + len(ecs.Elements[ecs.Linked](w, prefab))
	if o.Characters > maxEntities/each {
		return nil, fmt.Errorf("%d characters of %d entities each pass the demo's limit of %d entities; ask for at most %d", o.Characters, each, maxEntities, maxEntities/each)
	}
	c := &Crowd{World: w, Prefab: prefab}
	// Ragdolls and a chosen clip keep to the one.
	if o.Outfits && o.Ragdolls == "" && o.Clip.IsZero() {
		if err := c.addRoutines(); err != nil {
			return nil, err
		}
	}
	walk := new(walk)
	w.AddSystem("walk", walk)
	anim.AddSystems(w.Root())
	if o.Outfits {
		if err := c.addOutfits(); err != nil {
			return nil, err
		}
	}
	if o.Ragdolls != "" || o.Outfits {
		c.addPhysics(o.Ragdolls != "")
	}
	transform.AddSystems(w.Root())
	skin.AddSystems(w.Root())

	if err := c.measureBody(); err != nil {
		return nil, err
	}
	if o.Ragdolls != "" {
		if err := c.fitLimbs(); err != nil {
			return nil, err
		}
	}
	if o.Ragdolls != "" || o.Outfits {
		c.addFloor()
	}
	walk.pivot = c.body.Center().Mul(geom.V3(1, 0, 1))
	c.populate(o)
	// An update of no length takes the cost of setting up out of the first frame.
	return c, w.Update(0)
}

// measureBody poses one character at rest, since a model may be of any size.
func (c *Crowd) measureBody() error {
	probe := c.World.Instantiate(c.Prefab)
	defer c.World.Destroy(probe)
	if err := c.World.Update(0); err != nil {
		return err
	}
	c.body = geom.EmptyBox()
	for _, positions := range Vertices(c.World, probe) {
		c.body = c.body.Union(geom.BoxOf(positions...))
	}
	if size := c.body.Size().Len(); c.body.IsEmpty() || size == 0 || !geom.IsFinite(size) {
		c.body = geom.Box{}.Grow(0.5)
	}
	return nil
}

func (c *Crowd) populate(o Options) {
	clip := o.Clip
	if clip.IsZero() {
		clip = defaultClip(c.World, c.Prefab)
	}
	// A model does not say how fast it walks, so it covers its height as fast as the figure does.
	size, speed := c.body.Size(), float32(0)
	if isWalk(clip) {
		speed = size.Y * (figure.Speed / figure.Height)
	}
	c.Characters = ecs.InstantiateN(c.World, c.Prefab, o.Characters)
	walkers := make([]Walker, o.Characters)
	places := rings(o.Characters, 1.2*max(size.X, size.Z, size.Y/2), speed)
	for i, p := range places {
		walkers[i] = p.Walker
		c.radius = p.Radius
		if !clip.IsZero() && c.tracks == nil {
			player := anim.Play(clip)
			player.Time, player.Speed = phase(i)*float64(clip.Get().Duration), p.tempo
			ecs.Set(c.World, c.Characters[i], player)
		}
	}
	ecs.AddEach(c.World, c.Characters, walkers)
	if c.tracks != nil {
		c.startRoutines(places)
	}
	if o.Outfits {
		c.dress()
	}
	if o.Ragdolls != "" {
		c.makeRagdolls(o.Ragdolls)
	}
}

// phase returns multiples of the golden ratio, modulo 1: no two are alike, and neighbours are far apart.
func phase(i int) float64 { return float64(uint32(i)*0x9e3779b9) / (1 << 32) }

// Step runs one frame.
func (c *Crowd) Step() error { return c.World.Update(FrameTime) }

// BonesPerCharacter returns how many entities of a character are joints of a skin.
func (c *Crowd) BonesPerCharacter() int {
	bones := map[ecs.Entity]bool{}
	for _, member := range ecs.Elements[ecs.Linked](c.World, c.Prefab) {
		for _, joint := range ecs.Elements[skin.Joint](c.World, member.Entity) {
			bones[joint.Bone] = true
		}
	}
	return len(bones)
}

// Hash returns a digest of the skinning buffer.
func (c *Crowd) Hash() uint64 {
	h := xxh3.New()
	var bytes [64]byte
	for _, m := range skin.BufferOf(c.World).Matrices() {
		for i, x := range m.Array() {
			binary.LittleEndian.PutUint32(bytes[4*i:], math.Float32bits(x))
		}
		_, _ = h.Write(bytes[:]) // it cannot fail
	}
	return h.Sum64()
}

// Body returns the box around one character at rest.
func (c *Crowd) Body() geom.Box { return c.body }

// Radius returns how far from the origin the crowd reaches.
func (c *Crowd) Radius() float32 {
	size := c.body.Size()
	return c.radius + max(size.X, size.Z, size.Y/2)/2
}
