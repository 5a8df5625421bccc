// Package wardrobe generates the clothes and weapons of the demo's figure. Every bit of
// them is the same on every platform.
package wardrobe

import (
	"cmp"
	"slices"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/internal/demo/figure"
	"github.com/weft/weft/outfit"
	"github.com/weft/weft/skin"
)

// reach is how far below it a garment hides, in metres.
const reach = 0.035

// Colours, in linear RGB.
var (
	white    = geom.V3(0.80, 0.80, 0.78)
	black    = geom.V3(0.015, 0.015, 0.018)
	charcoal = geom.V3(0.05, 0.055, 0.065)
	navy     = geom.V3(0.02, 0.04, 0.13)
	denim    = geom.V3(0.05, 0.12, 0.28)
	sand     = geom.V3(0.48, 0.36, 0.20)
	leather  = geom.V3(0.12, 0.045, 0.015)
	red      = geom.V3(0.55, 0.025, 0.02)
	orange   = geom.V3(0.85, 0.26, 0.02)
	yellow   = geom.V3(0.85, 0.58, 0.03)
	green    = geom.V3(0.03, 0.26, 0.10)
	teal     = geom.V3(0.02, 0.32, 0.38)
	blue     = geom.V3(0.02, 0.11, 0.55)
	plum     = geom.V3(0.22, 0.03, 0.20)
)

// A Wardrobe is baked outfits. One of a list replaces any other of that list.
type Wardrobe struct{ Clothes, Weapons []ecs.Entity }

// New prepares the figure's prefab, and bakes the outfits for it. Some have simulated
// parts, which need a floor on [FloorLayer].
func New(w *ecs.World, prefab ecs.Entity) (*Wardrobe, error) {
	if err := outfit.Prepare(w, prefab); err != nil {
		return nil, err
	}
	t := &tailor{w: w, body: prefab, skin: bodySurface()}
	t.material, t.err = skin.NewMaterial(skin.MaterialData{Name: "cloth", BaseColor: geom.V3(1, 1, 1).Vec4(1), DoubleSided: true})
	clothes := func(name string, parts ...[]outfit.Part) ecs.Entity { return t.bake(name, "clothes", parts...) }
	weapon := func(name string, s *solid) ecs.Entity {
		return t.bake(name, "weapon", t.rigid(name, figure.RightHand, s))
	}
	return &Wardrobe{
		Clothes: []ecs.Entity{
			clothes("hero", t.tights(blue, red, yellow), t.cape(red)),
			clothes("charcoal suit", t.suit(charcoal, red), t.rigid("glasses", figure.Head, glasses(false))),
			clothes("jeans", t.casual(orange, denim, shortSleeve)),
			clothes("convict", t.stripes(), t.ballAndChain(), t.rigid("glasses", figure.Head, glasses(false))),
			clothes("pullover", t.casual(green, sand, longSleeve)),
			clothes("summer suit", t.suit(sand, teal), t.rigid("hat", figure.Head, hat(white, leather))),
			clothes("holiday", t.casual(teal, white, shortSleeve), t.rigid("sunglasses", figure.Head, glasses(true))),
			clothes("villain", t.tights(charcoal, black, green), t.cape(plum)),
			clothes("sweatshirt", t.casual(yellow, charcoal, longSleeve)),
			clothes("navy suit", t.suit(navy, yellow)),
			clothes("ranger", t.casual(red, navy, longSleeve), t.rigid("hat", figure.Head, hat(leather, black))),
		},
		Weapons: []ecs.Entity{weapon("sword", sword()), weapon("axe", axe()), weapon("mace", mace())},
	}, t.err
}

// A tailor makes parts and outfits, and keeps the first error.
type tailor struct {
	w        *ecs.World
	body     ecs.Entity
	skin     cloth
	material blob.Ref[skin.Material]
	err      error
}

func (t *tailor) casual(top, trousers geom.Vec3, sleeves float32) []outfit.Part {
	return t.worn("shirt and trousers", 1,
		t.skin.top(top, 0.97, sleeves).lifted(by(0.016)),
		t.skin.legs(trousers, 0.11).lifted(straight),
		t.skin.shoes(leather, white, 0.125))
}

// suit has two layers, so that the jacket hides the shirt as the shirt hides the skin.
func (t *tailor) suit(color, tie geom.Vec3) []outfit.Part {
	under := t.worn("shirt and trousers", 1,
		t.skin.top(white, 1.02, longSleeve).tied(tie).lifted(by(0.007)),
		t.skin.legs(color, 0.11).lifted(straight),
		t.skin.shoes(black, black, 0.125))
	return append(under, t.worn("jacket", 2, t.skin.jacket(color))...)
}

func (t *tailor) tights(color, boots, badge geom.Vec3) []outfit.Part {
	suit := t.skin.top(color, 0.36, longSleeve).
		patched(badge, above(1.0), below(1.045)).
		patched(badge, append(vee(1.24, 0.7), below(1.39))...)
	return t.worn("tights", 1, suit.lifted(by(0.007)), t.skin.dyed(boots).hem(below(0.4)).lifted(by(0.012)))
}

func (t *tailor) stripes() []outfit.Part {
	return t.worn("overalls", 1, t.skin.top(white, 0.17, longSleeve).striped(white, black).lifted(straight), t.skin.shoes(charcoal, black, 0.11))
}

// worn returns pieces of cloth as one part that is skinned to the figure's bones.
func (t *tailor) worn(name string, layer int, pieces ...cloth) []outfit.Part {
	var binding outfit.Skin
	for b := range figure.Bones {
		binding.Bones = append(binding.Bones, b.String())
		binding.InverseBind = append(binding.InverseBind, geom.Translate(b.Rest().Neg()))
	}
	return []outfit.Part{{Prefab: t.prefab(name, sew(pieces...)), Attach: binding, Cover: outfit.Over(layer, reach)}}
}

func (t *tailor) rigid(name string, bone figure.Bone, s *solid) []outfit.Part {
	return []outfit.Part{{Prefab: t.prefab(name, s.MeshData), Attach: outfit.Parent{Bone: bone.String()}}}
}

func (t *tailor) prefab(name string, d skin.MeshData) ecs.Entity {
	mesh, err := skin.NewMesh(d)
	t.err = cmp.Or(t.err, err)
	return t.w.Spawn(ecs.Prefab{}, ecs.Name(name), skin.Model{Mesh: mesh, Material: t.material})
}

func (t *tailor) bake(name, slot string, parts ...[]outfit.Part) ecs.Entity {
	baked, err := outfit.Bake(t.w, t.body, outfit.Design{Name: name, Slot: slot, Parts: slices.Concat(parts...)})
	t.err = cmp.Or(t.err, err)
	return baked
}
