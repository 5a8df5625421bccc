package main

import (
	"fmt"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/weft/weft/ecs"
)

const textureSize = 16

type sprites struct {
	ecs.Query
	Pos  ecs.Read[Position]
	Size ecs.Read[Size]
	Tint ecs.Read[Tint]
}

// A painter draws a world between its updates, all sprites in one call.
type painter struct {
	sprites  *sprites
	field    *Field
	texture  *ebiten.Image
	vertices []ebiten.Vertex
	indices  []uint32
}

func newPainter(w *ecs.World) *painter {
	texture := ebiten.NewImage(textureSize, textureSize)
	vector.FillCircle(texture, textureSize/2, textureSize/2, textureSize/2, color.White, true)
	return &painter{sprites: ecs.NewQuery[sprites](w), field: ecs.Resource[Field](w), texture: texture}
}

func (p *painter) draw(screen *ebiten.Image) {
	p.vertices, p.indices = p.vertices[:0], p.indices[:0]
	for c, rows := range p.sprites.Rows() {
		pos, size, tint := p.sprites.Pos.Read(c), p.sprites.Size.Read(c), p.sprites.Tint.Read(c)
		for i := range rows.In(c) {
			p.addQuad(pos[i], float32(size[i]), tint[i])
		}
	}
	screen.Fill(color.RGBA{8, 12, 24, 255})
	screen.DrawTriangles32(p.vertices, p.indices, p.texture, &ebiten.DrawTrianglesOptions{Blend: ebiten.BlendLighter})

	for _, rock := range p.field.Rocks {
		vector.FillCircle(screen, rock.X, rock.Y, rock.Radius, color.RGBA{90, 86, 96, 255}, true)
	}
	ship := p.field.Ship
	vector.FillCircle(screen, ship.X, ship.Y, ship.Radius, color.RGBA{240, 90, 70, 255}, true)

	vector.FillRect(screen, 0, 0, width, 22, color.Black, false)
	ebitenutil.DebugPrintAt(screen, fmt.Sprintf("Gold: %d    %d sprites at %.0f frames a second    Arrows or WASD steer, Esc quits",
		p.field.Score, p.sprites.Count(), ebiten.ActualFPS()), 8, 3)
}

func (p *painter) addQuad(at Position, half float32, tint Tint) {
	first := uint32(len(p.vertices))
	p.indices = append(p.indices, first, first+1, first+2, first+1, first+3, first+2)
	for corner := range 4 {
		u, v := float32(corner%2), float32(corner/2)
		p.vertices = append(p.vertices, ebiten.Vertex{
			DstX: at.X + (2*u-1)*half, DstY: at.Y + (2*v-1)*half,
			SrcX: u * textureSize, SrcY: v * textureSize,
			ColorR: tint.R, ColorG: tint.G, ColorB: tint.B, ColorA: 1,
		})
	}
}
