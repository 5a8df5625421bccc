package gltf

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	"github.com/weft/weft/skin"
)

// A decoded model may take baseMemory, and memoryPerByte for each byte of its
// files. Images, which are compressed, have an allowance of their own.
const (
	baseMemory      = 64 << 20
	baseImageMemory = 256 << 20
	memoryPerByte   = 64
)

// ErrMemoryLimit is in the error for a model that would take more memory than its
// size warrants. See [MemoryLimit].
var ErrMemoryLimit = errors.New("if the file is sound, raise the memory limit")

// An Option changes what [Load] and [Decode] permit.
type Option struct{ apply func(*decoder) }

// AllowOutside lets [Load] follow a model's URIs to any local file: by absolute
// path, through "..", or through a symbolic link. Use it for models that you trust.
func AllowOutside() Option { return Option{func(d *decoder) { d.allowOutside = true }} }

// MemoryLimit sets how many bytes a model's decoded geometry and animations may
// take, and how many its images may. The defaults are 64 MiB and 256 MiB, each
// plus 64 times the size of the model's files.
func MemoryLimit(bytes int64) Option { return Option{func(d *decoder) { d.memoryLimit = &bytes }} }

// Load reads a .gltf or .glb file, and the buffers and images in its folder that it
// refers to.
func Load(path string, options ...Option) (*Model, error) {
	m, err := load(path, options)
	if err != nil {
		return nil, fmt.Errorf("gltf: %s: %w", path, err)
	}
	return m, nil
}

func load(path string, options []Option) (*Model, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, bareError(err)
	}
	defer func() { _ = f.Close() }()
	data, err := readAll(f)
	if err != nil {
		return nil, err
	}
	d := newDecoder(options)
	d.path, d.folder = path, filepath.Dir(path)
	// A folder that cannot be opened matters only to a model that refers to files.
	if root, err := os.OpenRoot(d.folder); err == nil {
		defer func() { _ = root.Close() }()
		d.files = root.FS()
	}
	return d.decode(data)
}

// Decode reads the content of a .gltf or .glb file. It looks for external buffers
// and images in files, which may be nil. The model keeps no reference to data.
func Decode(data []byte, files fs.FS, options ...Option) (*Model, error) {
	d := newDecoder(options)
	d.files = files
	m, err := d.decode(data)
	if err != nil {
		return nil, fmt.Errorf("gltf: %w", err)
	}
	return m, nil
}

// A decoder turns one file into a Model. It decodes what the nodes and animations
// refer to, each thing once.
type decoder struct {
	files        fs.FS
	path         string // of the model, if it is on the disk
	folder       string // where files is on the disk, if it is
	allowOutside bool
	memoryLimit  *int64

	doc       *document
	bin       []byte
	opened    map[int64][]openedFile // by size
	buffers   map[integer][]byte
	views     map[integer][]byte // those that have been decompressed
	meshes    map[integer]*Mesh
	morphs    map[integer]morphCount // of each mesh
	instanced map[int][]int          // for a node, the new ones that have taken over its mesh
	skins     map[integer]*Skin
	materials map[integer]*Material
	textures  map[reading]*Texture            // nil if unusable
	images    map[reading]*Texture            // Image and File only; nil if unusable
	samplings map[*Texture][]skin.TextureData // of each of images

	input, spent, spentOnImages int64 // bytes
	warnings                    warnings
}

func newDecoder(options []Option) *decoder {
	d := &decoder{
		opened:    map[int64][]openedFile{},
		buffers:   map[integer][]byte{},
		views:     map[integer][]byte{},
		morphs:    map[integer]morphCount{},
		instanced: map[int][]int{},
		meshes:    map[integer]*Mesh{},
		skins:     map[integer]*Skin{},
		materials: map[integer]*Material{},
		textures:  map[reading]*Texture{},
		images:    map[reading]*Texture{},
		samplings: map[*Texture][]skin.TextureData{},
	}
	for _, o := range options {
		o.apply(d)
	}
	return d
}

func (d *decoder) decode(file []byte) (*Model, error) {
	text, bin, err := splitGLB(file)
	if err != nil {
		return nil, err
	}
	d.bin, d.input = bin, int64(len(file))
	text = bytes.TrimPrefix(bytes.TrimRight(text, "\x00 \t\r\n"), []byte("\ufeff")) // some tools pad a GLB's JSON with zeros
	d.doc, err = parse(text, &d.warnings)
	if err != nil {
		return nil, err
	}
	if where, ok := findNull(text); ok {
		d.warnings.add(where, "null is not valid here, and is read as absent or zero")
	}
	if err := d.checkExtensions(); err != nil {
		return nil, err
	}
	if err := d.doc.checkReferences(); err != nil {
		return nil, err
	}
	m := new(Model)
	for _, step := range []func(*Model) error{d.nodes, d.scene, d.animations, (*Model).validate} {
		if err := step(m); err != nil {
			return nil, err
		}
	}
	m.Warnings = d.warnings.lines()
	return m, nil
}

// spend charges the memory budget, and must be called before each allocation whose size the file chooses.
func (d *decoder) spend(bytes int64) error { return d.charge(&d.spent, baseMemory, bytes) }

func (d *decoder) spendOnImages(bytes int64) error {
	return d.charge(&d.spentOnImages, baseImageMemory, bytes)
}

func (d *decoder) charge(spent *int64, base, bytes int64) error {
	limit := base + memoryPerByte*d.input
	if d.memoryLimit != nil {
		limit = *d.memoryLimit
	}
	limit = min(limit, math.MaxInt)
	if bytes > limit-*spent {
		return fmt.Errorf("it needs %d bytes after %d for the rest, and the limit is %d for a model of this size; %w", bytes, *spent, limit, ErrMemoryLimit)
	}
	*spent += bytes
	return nil
}

// once returns cache[i], which it fills from decode if need be.
func once[K comparable, T any](cache map[K]*T, i K, decode func(K) (*T, error)) (*T, error) {
	if v, ok := cache[i]; ok {
		return v, nil
	}
	v, err := decode(i)
	cache[i] = v
	return v, err
}
