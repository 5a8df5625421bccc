package skin

import (
	"github.com/weft/weft/blob"
	"github.com/weft/weft/geom"
)

// A MapKind says what a texture other than the base colour's is for. The meanings are glTF's.
type MapKind uint32

// The kinds of map. Only EmissiveMap is sRGB.
const (
	NormalMap            MapKind = iota // a direction in tangent space
	MetallicRoughnessMap                // roughness in green, and metalness in blue
	OcclusionMap                        // in red
	EmissiveMap

	MapKinds = iota // their number
)

// A Surface is a component with what a physically based renderer needs beyond a [Model].
// Nothing in Weft reads it.
type Surface struct {
	Maps     [MapKinds]Map
	Tangents blob.Ref[blob.Array[geom.Vec4]] // one a vertex, with the handedness in W; or zero

	// Each of these multiplies its map, or stands alone if there is none.
	Metallic, Roughness float32
	Emissive            geom.Vec3 // linear RGB

	NormalScale, OcclusionStrength float32 // of those maps
}

// A Map is one texture of a [Surface], or the zero value for none.
type Map struct {
	Texture blob.Ref[TextureFile]
	UVs     blob.Ref[blob.Array[geom.Vec2]] // one a vertex, or zero if the mesh's own serve
}
