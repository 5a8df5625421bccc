package ecs

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/schedule"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/internal/engine/world"
	"github.com/weft/weft/jobs"
)

// binder walks a user's struct once, connects its fields to a world, and notes
// what they touch. This is all the reflection that a query or a job ever needs.
type binder struct {
	world *World
	core  *world.Core
	job   *schedule.Job
	op    string
	root  reflect.Value
	role  role
	rands uint64 // Rand fields so far

	// These describe the field that is being bound.
	path  string
	tags  []string // not yet taken
	query *query.Query
}

// role is what a struct is being bound as.
type role uint8

const (
	serial role = iota
	parallel
	observer
	outside
)

// bindable is a field that this package binds.
type bindable interface{ bind(b *binder) }

var (
	queryType = reflect.TypeFor[Query]()
	worldType = reflect.TypeFor[*World]()
	poolType  = reflect.TypeFor[*jobs.Pool]()
)

const alreadyBound = "it has been added already; pass a new value for each use"

func newBinder(w *World, op string, pointer reflect.Value, r role) *binder {
	b := &binder{world: w, core: w.core(), job: &schedule.Job{}, op: op, role: r, path: "nil"}
	b.core.Scheduler.Root.MustBeIdle(op)
	if pointer.IsValid() {
		b.path = pointer.Type().String()
	}
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() || pointer.Elem().Kind() != reflect.Struct {
		b.fail("it is not a pointer to a struct; pass one, as in &Move{}")
	}
	b.root = pointer.Elem()
	b.path = b.root.Type().String()
	if b.root.Type().Name() == "" {
		b.path = "struct"
	}
	b.job.Name = b.path
	b.job.Owner.Clock = b.core.Store.Clock()
	b.job.Owner.Presents = r == outside
	if r != outside {
		b.job.Owner.Holder = pointer.Interface()
	}
	return b
}

func (b *binder) fail(remedy string, args ...any) {
	b.job.Detach()
	b.core.Store.Guard.Fail(b.op+" with "+b.path, remedy, args...)
}

// workers returns how many workers can be in the job at once, or zero if it is not parallel.
func (b *binder) workers() int {
	if b.role != parallel {
		return 0
	}
	return b.core.Scheduler.Pool.Workers()
}

func embedsQuery(t reflect.Type) bool {
	if t.Kind() != reflect.Struct || t == queryType {
		return t == queryType
	}
	for f := range t.Fields() {
		if f.Anonymous && embedsQuery(f.Type) {
			return true
		}
	}
	return false
}

func (b *binder) bindAll() {
	if embedsQuery(b.root.Type()) {
		b.query = query.New(b.core.Store, &b.job.Owner, b.path)
		b.job.Query = b.query
	}
	b.bindFields(b.root, nil)
	for _, q := range b.job.Owner.Queries {
		b.checkWholeChunks(q)
	}
}

// bindFields binds the fields of a struct, which inherit the tags that say how plain fields are used.
func (b *binder) bindFields(v reflect.Value, inherited []string) {
	path, enclosing := b.path, b.query
	for f, value := range v.Fields() {
		own := strings.FieldsFunc(f.Tag.Get("ecs"), func(c rune) bool { return c == ',' || c == ' ' })
		b.path, b.tags = path+"."+f.Name, own
		if !f.Anonymous && embedsQuery(f.Type) {
			b.query = query.New(b.core.Store, &b.job.Owner, b.path)
		}
		b.bindField(mem.Value(f.Type, value.Addr().UnsafePointer()), inherited)
		b.query = enclosing
	}
	b.path = path
}

func (b *binder) bindField(v reflect.Value, inherited []string) {
	switch field, ok := v.Addr().Interface().(bindable); {
	case ok && v.Type().PkgPath() == queryType.PkgPath(): // not a user's struct that embeds one
		field.bind(b)
		b.refuseTags()
	case v.Type() == worldType && !slices.Contains(b.tags, "unchecked"):
		b.bindWorld(v)
	case v.Type() == poolType:
		b.take("read")
		if v.IsNil() {
			v.Set(reflect.ValueOf(b.world.Pool()))
		}
		b.refuseTags()
	default:
		for _, tag := range [...]string{"read", "immutable", "unchecked"} {
			if b.take(tag) {
				inherited = append(slices.Clip(inherited), tag)
			}
		}
		b.refuseTags()
		b.bindPlain(v, inherited)
	}
}

func (b *binder) bindWorld(v reflect.Value) {
	b.take("read")
	b.refuseTags()
	switch {
	case b.role == parallel:
		b.fail("a job with a *ecs.World runs alone, so it cannot have UpdateParallel; use Update, or read through ecs.Lookup and write through ecs.Commands")
	case !v.IsNil() && v.Interface() != b.world:
		b.fail("it holds another world; leave it nil, or tag it `ecs:\"unchecked\"`")
	}
	v.Set(reflect.ValueOf(b.world))
	b.job.Exclusive = true
}

