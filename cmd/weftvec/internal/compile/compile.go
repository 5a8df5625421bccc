// Package compile runs weftvec's stages on a package:
//
//	source   load the Go, and find the marked functions
//	lower    Go to an IR of numbers, with calls inlined
//	mask     a loop to a kernel, with a lane for each row
//	layout   loads and stores of fields to those of whole vectors   \
//	expand   arithmetic to what the instruction set has              | for each
//	mach     instructions and registers, through x86 or neon        /  target
//	gogen    the portable form, the drivers and the files
//
// Package interp runs a kernel after any stage, as the reference for the back ends.
package compile

import (
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"

	"github.com/weft/weft/cmd/weftvec/internal/expand"
	"github.com/weft/weft/cmd/weftvec/internal/gogen"
	"github.com/weft/weft/cmd/weftvec/internal/ir"
	"github.com/weft/weft/cmd/weftvec/internal/layout"
	"github.com/weft/weft/cmd/weftvec/internal/lower"
	"github.com/weft/weft/cmd/weftvec/internal/mach"
	"github.com/weft/weft/cmd/weftvec/internal/mask"
	"github.com/weft/weft/cmd/weftvec/internal/neon"
	"github.com/weft/weft/cmd/weftvec/internal/source"
	"github.com/weft/weft/cmd/weftvec/internal/x86"
)

// Targets are the instruction sets, widest first.
var Targets = []mach.ISA{x86.AVX512, x86.AVX2, neon.ISA{}}

// Options change what is compiled.
type Options struct {
	// Always uses vector code and the portable form even where something else would
	// be quicker, so that tests reach them.
	Always bool
}

// Output is what a package compiles to.
type Output struct {
	// Files has the contents of each file, by path. Some may be in the packages
	// that twins were compiled from.
	Files map[string][]byte
	Twins []*gogen.Twin
	// Reports has one for each loop, in order.
	Reports []Report
}

// Package compiles the marked functions of a program's root. The error lists
// everything that is wrong, each with its file and line.
func Package(program *source.Program, options Options) (*Output, error) {
	c := &compiler{program: program, options: options, pools: map[string]*mach.Pool{"amd64": {}, "arm64": {}}}
	c.Files = map[string][]byte{}
	marked, errs := program.Marked()
	declared, err := program.Declared()
	errs = append(errs, err)
	var inlined []*types.Func
	dependencies := program.NewDependencies()
	for _, fn := range marked {
		lowered, err := c.function(fn)
		errs = append(errs, err, nameIsFree(fn, declared))
		if err != nil {
			continue
		}
		inlined = append(inlined, lowered.Inlined...)
		for _, m := range lowered.Memories {
			dependencies.AddShape(m)
		}
		for _, p := range lowered.Promoted {
			dependencies.AddPromotion(p)
		}
	}
	for _, fn := range inlined {
		errs = append(errs, dependencies.Add(fn))
	}
	if err := c.located(errs...); err != nil || len(marked) == 0 {
		return &c.Output, err
	}

	files, err := gogen.Files(&gogen.Package{
		Types: program.Root.Types, Declared: declared, Twins: c.Twins, Pools: c.pools, Dependencies: dependencies,
	})
	for name, text := range files {
		c.Files[filepath.Join(program.Root.Dir, name)] = text
	}
	for _, pkg := range dependencies.Offers {
		c.Files[filepath.Join(pkg.Dir, source.OfferFile)] = gogen.Offer(pkg.Types)
	}
	return &c.Output, c.located(err)
}

type compiler struct {
	Output
	program *source.Program
	options Options
	pools   map[string]*mach.Pool
}

// function compiles one marked function.
func (c *compiler) function(fn *types.Func) (*lower.Result, error) {
	lowered, err := lower.Func(c.program, fn)
	if err != nil {
		return nil, err
	}
	loops := mask.Loops(lowered.Func.Body)
	if len(loops) == 0 && lowered.Irregular != nil {
		return nil, lowered.Irregular
	}
	if len(loops) == 0 {
		return nil, &ir.Error{
			Pos:    fn.Pos(),
			Reason: fn.Name() + " has no loop over rows that does anything",
			Remedy: "write one as for i := range rows",
		}
	}
	twin := &gogen.Twin{Func: lowered.Func, Standalone: c.options.Always}
	for _, loop := range loops {
		plan, err := mask.Loop(loop)
		if err != nil {
			return nil, err
		}
		twin.Loops = append(twin.Loops, c.loop(fn, plan))
	}
	c.Twins = append(c.Twins, twin)
	return lowered, nil
}

