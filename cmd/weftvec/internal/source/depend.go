package source

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
	"github.com/weft/weft/internal/fingerprint"
)

// OfferFile is the file that embeds a package's source, for twin.Verify to check.
const OfferFile = "weftvec_source.go"

// Dependencies collects what a package's twins were compiled from, as the lines
// that twin.Verify checks when the program starts.
//
// A type that the twins find in memory is checked by reflection. Any other
// declaration is checked in its package's embedded source, or else by the version
// of its module. The standard library is trusted to keep its meaning.
type Dependencies struct {
	// Roots has, for each shape in the record, the memory from whose type its route
	// starts. For a package-level variable that is the type of its address.
	Roots []*ir.Memory
	// Offers are the packages that need an OfferFile from weftvec.
	Offers []*packages.Package

	program *Program
	lines   map[string]bool
	shapes  []string
	shaped  map[*types.TypeName]bool
	seen    map[ast.Node]bool
	decls   map[*File][]fingerprint.Decl
}

// NewDependencies returns an empty collection.
func (p *Program) NewDependencies() *Dependencies {
	return &Dependencies{
		program: p,
		lines:   map[string]bool{},
		shaped:  map[*types.TypeName]bool{},
		seen:    map[ast.Node]bool{},
		decls:   map[*File][]fingerprint.Decl{},
	}
}

// Record returns the lines for twin.Verify.
func (d *Dependencies) Record() []string {
	return append(slices.Sorted(maps.Keys(d.lines)), d.shapes...)
}

// AddShape records the layout of what is in a memory. Add all shapes before any function.
func (d *Dependencies) AddShape(m *ir.Memory) {
	root := m
	var route []string // from the memory outwards
	for ; ; root = root.Holder.Mem {
		if root.Kind != ir.Variable || root.Global != nil {
			route = append(route, "*")
		}
		if root.Holder == nil {
			break
		}
		for _, step := range slices.Backward(root.Holder.Path) {
			if step.Field == nil {
				route = append(route, "*")
			} else {
				route = append(route, step.Field.Name())
			}
		}
	}
	route = append(route, ".")
	slices.Reverse(route)
	name := types.TypeString(m.Elem(), (*types.Package).Name)
	if strings.ContainsAny(name, "{\"`") {
		name = "of " + m.Name
	}
	line := "type\t" + name + "\t" + fingerprint.Sum([]byte(d.shape(m.Elem())+names(m.Elem()))) + "\t" + strings.Join(route, " ")
	for i, other := range d.Roots {
		if d.shapes[i] == line && other.Global == root.Global && types.Identical(other.Type, root.Type) {
			return
		}
	}
	d.Roots = append(d.Roots, root)
	d.shapes = append(d.shapes, line)
}

// shape is [fingerprint.Shape] for the type checker's types.
func (d *Dependencies) shape(t types.Type) string {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.TypeArgs() == nil {
		d.shaped[named.Obj()] = true
	}
	switch t := t.Underlying().(type) {
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), d.shape(t.Elem()))
	case *types.Struct:
		var fields []string
		for f := range t.Fields() {
			fields = append(fields, f.Name()+" "+d.shape(f.Type()))
		}
		return "{" + strings.Join(fields, "; ") + "}"
	case *types.Basic:
		return types.Typ[t.Kind()].String()
	case *types.Pointer:
		return "ptr"
	case *types.Slice:
		return "slice"
	case *types.Map:
		return "map"
	case *types.Chan:
		return "chan"
	case *types.Signature:
		return "func"
	}
	return "interface"
}

