package demo

import (
	"context"
	"image"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/internal/demo/raster"
	"github.com/weft/weft/outfit"
	"github.com/weft/weft/skin"
)

type models struct {
	ecs.Query
	_ ecs.With[skin.Model]
}

// Picture draws every model in the crowd's world as it is now.
func (c *Crowd) Picture(ctx context.Context, width, height int) (*image.RGBA, error) {
	entities := ecs.NewQuery[models](c.World).AppendEntities(nil)
	var positions, normals []geom.Vec3
	scene := geom.EmptyBox()
	for _, e := range entities {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		positions, normals = skin.Pose(c.World, e, positions[:0], normals[:0])
		scene = scene.Union(geom.BoxOf(positions...))
	}
	if c.Dressed() {
		scene.Min.Y = c.body.Min.Y // a fallen weapon may reach through the floor
	}
	size := c.body.Size()
	canvas := raster.NewCanvas(width, height, raster.Frame(scene, max(size.X, size.Y, size.Z), float32(width)/float32(height)))
	for _, e := range entities {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		positions, normals = skin.Pose(c.World, e, positions[:0], normals[:0])
		model, _ := ecs.Get[skin.Model](c.World, e)
		visible, _ := ecs.Get[outfit.Visible](c.World, e)
		canvas.Draw(model, visible.Indices(model.Mesh), positions, normals)
	}
	return canvas.Image(), nil
}
