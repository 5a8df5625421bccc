package layout

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/weft/weft/internal/engine/entity"
)

// Go cannot make a named type at run time. A struct that is defined then carries its
// name in the tag of a first field of size zero. Tags are part of a type's identity,
// so the same fields under two names are two types, and under one name, one.

// nameplate is the type of that field. No other package can declare one.
type nameplate struct{}

// Define returns a struct type with the given fields, and a name of the form "package.Name".
func Define(name string, fields []reflect.StructField) reflect.Type {
	plate := reflect.TypeFor[nameplate]()
	first := reflect.StructField{Name: "_", PkgPath: plate.PkgPath(), Type: plate, Tag: reflect.StructTag("name:" + strconv.Quote(name))}
	return reflect.StructOf(append([]reflect.StructField{first}, fields...))
}

// NameOf returns the package and the name of a type that a package has declared, or
// that Define has made. For any other the package is empty, and the name is how Go spells it.
func NameOf(t reflect.Type) (pkg, name string) {
	switch {
	case t.Name() != "":
		return t.PkgPath(), t.Name()
	case t.Kind() == reflect.Struct && t.NumField() > 0 && t.Field(0).Type == reflect.TypeFor[nameplate]():
		pkg, name, _ = strings.Cut(t.Field(0).Tag.Get("name"), ".")
		return pkg, name
	}
	return "", t.String()
}

// Named reports whether a package has declared t, or Define has made it.
func Named(t reflect.Type) bool {
	if t.Name() != "" || t.Kind() != reflect.Struct {
		return t.PkgPath() != ""
	}
	pkg, _ := NameOf(t)
	return pkg != ""
}

// Spell returns what a message calls a type, as in "game.Health" or "[]game.Waypoint".
func Spell(t reflect.Type) string {
	switch {
	case t == reflect.TypeFor[entity.Entity]():
		return "ecs.Entity" // the alias by which users know it
	case t.Name() != "":
	case t.Kind() == reflect.Slice:
		return "[]" + Spell(t.Elem())
	case t.Kind() == reflect.Pointer:
		return "*" + Spell(t.Elem())
	case Named(t):
		pkg, name := NameOf(t)
		return pkg + "." + name
	}
	return t.String()
}
