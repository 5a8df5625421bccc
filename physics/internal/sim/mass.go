package sim

import (
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/rigid"
)

// The least radius of gyration, in metres, and that of a body with no shape that has weight.
const minGyration, bareGyration = 1e-3, 0.1

// Weigh works out the mass of the bodies whose definitions or shapes have changed.
func (w *World) Weigh() {
	for _, i := range w.disturbed {
		if w.Body(i).unweighed {
			w.weigh(i)
		}
	}
}

func (w *World) weigh(i int32) {
	b := w.bodies.edit(i)
	def := &b.Def
	b.unweighed = false
	b.Centre = geom.Vec3{}
	b.InvMass = 0
	b.InvInertia = rigid.Sym{}
	b.LinearDamping = def.LinearDamping
	b.AngularDamping = def.AngularDamping
	b.NoMove = def.NoMove
	b.NoTurn = def.NoTurn
	b.Gravity = geom.Vec3{}
	if b.dynamic() {
		var whole lump
		for k := range w.ShapesOf(i) {
			if s := w.Shape(k); !s.Def.Weightless && !s.Def.Sensor {
				whole.add(w.lumpOf(k))
			}
		}
		gyration := max(def.Gyration, minGyration)
		if whole.volume == 0 && def.Gyration == 0 {
			gyration = bareGyration
		}
		t, least := &whole.inertia, gyration*gyration
		t.XX, t.YY, t.ZZ = max(t.XX, least), max(t.YY, least), max(t.ZZ, least)
		// A thin rod that lies askew has a large diagonal, and is still all but singular.
		if t.XY != 0 || t.XZ != 0 || t.YZ != 0 {
			*t = t.Add(rigid.Diagonal(geom.V3(1, 1, 1).Scale(1e-4 * t.Trace())))
		}
		b.Centre = whole.centre
		b.InvMass = 1 / def.Mass
		b.InvInertia = t.Inverse().Scale(1 / def.Mass)
	}
	b.extent = 0
	for k := range w.ShapesOf(i) {
		b.extent = max(b.extent, w.Shape(k).Def.Offset.Position.Sub(b.Centre).Len()+w.places[k].extent)
	}
}

// A lump is some matter of even density.
type lump struct {
	volume  float32
	centre  geom.Vec3
	inertia rigid.Sym // about the centre, for a mass of 1
}

// lumpOf returns a shape's matter, in its body's space.
func (w *World) lumpOf(shape int32) lump {
	volume, centre, inertia := w.places[shape].form.Mass()
	offset := w.Shape(shape).Def.Offset
	// A flat box has no volume, yet may be all that there is.
	return lump{volume + 1e-12, offset.Apply(centre), inertia.Sym().Rotate(offset.Rotation)}
}

// add merges two lumps, by the parallel axis theorem.
func (l *lump) add(other lump) {
	if l.volume == 0 {
		*l = other
		return
	}
	l.volume += other.volume
	share, d := other.volume/l.volume, other.centre.Sub(l.centre)
	apart := rigid.Diagonal(geom.V3(1, 1, 1).Scale(d.Dot(d))).Sub(rigid.Outer(d))
	l.centre = l.centre.AddScaled(d, share)
	l.inertia = l.inertia.Scale(1 - share).Add(other.inertia.Scale(share)).Add(apart.Scale(share * (1 - share)))
}
