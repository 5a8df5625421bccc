package weft_test

import (
	"path"
	"slices"
	"strings"
	"testing"
)

// engine stands for the packages under internal/, other than those in layers.
const engine = "the engine"

const atomicfile = "internal/atomicfile"

// layers lists what each package, with its sub-packages, may import of ours.
// That the feature packages get by without the engine shows that the public
// API of ecs is enough.
var layers = map[string][]string{
	"jobs":      {},
	"geom":      {},
	"blob":      {},
	atomicfile:  {},
	engine:      {"jobs"},
	"ecs":       {"jobs", engine},
	"scene":     {"ecs", "blob", atomicfile, engine},
	"transform": {"ecs", "geom"},
	"anim":      {"jobs", "geom", "blob", "ecs", "scene", "transform"},
	"skin":      {"jobs", "geom", "blob", "ecs", "scene", "transform", "anim"},
	"collide":   {"jobs", "geom", "blob"},
	"physics":   {"jobs", "geom", "blob", "ecs", "scene", "transform", "anim", "skin", "collide"},
	"outfit":    {"jobs", "geom", "blob", "ecs", "scene", "transform", "anim", "skin", "collide", "physics"},
	"gltf":      {"jobs", "geom", "blob", "ecs", "scene", "transform", "anim", "skin", "collide", "physics", "outfit"},
	"inspect":   {"jobs", "ecs", "scene", engine},
}

// programs may import anything, and no library package may import them.
var programs = []string{"bench", "cmd", "examples", "docs", "internal/demo", "tools"}

// unsafeFiles are the only files, tests aside, that may import unsafe.
var unsafeFiles = []string{
	"blob/view.go",
	"geom/column.go",
	"internal/engine/mem/mem.go",
}

func within(pkg, parent string) bool { return strings.HasPrefix(pkg+"/", parent+"/") }

func layerOf(pkg string) string {
	for _, program := range programs {
		if within(pkg, program) {
			return program
		}
	}
	if pkg == atomicfile {
		return pkg
	}
	if top, _, _ := strings.Cut(pkg, "/"); top != "internal" {
		return top
	}
	return engine
}

func TestImportsPointDownwards(t *testing.T) {
	for _, file := range sources(t, ".go") {
		layer := layerOf(path.Dir(file.path))
		if layer == "." || slices.Contains(programs, layer) {
			continue
		}
		allowed, known := layers[layer]
		if !known {
			t.Errorf("%s: add %s to layers or programs", file.path, layer)
		}
		for _, imported := range file.imports(t) {
			pkg, ours := strings.CutPrefix(imported, module)
			target := layerOf(pkg)
			if !ours || target == layer || slices.Contains(allowed, target) {
				continue
			}
			// Tests may use any public package for their fixtures.
			if !file.isTest() || target == engine {
				t.Errorf("%s imports %s, but %s may import only %q", file.path, pkg, layer, allowed)
			}
		}
	}
}

func TestUnsafeStaysInNamedFiles(t *testing.T) {
	var found []string
	for _, file := range sources(t, ".go") {
		imports := file.imports(t)
		if slices.Contains(imports, "C") || strings.Contains(file.text, "\n//go:linkname") {
			t.Errorf("%s uses cgo or go:linkname", file.path)
		}
		if !file.isTest() && slices.Contains(imports, "unsafe") {
			found = append(found, file.path)
		}
	}
	if slices.Sort(found); !slices.Equal(found, unsafeFiles) {
		t.Errorf("unsafe is imported by %q,\nbut unsafeFiles names %q", found, unsafeFiles)
	}
}
