package gltf

import (
	"cmp"
	"encoding/json"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/skin"
)

// A document is the JSON of a glTF file, for reading and for writing. Pointers
// stand for properties whose absence means something other than zero.
type document struct {
	Asset              docAsset        `json:"asset"`
	ExtensionsUsed     []string        `json:"extensionsUsed,omitempty"`
	ExtensionsRequired []string        `json:"extensionsRequired,omitempty"`
	Scene              *integer        `json:"scene,omitempty"`
	Scenes             []docScene      `json:"scenes,omitempty"`
	Nodes              []docNode       `json:"nodes,omitempty"`
	Meshes             []docMesh       `json:"meshes,omitempty"`
	Skins              []docSkin       `json:"skins,omitempty"`
	Animations         []docAnimation  `json:"animations,omitempty"`
	Materials          []docMaterial   `json:"materials,omitempty"`
	Textures           []docTexture    `json:"textures,omitempty"`
	Samplers           []docSampler    `json:"samplers,omitempty"`
	Images             []docImage      `json:"images,omitempty"`
	Accessors          []docAccessor   `json:"accessors,omitempty"`
	BufferViews        []docBufferView `json:"bufferViews,omitempty"`
	Buffers            []docBuffer     `json:"buffers,omitempty"`
	Cameras            []struct{}      `json:"cameras,omitempty"`
}

type docAsset struct {
	Version    string `json:"version"`
	MinVersion string `json:"minVersion,omitempty"`
	Generator  string `json:"generator,omitempty"`
}

type docScene struct {
	Nodes  []integer       `json:"nodes,omitempty"`
	Extras json.RawMessage `json:"extras,omitempty"`
}

type docNode struct {
	Name        string          `json:"name,omitempty"`
	Children    []integer       `json:"children,omitempty"`
	Mesh        *integer        `json:"mesh,omitempty"`
	Skin        *integer        `json:"skin,omitempty"`
	Camera      *integer        `json:"camera,omitempty"`
	Matrix      []float32       `json:"matrix,omitempty"`
	Translation []float32       `json:"translation,omitempty"`
	Rotation    []float32       `json:"rotation,omitempty"`
	Scale       []float32       `json:"scale,omitempty"`
	Weights     []float32       `json:"weights,omitempty"`
	Extras      json.RawMessage `json:"extras,omitempty"`
	Extensions  struct {
		Instancing *docInstancing `json:"EXT_mesh_gpu_instancing"`
	} `json:"extensions,omitzero"`
}

type docInstancing struct {
	Attributes map[string]integer `json:"attributes"`
}

type docMesh struct {
	Name       string          `json:"name,omitempty"`
	Primitives []docPrimitive  `json:"primitives"`
	Weights    []float32       `json:"weights,omitempty"`
	Extras     json.RawMessage `json:"extras,omitempty"`
}

type docPrimitive struct {
	Attributes map[string]integer   `json:"attributes"`
	Indices    *integer             `json:"indices,omitempty"`
	Material   *integer             `json:"material,omitempty"`
	Mode       *integer             `json:"mode,omitempty"`
	Targets    []map[string]integer `json:"targets,omitempty"`
	Extensions struct {
		Draco *struct{} `json:"KHR_draco_mesh_compression"`
	} `json:"extensions,omitzero"`
}

type docSkin struct {
	Name                string    `json:"name,omitempty"`
	Joints              []integer `json:"joints"`
	InverseBindMatrices *integer  `json:"inverseBindMatrices,omitempty"`
	Skeleton            *integer  `json:"skeleton,omitempty"`
}

type docAnimation struct {
	Name     string          `json:"name,omitempty"`
	Channels []docChannel    `json:"channels"`
	Samplers []docKeys       `json:"samplers"`
	Extras   json.RawMessage `json:"extras,omitempty"`
}

type docChannel struct {
	Sampler *integer `json:"sampler"`
	Target  struct {
		Node       *integer `json:"node"`
		Path       string   `json:"path"`
		Extensions struct {
			Pointer struct {
				Pointer string `json:"pointer"`
			} `json:"KHR_animation_pointer"`
		} `json:"extensions,omitzero"`
	} `json:"target"`
}

type docKeys struct {
	Input         *integer `json:"input"`
	Output        *integer `json:"output"`
	Interpolation string   `json:"interpolation,omitempty"`
}

type docMaterial struct {
	Name string `json:"name,omitempty"`
	PBR  struct {
		BaseColorFactor          []float32      `json:"baseColorFactor,omitempty"`
		BaseColorTexture         *docTextureUse `json:"baseColorTexture,omitempty"`
		MetallicFactor           *float32       `json:"metallicFactor,omitempty"`
		RoughnessFactor          *float32       `json:"roughnessFactor,omitempty"`
		MetallicRoughnessTexture *docTextureUse `json:"metallicRoughnessTexture,omitempty"`
	} `json:"pbrMetallicRoughness"`
	NormalTexture    *docTextureUse  `json:"normalTexture,omitempty"`
	OcclusionTexture *docTextureUse  `json:"occlusionTexture,omitempty"`
	EmissiveTexture  *docTextureUse  `json:"emissiveTexture,omitempty"`
	EmissiveFactor   [3]float32      `json:"emissiveFactor,omitzero"`
	AlphaMode        string          `json:"alphaMode,omitempty"`
	AlphaCutoff      *float32        `json:"alphaCutoff,omitempty"`
	DoubleSided      bool            `json:"doubleSided,omitempty"`
	Extras           json.RawMessage `json:"extras,omitempty"`
}

