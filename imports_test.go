package weft_test

import (
	"path"
	"slices"
	"strings"
	"testing"
)

const (
	engine      = "internal/engine"
	atomicfile  = "internal/atomicfile"
	convex      = "internal/convex"
	fingerprint = "internal/fingerprint"
	imagefile   = "internal/imagefile"
	webguard    = "internal/webguard"
)

// everywhere is what any package may import: it supports generated code.
const everywhere = "twin"

// layers lists what each package, with its sub-packages, may import of ours.
// The feature packages use the public API of ecs, but for the doors below.
var layers = map[string][]string{
	"jobs":      {},
	"geom":      {},
	"blob":      {},
	atomicfile:  {},
	webguard:    {},
	imagefile:   {},
	fingerprint: {},
	convex:      {"geom"},
	"twin":      {fingerprint},
	engine:      {"jobs"},
	"ecs":       {"jobs", engine},
	"scene":     {"ecs", "blob", atomicfile, engine},
	"transform": {"ecs", "geom"},
	"anim":      {"jobs", "geom", "blob", "ecs", "scene", "transform", "skin", engine},
	"skin":      {"jobs", "geom", "blob", "ecs", "scene", "transform", imagefile},
	"collide":   {"jobs", "geom", "blob", convex},
	"physics":   {"jobs", "geom", "blob", "ecs", "scene", "transform", "anim", "skin", "collide", convex},
	"outfit":    {"jobs", "geom", "blob", "ecs", "scene", "transform", "anim", "skin", "collide", "physics"},
	"gltf":      {"jobs", "geom", "blob", "ecs", "scene", "transform", "anim", "skin", "collide", "physics", "outfit", imagefile},
	"inspect":   {"jobs", "ecs", "scene", webguard, engine},
}

// storeys orders the engine's packages, from the bottom. One may import only those on lower storeys.
var storeys = [][]string{
	{"mem", "misuse"},
	{"entity", "sidecar"},
	{"layout", "grid"},
	{"slab", "schema"},
	{"store"},
	{"relation", "index"},
	{"query"},
	{"edit", "event"},
	{"command"},
	{"schedule"},
	{"world"},
	{"view", "content"},
}

// doors lists all that a package which only visits the engine may import of it.
// A sub-package that is not named goes by the rule of its layer.
var doors = map[string][]string{
	"anim":                 {"sidecar"},
	"inspect":              {"view", "misuse"},
	"scene":                {"content", "layout", "misuse", "entity"},
	"scene/internal/codec": {"layout", "entity", "mem"},
}

// memUsers are the only packages, tests aside, that may hold memory by untyped pointer.
var memUsers = []string{
	"ecs",
	engine + "/command",
	engine + "/content",
	engine + "/edit",
	engine + "/entity",
	engine + "/event",
	engine + "/grid",
	engine + "/index",
	engine + "/layout",
	engine + "/query",
	engine + "/relation",
	engine + "/schedule",
	engine + "/sidecar",
	engine + "/slab",
	engine + "/store",
	engine + "/view",
	engine + "/world",
	"scene/internal/codec",
}

// programs may import anything, and no library package may import them.
var programs = []string{"bench", "cmd", "examples", "docs", "internal/demo", "internal/effort", "internal/menagerie", "tools"}

// unsafeFiles are the only files, tests and generated code aside, that may import unsafe.
var unsafeFiles = []string{
	"anim/move.go",
	"blob/view.go",
	"cmd/weftvec/internal/fuzz/trial/kernel.go",
	"cmd/weftvec/internal/fuzz/trial/values.go",
	"geom/column.go",
	"internal/engine/mem/mem.go",
	"physics/internal/cache/cache.go",
	"physics/internal/cache/prefetch_asm.go",
	"physics/internal/cache/prefetch_other.go",
	"twin/lanes.go",
}

func within(pkg, parent string) bool { return strings.HasPrefix(pkg+"/", parent+"/") }

func layerOf(pkg string) string {
	for _, parent := range append([]string{engine, atomicfile, convex, fingerprint, imagefile, webguard}, programs...) {
		if within(pkg, parent) {
			return parent
		}
	}
	top, _, _ := strings.Cut(pkg, "/")
	return top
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
			if !ours || target == layer || target == everywhere || slices.Contains(allowed, target) {
				continue
			}
			// Tests may use any public package for their fixtures.
			if !file.isTest() || target == engine {
				t.Errorf("%s imports %s, but %s may import only %q", file.path, pkg, layer, allowed)
			}
		}
	}
}

// engineImports returns the engine's packages that a file imports, by their last names.
func engineImports(t *testing.T, file source) (names []string) {
	for _, imported := range file.imports(t) {
		if name, ok := strings.CutPrefix(imported, module+engine+"/"); ok {
			names = append(names, name)
		}
	}
	return names
}

func storeyOf(name string) int {
	return slices.IndexFunc(storeys, func(storey []string) bool { return slices.Contains(storey, name) })
}

func TestTheEnginesPackagesKeepTheirOrder(t *testing.T) {
	for _, file := range sources(t, ".go") {
		own, inEngine := strings.CutPrefix(path.Dir(file.path), engine+"/")
		if !inEngine || file.isTest() {
			continue
		}
		if storeyOf(own) < 0 {
			t.Errorf("%s: add %s to storeys", file.path, own)
			continue
		}
		for _, name := range engineImports(t, file) {
			if storeyOf(name) >= storeyOf(own) {
				t.Errorf("%s imports %s, which is not below %s", file.path, name, own)
			}
		}
	}
}

func TestVisitorsUseTheirDoors(t *testing.T) {
	for _, file := range sources(t, ".go") {
		layer := layerOf(path.Dir(file.path))
		if _, named := doors[path.Dir(file.path)]; named {
			layer = path.Dir(file.path)
		}
		allowed, visits := doors[layer]
		for _, name := range engineImports(t, file) {
			if visits && !slices.Contains(allowed, name) {
				t.Errorf("%s imports the engine's %s, but %s may import only %q of it", file.path, name, layer, allowed)
			}
		}
	}
}

func TestMemStaysInNamedPackages(t *testing.T) {
	var found []string
	for _, file := range sources(t, ".go") {
		if !file.isTest() && slices.Contains(engineImports(t, file), "mem") {
			found = append(found, path.Dir(file.path))
		}
	}
	slices.Sort(found)
	found = slices.Compact(found)
	if !slices.Equal(found, memUsers) {
		t.Errorf("mem is imported by %q,\nbut memUsers names %q", found, memUsers)
	}
}

func TestUnsafeStaysInNamedFiles(t *testing.T) {
	var found []string
	for _, file := range sources(t, ".go") {
		imports := file.imports(t)
		if slices.Contains(imports, "C") || strings.Contains(file.text, "\n//go:linkname") {
			t.Errorf("%s uses cgo or go:linkname", file.path)
		}
		if !file.isTest() && !strings.HasPrefix(file.text, "// Code generated by weftvec") && slices.Contains(imports, "unsafe") {
			found = append(found, file.path)
		}
	}
	slices.Sort(found)
	if !slices.Equal(found, unsafeFiles) {
		t.Errorf("unsafe is imported by %q,\nbut unsafeFiles names %q", found, unsafeFiles)
	}
}