// bindPlain looks for fields to bind inside a plain Go value, and tells the scheduler what the rest refers to.
func (b *binder) bindPlain(v reflect.Value, tags []string) {
	unchecked := slices.Contains(tags, "unchecked")
	switch t := v.Type(); t.Kind() {
	case reflect.Struct:
		if !unchecked || embedsQuery(t) {
			b.bindFields(v, tags)
		}
		return
	case reflect.Array:
		if path := b.path; t.Elem().Kind() >= reflect.Array && t.Elem().Kind() != reflect.String && !unchecked {
			for i := range v.Len() {
				b.path, b.tags = path+"["+strconv.Itoa(i)+"]", nil
				b.bindField(v.Index(i), tags)
			}
			return
		}
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Func, reflect.Interface, reflect.UnsafePointer:
		if t.Kind() == reflect.Pointer && v.IsNil() && t.Implements(reflect.TypeFor[bindable]()) {
			b.fail("a nil pointer cannot be bound; drop the *")
		}
		if b.role == parallel && len(tags) == 0 {
			b.fail("all workers of UpdateParallel share what it refers to; tag it `ecs:\"read\"` if they only read it, or use ecs.Scratch, ecs.Reduce or a resource")
		}
		if !unchecked {
			b.job.Fields.AddReference(b.path, v, len(tags) > 0)
		}
	default:
	}
	if b.role == parallel && !unchecked {
		b.job.Fields.Guard(b.path, v)
	}
}

// take reports whether the field in hand has a tag, and marks the tag as understood.
func (b *binder) take(tag string) bool {
	n := len(b.tags)
	b.tags = slices.DeleteFunc(b.tags, func(other string) bool { return other == tag })
	return len(b.tags) < n
}

// takeValue is take for a tag of the form name=value, and returns the value or "".
func (b *binder) takeValue(name string) string {
	for _, tag := range b.tags {
		if value, ok := strings.CutPrefix(tag, name+"="); ok {
			b.take(tag)
			return value
		}
	}
	return ""
}

func (b *binder) refuseTags() {
	if len(b.tags) > 0 {
		b.fail(`unknown tag ecs:%q for such a field; a term takes "optional", "any", "present" and "unchecked", an index "unique", "prefabs" and "key=Field", a join "up", "optional" and "without", and a plain field "read" and "unchecked"`, b.tags[0])
	}
}

func (q *Query) bind(b *binder) {
	if q.q != nil && q.q.Owner.Holder != nil && q.q.Owner.Holder == b.job.Owner.Holder {
		b.fail(alreadyBound)
	}
	q.q = b.query
}

func (c *Commands) bind(b *binder) {
	if b.job.Commands == nil {
		b.job.Commands = b.core.NewBuffer(b.workers())
		b.job.Forkers = append(b.job.Forkers, b.job.Commands)
	}
	c.lane = b.job.Commands.Main()
}

// needsRuns refuses a field that compares with the job's previous run if it is in an observer, which has no runs.
func (b *binder) needsRuns() {
	if b.role == observer {
		b.fail("an observer has no runs between which changes or events could gather; read them in a system")
	}
}

// enclosing returns the query that the field in hand belongs to.
func (b *binder) enclosing() *query.Query {
	if b.query == nil {
		b.fail("it is part of no query; embed ecs.Query in its struct, or use an ecs.Lookup to read any entity")
	}
	return b.query
}

func (b *binder) typeOf(rt reflect.Type, use world.Use) *store.Type {
	return b.core.Type(b.op+" with "+b.path, rt, use)
}

func (b *binder) term(rt reflect.Type, r query.Role, use world.Use) *query.Field {
	if t := b.core.Store.Types.Of(rt); use == world.AsAny && t.Kind == store.Relation {
		b.linkTerm(t, r)
		return nil
	}
	t := query.Term{Type: b.typeOf(rt, use), Role: r, Name: b.path, IgnoreBit: b.take("present"), Unchecked: b.take("unchecked")}
	if r != query.Without {
		t.Optional = b.take("optional")
		if i := slices.IndexFunc(b.tags, func(tag string) bool { return tag == "any" || strings.HasPrefix(tag, "any=") }); i >= 0 && !t.Optional {
			t.Group = b.tags[i]
			b.take(t.Group)
		}
	}
	if b.role == observer && (r == query.Write || r >= query.Changed) {
		b.fail("an observer neither writes directly nor has a last run; read with ecs.Read, and change things through ecs.Commands")
	}
	return b.enclosing().Add(t)
}

// lookup returns the field of a query of its own, which matches every entity with the type.
func (b *binder) lookup(rt reflect.Type, use world.Use) *query.Field {
	q := query.New(b.core.Store, &b.job.Owner, b.path)
	q.Prefabs, q.Inactive = true, true
	t := b.typeOf(rt, use)
	b.core.Store.Index(t)
	return q.Add(query.Term{Type: t, Role: query.Read, Name: b.path, IgnoreBit: true, Unchecked: b.take("unchecked")})
}

func (b *binder) checkWholeChunks(q *query.Query) {
	if b.job.Uncut && q == b.job.Query {
		return
	}
	if slices.ContainsFunc(q.Fields, func(f *query.Field) bool { return f.Role == query.Write && f.Type.Kind == store.PerChunk }) {
		if len(q.Joins) > 0 {
			b.path = q.Joins[0].Name
			b.fail("it would cut chunks into runs, but a query with an ecs.WriteChunk sees them whole; declare UpdateParallel(ecs.Chunk, ecs.Rows)")
		}
		for _, f := range q.Fields {
			b.path = f.Name
			if f.Cuts() {
				b.fail("it would cut chunks into runs, but a query with an ecs.WriteChunk sees them whole; declare UpdateParallel(ecs.Chunk, ecs.Rows), or tag it `ecs:\"present\"` and ask IsEnabled, or use ecs.Changed")
			}
		}
	}
}
