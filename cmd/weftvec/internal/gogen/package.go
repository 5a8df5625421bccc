package gogen

import (
	"encoding/binary"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
	"github.com/weft/weft/cmd/weftvec/internal/mach"
	"github.com/weft/weft/cmd/weftvec/internal/mask"
	"github.com/weft/weft/cmd/weftvec/internal/neon"
	"github.com/weft/weft/cmd/weftvec/internal/source"
	"github.com/weft/weft/cmd/weftvec/internal/x86"
)

// A Package is all that is generated for one.
type Package struct {
	Types        *types.Package
	Declared     map[string]token.Pos // its package-level names
	Twins        []*Twin
	Pools        map[string]*mach.Pool // by GOARCH
	Dependencies *source.Dependencies
}

// A Twin is a function with the kernels of its loops.
type Twin struct {
	Func  *ir.Func
	Loops []*Loop
	// Standalone is set if it must never call the function in place of its portable form.
	Standalone bool
}

// A Loop has code for the instruction sets on which that pays, by their lanes.
type Loop struct {
	Plan  *mask.Plan
	Code  map[int]*mach.Code
	Risks map[int]Risks // of the code that has any
	name  string
}

// widths returns the lanes of all instruction sets that have code, as a set of bits.
func (l *Loop) widths() (all int) {
	for lanes := range l.Code {
		all |= lanes
	}
	return all
}

// Name returns that of the loop's assembly function, once [Files] has given it one.
func (l *Loop) Name() string { return l.name }

// The files of a package, apart from [source.OfferFile] and the assembly.
const (
	TwinsFile = "weftvec_twins.go"
	AsmFile   = "weftvec_asm.go"
	NoAsmFile = "weftvec_noasm.go"
)

const withAssembly = "!purego && !race"

// Files returns the contents of a package's files, by name.
func Files(p *Package) (map[string][]byte, error) {
	twins := newFile(p.Types, p.Declared)
	if err := twins.checkNames(); err != nil {
		return nil, err
	}
	var loops []*Loop
	for _, twin := range p.Twins {
		for _, loop := range twin.Loops {
			if len(loop.Code) > 0 {
				loop.name = twins.global(fmt.Sprint("weftvec", len(loops), "_", twin.Func.Source.Name()))
				loops = append(loops, loop)
			}
		}
	}
	for _, twin := range p.Twins {
		if err := twins.writeTwin(twin); err != nil {
			return nil, err
		}
	}
	if err := twins.writeCheck(p.Dependencies, p.Twins); err != nil {
		return nil, err
	}
	files := map[string][]byte{TwinsFile: twins.text("")}
	if len(loops) == 0 {
		return files, nil
	}

	declarations, stubs := newFile(p.Types, p.Declared), newFile(p.Types, p.Declared)
	for _, loop := range loops {
		declarations.line("//go:noescape\nfunc %s(frame %s.Pointer) (exited bool)\n", loop.name, declarations.use("unsafe"))
		stubs.line("func %s(%s.Pointer) (exited bool) { return true }\n", loop.name, stubs.use("unsafe"))
	}
	files[AsmFile] = declarations.text("(amd64 || arm64) && " + withAssembly)
	files[NoAsmFile] = stubs.text("!(amd64 || arm64) || purego || race")
	files["weftvec_amd64.s"] = assembly(loops, p.Pools["amd64"], func(l *Loop) ([]string, int) { return x86.Function(l.Code[16], l.Code[8]) })
	files["weftvec_arm64.s"] = assembly(loops, p.Pools["arm64"], func(l *Loop) ([]string, int) { return neon.Function(l.Code[4]) })
	return files, nil
}

// Offer returns a package's [source.OfferFile].
func Offer(pkg *types.Package) []byte {
	declared := map[string]token.Pos{}
	for _, name := range pkg.Scope().Names() {
		if !strings.HasPrefix(name, "weftvec") {
			declared[name] = pkg.Scope().Lookup(name).Pos()
		}
	}
	f := newFile(pkg, declared)
	f.line(`// Twins that were compiled from this package check, when the program starts, that
// their source is as it was. The build tag weftvec_nosource leaves it out.
//
//go:embed [^._]*.go
var weftvecSource %s.FS

var _ = %s.Offer(%q, weftvecSource)`, f.use("embed"), f.use(twinPath), pkg.Path())
	return f.text("!weftvec_nosource")
}

// minStack is a frame so large that the assembler begins the function with a
// check of the stack, which is also where the scheduler preempts.
const minStack = 256

func assembly(loops []*Loop, pool *mach.Pool, function func(*Loop) (lines []string, stack int)) []byte {
	var b strings.Builder
	b.WriteString(header(withAssembly) + "#include \"textflag.h\"\n")
	for _, loop := range loops {
		lines, stack := function(loop)
		fmt.Fprintf(&b, "\n// func %s(frame unsafe.Pointer) (exited bool)\nTEXT ·%[1]s(SB), 0, $%d-9\n", loop.name, max(stack, minStack))
		for _, line := range lines {
			if !strings.HasSuffix(line, ":") {
				b.WriteString("\t")
			}
			b.WriteString(line + "\n")
		}
	}
	b.WriteString("\n")
	data := append(slices.Clone(pool.Data), make([]byte, 64-len(pool.Data)%64)...)
	for offset := 0; offset < len(data); offset += 8 {
		if word := binary.LittleEndian.Uint64(data[offset:]); word != 0 {
			fmt.Fprintf(&b, "DATA %s+%d(SB)/8, $%#016x\n", mach.PoolSymbol, offset, word)
		}
	}
	fmt.Fprintf(&b, "GLOBL %s(SB), RODATA|NOPTR, $%d\n", mach.PoolSymbol, len(data))
	return []byte(b.String())
}