// Prepare returns a plan's kernel, arranged and expanded for a target.
func Prepare(plan *mask.Plan, isa mach.ISA) []*ir.Value {
	return expand.Kernel(layout.Arrange(plan.Kernel, isa.Machine().Lanes, plan.Rewritable), isa.Has)
}

// loop compiles a plan for each target on which that pays.
func (c *compiler) loop(fn *types.Func, plan *mask.Plan) *gogen.Loop {
	loop := &gogen.Loop{Plan: plan, Code: map[int]*mach.Code{}, Risks: map[int]gogen.Risks{}}
	report := Report{Func: fn.Name(), Pos: c.position(plan.Loop.Pos)}
	for _, isa := range Targets {
		machine, kernel := isa.Machine(), Prepare(plan, isa)
		// A trial, so that code which is dropped leaves no constants behind.
		code := mach.Compile(isa, kernel, &mach.Pool{})
		outcome := c.judge(plan, machine, code)
		if c.options.Always {
			outcome.Used, outcome.Risks = true, gogen.Risks{}
		}
		if outcome.Used {
			if outcome.Risks != (gogen.Risks{}) {
				loop.Risks[machine.Lanes] = outcome.Risks
			}
			loop.Code[machine.Lanes] = new(mach.Compile(isa, kernel, c.pools[machine.Arch]))
			if !hasWideRows(plan) || c.options.Always {
				loop.Code[machine.Lanes].Paired = c.pair(isa, kernel, code)
			}
		}
		report.Outcomes = append(report.Outcomes, outcome)
	}
	c.Reports = append(c.Reports, report)
	return loop
}

// pair compiles a kernel for two blocks at a time, unless that would spill too much.
// It has been measured to pay only on amd64.
func (c *compiler) pair(isa mach.ISA, kernel []*ir.Value, single mach.Code) *mach.Code {
	machine := isa.Machine()
	if machine.Arch != "amd64" || len(single.Lines) > maxPaired && !c.options.Always {
		return nil
	}
	paired, most := layout.Pair(kernel, machine.Lanes), 2*single.Cost*pairedCost
	if diverges(kernel) {
		most = 2 * single.Cost * divergentPairedCost
	}
	if paired == nil || mach.Compile(isa, paired, &mach.Pool{}).Cost > most && !c.options.Always {
		return nil
	}
	return new(mach.Compile(isa, paired, c.pools[machine.Arch]))
}

// nameIsFree refuses a function whose twin's name is taken.
func nameIsFree(fn *types.Func, declared map[string]token.Pos) error {
	name := fn.Name() + source.Suffix
	pos := declared[name]
	if recv := fn.Signature().Recv(); recv != nil {
		pos = token.NoPos
		if other, path, _ := types.LookupFieldOrMethod(recv.Type(), true, fn.Pkg(), name); len(path) == 1 && other != nil {
			pos = other.Pos()
		}
	}
	if pos.IsValid() {
		return &ir.Error{Pos: pos, Reason: name + " is the name of the twin of " + fn.Name(), Remedy: "rename one of them"}
	}
	return nil
}

// located joins errors, each with its file and line.
func (c *compiler) located(errs ...error) (all error) {
	seen := map[string]bool{}
	for _, err := range errs {
		if e, ok := errors.AsType[*ir.Error](err); ok {
			lines := []string{fmt.Sprintf("%s: %v", c.position(e.Pos), e)}
			for _, call := range e.Calls {
				lines = append(lines, "\tinlined at "+c.position(call))
			}
			err = errors.New(strings.Join(lines, "\n"))
		}
		if err != nil && !seen[err.Error()] {
			seen[err.Error()] = true
			all = errors.Join(all, err)
		}
	}
	return all
}

// position returns file:line:column, without the folder if that is the package's.
func (c *compiler) position(pos token.Pos) string {
	at := c.program.Fset.Position(pos)
	if filepath.Dir(at.Filename) == c.program.Root.Dir {
		at.Filename = filepath.Base(at.Filename)
	}
	return at.String()
}
