package ir

import "slices"

// A Rewriter copies a kernel through a [Builder], so that a stage can replace
// some instructions and have the result simplified.
type Rewriter struct {
	*Builder
	rule   func(old *Value) *Value
	copies map[*Value]*Value
}

// Rewrite returns a copy of a kernel without dead code. It calls rule for each
// instruction in order, which returns the new value: r.Copy(old), if it has no better.
func (r *Rewriter) Rewrite(kernel []*Value, rule func(old *Value) *Value) []*Value {
	var result []*Value
	*r = Rewriter{NewKernel(&result), rule, map[*Value]*Value{}}
	r.list(kernel)
	return Sweep(result)
}

func (r *Rewriter) list(list []*Value) {
	for _, old := range list {
		r.Pos = old.Pos
		r.copies[old] = r.rule(old)
	}
}

// New returns what has replaced a value.
func (r *Rewriter) New(old *Value) *Value {
	if old.IsConst() {
		return r.Const(old.Type, old.Bits)
	}
	return r.copies[old]
}

// NewArgs returns what has replaced the operands of an instruction.
func (r *Rewriter) NewArgs(old *Value) []*Value {
	args := make([]*Value, len(old.Args))
	for i, a := range old.Args {
		args[i] = r.New(a)
	}
	return args
}

// Copy adds an instruction like old, with the new operands.
func (r *Rewriter) Copy(old *Value) *Value {
	v := &Value{Op: old.Op, Type: old.Type, Args: r.NewArgs(old), Bits: old.Bits, Place: old.Place, Pos: old.Pos}
	switch {
	case v.Op.IsArithmetic():
		return r.Arithmetic(v.Op, v.Type, v.Args...)
	case v.Op.IsPure():
		return r.Pure(*v)
	case v.Op == Phi:
		v.Args = v.Args[:1] // the other is yet to come
	case v.Op == Rows || v.Op == Loop || v.Op == Skip:
		r.copies[old] = v
		r.Open(v, &v.Body)
		r.list(old.Body)
		for _, phi := range old.Body {
			if phi.Op == Phi {
				r.copies[phi].Args = r.NewArgs(phi)
			}
		}
		r.Close()
	}
	return r.Add(v)
}

// Sweep removes the instructions of a function or kernel that have no effect and
// whose results are not needed.
func Sweep(list []*Value) []*Value {
	var work []*Value
	live := map[*Value]bool{}
	need := func(values ...*Value) {
		for _, v := range values {
			if v != nil && !live[v] {
				live[v] = true
				work = append(work, v)
			}
		}
	}
	writers := map[*Var][]*Value{}
	for v := range All(list) {
		switch v.Op {
		case Set, Declare:
			writers[v.Var] = append(writers[v.Var], v)
		case Touch, Write, Assign, Append, Panic, Break, Forever, Store, Mark, Save, Exit, While, Rows:
			need(v)
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		need(v.Args...)
		need(v.Region())
		if v.Op == Get {
			need(writers[v.Var]...)
			delete(writers, v.Var)
		}
	}
	return keep(list, live)
}

func keep(list []*Value, live map[*Value]bool) []*Value {
	list = slices.DeleteFunc(list, func(v *Value) bool { return !live[v] })
	for _, v := range list {
		v.Body, v.Else = keep(v.Body, live), keep(v.Else, live)
	}
	return list
}