type docTextureUse struct {
	Index      *integer `json:"index"`
	TexCoord   integer  `json:"texCoord,omitempty"`
	Scale      *float32 `json:"scale,omitempty"`    // of a normal map
	Strength   *float32 `json:"strength,omitempty"` // of an occlusion map
	Extensions struct {
		Transform *docUVTransform `json:"KHR_texture_transform"`
	} `json:"extensions,omitzero"`
}

type docUVTransform struct {
	Offset   [2]float32  `json:"offset"`
	Rotation float32     `json:"rotation"`
	Scale    *[2]float32 `json:"scale"`
	TexCoord *integer    `json:"texCoord"`
}

type docTexture struct {
	Sampler    *integer `json:"sampler,omitempty"`
	Source     *integer `json:"source,omitempty"`
	Extensions struct {
		WebP struct {
			Source *integer `json:"source"`
		} `json:"EXT_texture_webp"`
	} `json:"extensions,omitzero"`
}

type docSampler struct {
	MagFilter integer `json:"magFilter,omitempty"`
	WrapS     integer `json:"wrapS,omitempty"`
	WrapT     integer `json:"wrapT,omitempty"`
}

type docImage struct {
	URI        string   `json:"uri,omitempty"`
	MimeType   string   `json:"mimeType,omitempty"`
	BufferView *integer `json:"bufferView,omitempty"`
}

type docAccessor struct {
	BufferView    *integer   `json:"bufferView,omitempty"`
	ByteOffset    integer    `json:"byteOffset,omitempty"`
	ComponentType component  `json:"componentType"`
	Normalized    bool       `json:"normalized,omitempty"`
	Count         integer    `json:"count"`
	Type          string     `json:"type"`
	Min           []float64  `json:"min,omitempty"`
	Max           []float64  `json:"max,omitempty"`
	Sparse        *docSparse `json:"sparse,omitempty"`
}

type docSparse struct {
	Count   integer       `json:"count"`
	Indices docSparsePart `json:"indices"`
	Values  docSparsePart `json:"values"`
}

type docSparsePart struct {
	BufferView    *integer  `json:"bufferView"`
	ByteOffset    integer   `json:"byteOffset"`
	ComponentType component `json:"componentType,omitempty"`
}

type docBufferView struct {
	Buffer     *integer `json:"buffer"`
	ByteOffset integer  `json:"byteOffset,omitempty"`
	ByteLength integer  `json:"byteLength"`
	ByteStride integer  `json:"byteStride,omitempty"`
	Target     integer  `json:"target,omitempty"`
	Extensions struct {
		EXT *docMeshopt `json:"EXT_meshopt_compression"`
		KHR *docMeshopt `json:"KHR_meshopt_compression"`
	} `json:"extensions,omitzero"`
}

// compressed returns the view's meshopt extension, or nil if it is not compressed.
func (v *docBufferView) compressed() *docMeshopt { return cmp.Or(v.Extensions.KHR, v.Extensions.EXT) }

type docMeshopt struct {
	Buffer     *integer `json:"buffer"`
	ByteOffset integer  `json:"byteOffset"`
	ByteLength integer  `json:"byteLength"`
	ByteStride integer  `json:"byteStride"`
	Count      integer  `json:"count"`
	Mode       string   `json:"mode"`
	Filter     string   `json:"filter"`
}

type docBuffer struct {
	URI        string  `json:"uri,omitempty"`
	ByteLength integer `json:"byteLength"`
}

// A component is the type of the numbers in an accessor.
type component = integer

const (
	int8Type    component = 5120
	uint8Type   component = 5121
	int16Type   component = 5122
	uint16Type  component = 5123
	uint32Type  component = 5125
	float32Type component = 5126
)

// Primitive modes; those below triangles are points and lines.
const (
	modeTriangles = 4
	modeStrip     = 5
	modeFan       = 6
)

const nearestFilter = 9728

var componentSizes = map[component]integer{int8Type: 1, uint8Type: 1, int16Type: 2, uint16Type: 2, uint32Type: 4, float32Type: 4}

// The file's words for a Model's constants and, in typeNames, for a number of components.
var (
	typeNames          = [...]string{1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
	pathNames          = [...]string{anim.Translation: "translation", anim.Rotation: "rotation", anim.Scale: "scale", anim.Weights: "weights"}
	interpolationNames = [...]string{anim.Linear: "LINEAR", anim.Step: "STEP", anim.CubicSpline: "CUBICSPLINE"}
	alphaNames         = [...]string{skin.Opaque: "OPAQUE", skin.Mask: "MASK", skin.Blend: "BLEND"}
	wrapCodes          = [...]integer{skin.Repeat: 10497, skin.ClampToEdge: 33071, skin.MirroredRepeat: 33648}
)
