package gltf

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	dracoExtension = "KHR_draco_mesh_compression"
	basisExtension = "KHR_texture_basisu"
	webpExtension  = "EXT_texture_webp"
)

// extensions are those that the reader implements.
var extensions = []string{
	"EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "KHR_meshopt_compression",
	"KHR_animation_pointer", "KHR_mesh_quantization", "KHR_texture_transform", webpExtension,
}

// harmless matches the extensions that move no vertex, so that a model is of use without
// them. Names are a vendor's prefix, a scope and a feature, and most scopes settle it.
var harmless = regexp.MustCompile(`^(VRM|VRMC_.*|[A-Z0-9]+_(` +
	`(lights?|lightmap|materials?|textures?|techniques?|packing|audio|physics|collision|collider|xmp|environment)(_.*)?|` +
	`.*_metadata|implicit_shapes|interactivity|lod|mesh_(features|manifold)|instance_features|primitive_outline|` +
	`articulations|hubs_components|node_(visibility|selectability|hoverability)))$`)

func (d *decoder) checkExtensions() error {
	implemented := func(name string) bool { return slices.Contains(extensions, name) }
	required := d.doc.ExtensionsRequired
	switch {
	case slices.Contains(required, basisExtension): // its command undoes Draco too
		return fmt.Errorf("it requires %s, which Weft cannot decode; with Khronos' KTX-Software installed, convert it by `%s`",
			basisExtension, d.conversion("ktxdecompress"))
	case slices.Contains(required, dracoExtension):
		return d.needsDraco()
	}
	lacking := slices.DeleteFunc(slices.Clone(required), func(name string) bool { return implemented(name) || harmless.MatchString(name) })
	if len(lacking) > 0 {
		return fmt.Errorf("it requires the unsupported extension %.300q; export the model without it", strings.Join(lacking, ", "))
	}
	warned := map[string]bool{}
	for i, name := range required {
		if !implemented(name) {
			warned[name] = true
			d.warnings.add(place("extensionsRequired", i, ""), "the extension %.100q is ignored; it changes no geometry", name)
		}
	}
	for i, name := range d.doc.ExtensionsUsed {
		if !implemented(name) && !warned[name] {
			d.warnings.add(place("extensionsUsed", i, ""), "the extension %.100q is ignored", name)
		}
	}
	return nil
}

func (d *decoder) needsDraco() error {
	return fmt.Errorf("it requires %s, which Weft cannot decode; convert it by `%s`", dracoExtension, d.conversion("copy"))
}

// plainPath matches the paths that mean the same to every shell, and that are no flag.
var plainPath = regexp.MustCompile(`^[\w./][\w./:-]*$`)

// conversion returns a command of glTF Transform, ready to be pasted if the file's name is safe to.
func (d *decoder) conversion(verb string) string {
	from, to := "IN.glb", "OUT.glb"
	if plainPath.MatchString(d.path) {
		from, to = d.path, strings.TrimSuffix(d.path, filepath.Ext(d.path))+".plain.glb"
	}
	return fmt.Sprintf("npx @gltf-transform/cli %s %s %s", verb, from, to)
}