// Add records a function or other object, and the constants and types that its
// declaration mentions.
func (d *Dependencies) Add(obj types.Object) error {
	file, decl := d.program.File(obj.Pos()), d.program.Decl(obj.Pos())
	if decl == nil || file.IsStandard() {
		return nil
	}
	definition := definitionIn(decl, obj)
	if d.seen[definition] {
		return nil
	}
	if name, ok := obj.(*types.TypeName); ok && d.shaped[name] && file.Pkg != d.program.Root {
		return nil
	}
	d.seen[definition] = true
	if e := d.program.TypeError(decl); e != nil {
		return &ir.Error{Pos: e.Pos, Reason: e.Msg, Remedy: "correct that first"}
	}
	if file.IsConditional() {
		return &ir.Error{
			Pos:    obj.Pos(),
			Reason: "a twin depends on " + obj.Name() + ", which build constraints may replace",
			Remedy: "declare it in a file that every build includes, or pass its value as an argument",
		}
	}
	if err := d.addText(file, decl, obj); err != nil {
		return err
	}
	for n := range ast.Preorder(definition) {
		id, _ := n.(*ast.Ident)
		switch used := file.Pkg.TypesInfo.Uses[id].(type) {
		case *types.Const, *types.TypeName:
			if err := d.Add(used); err != nil {
				return err
			}
		case *types.Builtin:
			if used.Pkg() == nil {
				d.addAbsence(file.Pkg, "", used.Name())
			}
		}
	}
	return nil
}

// definitionIn returns the part of a declaration that gives an object its meaning.
// A type does not depend on the others in its group, but a constant may repeat an earlier one.
func definitionIn(decl ast.Decl, obj types.Object) ast.Node {
	if group, ok := decl.(*ast.GenDecl); ok {
		for _, spec := range group.Specs {
			if t, ok := spec.(*ast.TypeSpec); ok && t.Name.Pos() == obj.Pos() {
				return t
			}
		}
	}
	return decl
}

// hasOwnOffer reports whether a package has an OfferFile that weftvec did not write.
func hasOwnOffer(pkg *packages.Package) bool {
	text, err := os.ReadFile(filepath.Join(pkg.Dir, OfferFile))
	return err == nil && !IsGenerated(text)
}

// addVersion records the version of a package's module, and reports whether it has one.
func (d *Dependencies) addVersion(pkg *packages.Package) bool {
	version := cmp.Or(pkg.Module.Replace, pkg.Module).Version
	if version != "" {
		d.lines["module\t"+pkg.Module.Path+"\t"+version] = true
	}
	return version != ""
}

func (d *Dependencies) addOffer(pkg *packages.Package) {
	if !slices.Contains(d.Offers, pkg) {
		d.Offers = append(d.Offers, pkg)
	}
}

func (d *Dependencies) addText(file *File, decl ast.Decl, obj types.Object) error {
	switch pkg, ownOffer := file.Pkg, hasOwnOffer(file.Pkg); {
	case ownOffer && slices.Contains(pkg.EmbedFiles, file.Path):
	case d.addVersion(pkg):
		return nil
	case ownOffer:
		return &ir.Error{
			Pos:    obj.Pos(),
			Reason: "a twin could not tell if " + obj.Name() + " changed",
			Remedy: "embed its file in " + filepath.Join(pkg.Dir, OfferFile),
		}
	default:
		d.addOffer(pkg)
	}

	if d.decls[file] == nil {
		text, err := os.ReadFile(file.Path)
		if err != nil {
			return err
		}
		d.decls[file] = fingerprint.Decls(text)
	}
	d.addLine(file, decl, namesOf(decl)[0].Name)
	for _, spec := range d.program.importsOf(decl) {
		d.addLine(file, spec, "an import")
	}
	return nil
}

func (d *Dependencies) addLine(file *File, node ast.Node, name string) {
	decls := d.decls[file]
	start := d.program.Fset.File(node.Pos()).Offset(node.Pos())
	i, _ := slices.BinarySearchFunc(decls, start, func(d fingerprint.Decl, start int) int { return d.End - start })
	d.lines[strings.Join([]string{"decl", file.Pkg.PkgPath, filepath.Base(file.Path), name, decls[i].Sum}, "\t")] = true
}
