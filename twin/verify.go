package twin

import (
	"embed"
	"fmt"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/weft/weft/internal/fingerprint"
)

// offered holds an embed.FS for each import path. It is the only way for a twin
// to see the source of a callee, since a package cannot embed another's files.
var offered sync.Map

// Offer lets [Verify] read the source of a package that has twins, or that twins
// were compiled from. The result is only there so that a package can call it
// while it initialises its variables.
func Offer(pkg string, files embed.FS) bool {
	offered.Store(pkg, files)
	return true
}

// Verify panics, saying to regenerate the twins of pkg, if something that they
// were compiled from has changed. The record has a line for each such thing:
//
//	decl PACKAGE FILE NAME SUM    a declaration in offered source
//	absent PACKAGE RECEIVER NAME  a function or method that would hide another
//	module PATH VERSION           a module that offers none
//	type NAME SUM ROUTE           the shape and names of a type, reached from the next of types
//
// Fields are separated by tabs.
func Verify(pkg, record string, types ...reflect.Type) {
	files := map[[2]string][]fingerprint.Decl{}
	for line := range strings.Lines(strings.TrimSpace(record)) {
		what, same := "this version of package twin", false
		switch f := strings.Split(strings.TrimSpace(line), "\t"); {
		case f[0] == "decl" && len(f) == 5:
			what, same = f[3]+" in "+f[1]+"/"+f[2], declared(files, f[1], f[2], f[4])
		case f[0] == "absent" && len(f) == 4:
			what, same = "the meaning of "+strings.TrimPrefix(f[2]+"."+f[3], ".")+" in "+f[1], absent(f[1], f[2], f[3])
		case f[0] == "module" && len(f) == 3:
			what, same = "the module "+f[1], linked(f[1], f[2])
		case f[0] == "type" && len(f) == 4 && len(types) > 0:
			t := follow(types[0], f[3])
			what, same = "the type "+f[1], fingerprint.Sum([]byte(fingerprint.Shape(t)+names(t))) == f[2]
			types = types[1:]
		}
		if !same {
			panic(fmt.Sprintf("weftvec: %s has changed since the twins of %s were generated; regenerate them: run go generate in that package", what, pkg))
		}
	}
}

// follow returns the type at the end of a route: a dot, then the names of fields,
// with * for an element. It stops where the route no longer leads anywhere.
func follow(t reflect.Type, route string) reflect.Type {
	for _, step := range strings.Fields(route)[1:] {
		switch kind := t.Kind(); {
		case step == "*" && (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Array):
			t = t.Elem()
		case kind == reflect.Struct:
			if field, ok := t.FieldByName(step); ok {
				t = field.Type
			}
		}
	}
	return t
}

// names lists the named types within a type, without their packages or type
// arguments. They decide which methods are called.
func names(t reflect.Type) (list string) {
	if t.PkgPath() != "" && t.Kind() != reflect.UnsafePointer {
		name, _, _ := strings.Cut(t.Name(), "[")
		list = " " + name
	}
	switch t.Kind() {
	case reflect.Array:
		list += names(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			list += "," + names(f.Type)
		}
	}
	return list
}

// declared reports whether a file still has a declaration. It keeps what it has read in files.
func declared(files map[[2]string][]fingerprint.Decl, pkg, file, sum string) bool {
	if !withSource {
		return true
	}
	decls, read := files[[2]string{pkg, file}]
	if source, ok := offered.Load(pkg); ok && !read {
		text, _ := source.(embed.FS).ReadFile(file) // a file that has gone declares nothing
		decls = fingerprint.Decls(text)
		files[[2]string{pkg, file}] = decls
	}
	return slices.ContainsFunc(decls, func(d fingerprint.Decl) bool { return d.Sum == sum })
}

// linked reports whether the program has no other version of a module.
func linked(path, version string) bool {
	info, ok := debug.ReadBuildInfo()
	return !ok || !slices.ContainsFunc(info.Deps, func(m *debug.Module) bool {
		used := m
		if m.Replace != nil {
			used = m.Replace
		}
		return m.Path == path && used.Version != version
	})
}
