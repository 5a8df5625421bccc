package demo

import (
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/demo/wardrobe"
	"github.com/weft/weft/outfit"
)

// How long a character keeps its clothes and its weapon, in seconds.
const clothesLast, weaponLasts = 30, 6

// A Style says which of the wardrobe's clothes and weapons a character has.
type Style struct{ Clothes, Weapon Choice }

// isArmed goes by the list of weapons, in which every other place is an empty hand.
func (s Style) isArmed() bool { return s.Weapon.Index%2 == 0 }

// A Choice is a place in a list of outfits.
type Choice struct {
	Index int32
	Left  float32 // seconds until it moves on to the next
}

// advance returns the request for the next outfit, if it is time for that.
func (c *Choice) advance(outfits []ecs.Entity, dt, lasts float32) (outfit.Request, bool) {
	c.Left -= dt
	if c.Left > 0 {
		return outfit.Request{}, false
	}
	// The inspector can set Index to anything.
	old := int(uint32(c.Index) % uint32(len(outfits)))
	next := (old + 1) % len(outfits)
	c.Index = int32(next)
	c.Left += lasts
	return outfit.Request{Off: outfits[old], On: outfits[next]}, true
}

// restyle asks for changes of outfit.
type restyle struct {
	ecs.Query
	Style    ecs.Write[Style]
	Time     ecs.Time
	Requests ecs.Send[outfit.Request]

	clothes, weapons []ecs.Entity `ecs:"read"`
}

func (j *restyle) UpdateParallel(c ecs.Chunk) {
	styles, dt := j.Style.Write(c), float32(j.Time.Delta())
	for i, e := range c.Entities() {
		send := func(r outfit.Request, due bool) {
			r.Character = e
			if due {
				j.Requests.For(c).Send(r)
			}
		}
		send(styles[i].Clothes.advance(j.clothes, dt, clothesLast))
		send(styles[i].Weapon.advance(j.weapons, dt, weaponLasts))
	}
}

// addOutfits bakes the wardrobe, and adds the systems that change it.
func (c *Crowd) addOutfits() error {
	stock, err := wardrobe.New(c.World, c.Prefab)
	if err != nil {
		return err
	}
	// Half of the time, the hand is empty.
	c.restyle = &restyle{clothes: stock.Clothes}
	for _, weapon := range stock.Weapons {
		c.restyle.weapons = append(c.restyle.weapons, weapon, 0)
	}
	c.World.AddSystem("restyle", c.restyle)
	outfit.AddSystems(c.World.Root())
	return nil
}

// dress gives each character its first outfits, and its own times at which to change them.
func (c *Crowd) dress() {
	styles, requests := make([]Style, len(c.Characters)), ecs.NewSend[outfit.Request](c.World)
	for i, e := range c.Characters {
		clothes, weapon := i%len(c.restyle.clothes), i%len(c.restyle.weapons)
		styles[i] = Style{
			Clothes: Choice{int32(clothes), firstChange(i, clothesLast)},
			Weapon:  Choice{int32(weapon), firstChange(3*i, weaponLasts)},
		}
		requests.Send(outfit.Request{Character: e, On: c.restyle.clothes[clothes]})
		requests.Send(outfit.Request{Character: e, On: c.restyle.weapons[weapon]})
	}
	ecs.AddEach(c.World, c.Characters, styles)
}

// firstChange returns a time in the frame before a whole quarter of a second. Changes that
// come together cost little more than one, since transforms and skins are rearranged once.
func firstChange(i int, lasts float64) float32 {
	quarters := 1 + int(phase(i)*4*lasts)
	return float32(30*quarters-1) / 120
}

// Dressed reports whether the characters wear outfits.
func (c *Crowd) Dressed() bool { return c.restyle != nil }

// ChangeOutfits makes every character change its clothes and its weapon in the next update.
func (c *Crowd) ChangeOutfits() {
	for _, e := range c.Characters {
		if style, ok := ecs.Get[Style](c.World, e); ok {
			// Going back a whole turn keeps the later changes spread out.
			style.Clothes.Left -= clothesLast
			style.Weapon.Left -= weaponLasts
			ecs.Set(c.World, e, style)
		}
	}
}
