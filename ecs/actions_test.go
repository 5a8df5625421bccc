package ecs_test

import (
	"slices"

	"github.com/weft/weft/ecs"
)

// The calls that a rig makes, on a world or through commands, and what each does to the model.

type body struct {
	Serial Serial
	Value  Value
	Shield Shield
	Items  []Item
	Charge Charge
}

type shielded struct {
	ecs.Query
	_ ecs.With[Shield]
	_ ecs.Without[Frozen]
}

type teams struct {
	ecs.Query
	Team ecs.ReadShared[Team]
}

func (r *rig) enrol(id int, e ecs.Entity) {
	r.ids, r.handles[id] = append(r.ids, id), e
	ecs.Append(r.to, r.roll, Roll{Entity: e})
}

// pick favours recent entities, so that one playback does several things to each.
func (r *rig) pick() int {
	id := r.ids[r.recent()]
	r.note("  entity", id)
	return id
}

func (r *rig) recent() int {
	return len(r.ids) - 1 - r.number(0, min(oneOf(r, 1, 5, 600), len(r.ids)-1))
}

// list picks entities: often a long stretch in order, and sometimes with gaps or repeats.
func (r *rig) list(usable func(id int) bool) (ids []int, entities []ecs.Entity) {
	first, stride := r.recent(), oneOf(r, 1, 1, 1, 2, 7, len(r.ids)-1)
	for i := range r.size(1, 1, 1, 3, 100, 600) {
		if id := r.ids[(first+i*stride)%len(r.ids)]; !r.direct || usable(id) {
			ids, entities = append(ids, id), append(entities, r.handles[id])
		}
	}
	r.note("  entities", ids[:min(len(ids), 8)], len(ids))
	return ids, entities
}

// query picks a query, and returns what it matches in the model.
func (r *rig) query() (ecs.Querier, []int) {
	var q ecs.Querier = r.shielded
	matches := func(e *modelEntity) bool { return e.on(kindShield) && !e.on(kindFrozen) }
	if team := r.number(0, 3); team < 3 {
		r.teams.Team.Only(Team{N: team})
		q, matches = r.teams, func(e *modelEntity) bool { return slices.Equal(e.parts[kindTeam], []int{team}) }
	}
	var ids []int
	for id, e := range r.model.entities {
		if matches(e) && !e.hidden() {
			ids = append(ids, id)
		}
	}
	r.note("  a query that matches", len(ids))
	return q, ids
}

// A move is one thing that a rig can do.
type move struct {
	name string
	make func(*rig)
}

var calls = []move{
	{"spawn", (*rig).spawn},
	{"destroy", (*rig).destroy},
	{"instantiate", (*rig).instantiate},
	{"join a group", (*rig).link},
	{"buffer", (*rig).items},
	{"relate", (*rig).relate},
	{"apply", (*rig).apply},
	{"modify", (*rig).modify},
	{"panic in Modify", (*rig).panicInModify},
	{"set active", (*rig).setActive},
	{"befriend", (*rig).befriend},
	{"Value", numbered(kindValue, func(n int) Value { return Value{n} })},
	{"Shield", numbered(kindShield, func(n int) Shield { return Shield{N: n} })},
	{"Team", numbered(kindTeam, func(n int) Team { return Team{N: n} })},
	{"Handle", numbered(kindHandle, func(n int) Handle { return Handle{N: n} })},
	{"Score", numbered(kindScore, func(n int) Score { return Score{N: n} })},
	{"Charge", numbered(kindCharge, func(n int) Charge { return Charge{N: n} })},
	{"Path", numbered(kindPath, func(n int) Path { return Path{[]int{n}} })},
	{"Aim", func(r *rig) { other := r.pick(); change(r, kindAim, Aim{r.handles[other]}, other) }},
	{"Tag", func(r *rig) { change(r, kindTag, Tag{}) }},
	{"Frozen", func(r *rig) { change(r, kindFrozen, Frozen{}) }},
	{"Extent", func(r *rig) { change(r, kindExtent, Extent{}) }},
	{"Prefab", func(r *rig) { change(r, kindPrefab, ecs.Prefab{}) }},
	{"switch Shield", func(r *rig) { toggle[Shield](r, kindShield) }},
	{"switch Frozen", func(r *rig) { toggle[Frozen](r, kindFrozen) }},
	{"switch Charge", func(r *rig) { toggle[Charge](r, kindCharge) }},
}

func numbered[T any](k kind, value func(int) T) func(*rig) {
	return func(r *rig) {
		n := r.number(0, 3)
		change(r, k, value(n), n)
	}
}

func (r *rig) befriend() {
	if id, other := r.pick(), r.pick(); r.model.living(id) {
		ecs.Add(r.to, r.handles[id], friends{map[string]ecs.Entity{"best": r.handles[other]}})
		r.model.add(id, kindFriends, other)
	}
}

func (r *rig) spawn() {
	n := r.size(1, 1, 5, 300)
	if len(r.model.entities) > 900 {
		n = 1
	}
	fill := func(_ int, b *body) {
		id := r.model.create()
		r.model.add(id, kindValue, 1)
		r.model.add(id, kindShield, 2)
		r.model.add(id, kindItems, 3, 4)
		r.model.add(id, kindCharge, 5)
		*b = body{Serial{id}, Value{1}, Shield{N: 2}, []Item{{A: 3, B: 4}}, Charge{N: 5}}
	}
	switch how := r.number(0, 3); how {
	case 0: // these get no handles, and only queries reach them
		r.bodies.SpawnFunc(r.to, n, fill)
	default:
		for range n {
			var b body
			fill(0, &b)
			if how == 1 {
				r.enrol(b.Serial.N, r.bodies.Spawn(r.to, b))
			} else {
				r.enrol(b.Serial.N, r.to.Spawn(b.Serial, b.Value, b.Shield, b.Items, b.Charge))
			}
		}
	}
}

func (r *rig) destroy() {
	if r.number(0, 5) == 5 {
		q, ids := r.query()
		r.to.DestroyAll(q)
		r.model.destroy(ids...)
		return
	}
	ids, entities := r.list(func(int) bool { return true })
	r.to.Destroy(entities...)
	r.model.destroy(ids...)
}

func (r *rig) instantiate() {
	prefab := r.pick()
	n := r.size(1, 1, 2, 70)
	if !r.model.living(prefab) || len(r.model.entities)+n*len(r.model.group(false, prefab)) > 1500 {
		return
	}
	for _, e := range ecs.InstantiateN(r.to, r.handles[prefab], n) {
		id := r.model.instantiate(prefab)
		ecs.Set(r.to, e, Serial{id})
		r.model.add(id, kindSerial, id)
		r.enrol(id, e)
	}
}

func (r *rig) link() {
	if root, member := r.pick(), r.pick(); r.model.living(root) {
		ecs.Append(r.to, r.handles[root], ecs.Linked{Entity: r.handles[member]})
		r.model.add(root, kindLinked, append(r.model.entities[root].parts[kindLinked], member)...)
	}
}

func (r *rig) items() {
	id, n := r.pick(), r.number(0, 5)
	if !r.model.living(id) {
		return
	}
	items, numbers := slices.Repeat([]Item{{A: n, B: id}}, n), slices.Repeat([]int{n, id}, n)
	switch r.number(0, 2) {
	case 0:
		ecs.Append(r.to, r.handles[id], items...)
		r.model.add(id, kindItems, append(r.model.entities[id].parts[kindItems], numbers...)...)
	case 1:
		ecs.SetBuffer(r.to, r.handles[id], items...)
		r.model.add(id, kindItems, numbers...)
	default:
		ecs.Remove[Item](r.to, r.handles[id])
		r.model.remove(id, kindItems)
	}
}

func (r *rig) relate() {
	l := modelLink{source: r.pick(), target: r.pick(), n: r.number(0, 3)}
	source, target, alive := r.handles[l.source], r.handles[l.target], r.model.living(l.source) && r.model.living(l.target)
	switch {
	case r.direct && !alive:
		return
	case l.n == 3:
		ecs.Unrelate[Likes](r.to, source, target)
		r.model.links = slices.DeleteFunc(r.model.links, func(o modelLink) bool { return !o.childOf && o.source == l.source && o.target == l.target })
		return
	case l.n == 0:
		l.childOf = true
		ecs.Relate(r.to, source, target, ChildOf{})
	default:
		ecs.Relate(r.to, source, target, Likes{N: l.n})
	}
	if alive {
		r.model.relate(l)
	}
}

func (r *rig) apply() {
	c := ecs.Change{Remove: []any{Tag{}, Value{}}, Add: []any{Score{N: 7}, Team{N: 1}, []Item{{A: 1, B: 2}}}}
	if r.number(0, 1) == 0 {
		// The model has no need to know, since it overwrites them.
		c.Remove = append(c.Remove, Score{}, Team{}, Item{})
	}
	ids, entities := r.list(r.model.living)
	if r.number(0, 1) == 0 {
		ecs.Apply(r.to, c, entities...)
	} else {
		var q ecs.Querier
		q, ids = r.query()
		ecs.ApplyAll(r.to, c, q)
	}
	for _, id := range ids {
		r.model.remove(id, kindTag)
		r.model.remove(id, kindValue)
		r.model.add(id, kindScore, 7)
		r.model.add(id, kindTeam, 1)
		r.model.add(id, kindItems, 1, 2)
	}
}

// holding reports whether a call that needs the component may be made, and notes if it will fail.
func (r *rig) holding(id int, k kind) bool {
	r.mustFail = r.mustFail || !r.direct && r.model.living(id) && !r.model.has(id, k)
	return !r.direct || r.model.has(id, k)
}

func (r *rig) modify() {
	if id := r.pick(); r.holding(id, kindValue) {
		ecs.Modify(r.to, r.handles[id], 3, func(v *Value, n int) { v.N = 2*v.N%1000 + n })
		if r.model.has(id, kindValue) {
			r.model.add(id, kindValue, 2*r.model.entities[id].parts[kindValue][0]%1000+3)
		}
	}
}

func (r *rig) panicInModify() {
	id := r.pick()
	if !r.model.has(id, kindValue) {
		return
	}
	modify := func() { ecs.Modify(r.to, r.handles[id], 0, func(*Value, int) { panic("tripped") }) }
	if r.direct {
		panics(r, modify, "tripped")
		return
	}
	modify()
	// Playback does not call the function if a later command takes the component away.
	r.mayFail = true
}

func (r *rig) setActive() {
	ids, entities := r.list(r.model.living)
	active := r.number(0, 2) > 0
	ecs.SetActive(r.to, active, entities...)
	for _, id := range r.model.group(false, ids...) {
		r.model.remove(id, kindInactive)
		if !active {
			r.model.add(id, kindInactive)
		}
	}
}

// change adds, sets or removes a component, in one of the ways to spell that.
func change[T any](r *rig, k kind, value T, numbers ...int) {
	m, spelling := r.model, r.number(0, 3)
	verb := r.number(0, 3)
	r.note(" ", [...]string{"add", "add", "set", "remove"}[verb], numbers, "spelling", spelling)
	switch {
	case verb <= 1:
		ids, entities := r.list(func(id int) bool { return m.canAdd(id, k) })
		switch {
		case spelling == 0:
			ecs.AddMany(r.to, entities, value)
		case spelling == 1:
			var q ecs.Querier
			q, ids = r.query()
			ecs.AddAll(r.to, q, value)
		case spelling == 2 && k != kindExtent:
			ecs.AddEach(r.to, entities, slices.Repeat([]T{value}, len(entities)))
		default:
			for _, e := range entities {
				ecs.Add(r.to, e, value)
			}
		}
		for _, id := range ids {
			m.add(id, k, numbers...)
		}
	case verb == 2 && k != kindExtent:
		ids, _ := r.list(func(int) bool { return true })
		for _, id := range ids {
			if r.holding(id, k) {
				ecs.Set(r.to, r.handles[id], value)
			}
			if m.has(id, k) {
				m.entities[id].parts[k] = slices.Clone(numbers)
			}
		}
	default:
		remove[T](r, k, spelling)
	}
}

func remove[T any](r *rig, k kind, spelling int) {
	ids, entities := r.list(func(id int) bool { return r.model.entities[id] != nil })
	switch spelling {
	case 0:
		ecs.RemoveMany[T](r.to, entities)
	case 1:
		var q ecs.Querier
		q, ids = r.query()
		ecs.RemoveAll[T](r.to, q)
	default:
		for _, e := range entities {
			if !r.direct || r.w.Alive(e) {
				ecs.Remove[T](r.to, e)
			}
		}
	}
	for _, id := range ids {
		r.model.remove(id, k)
	}
}

func toggle[T any](r *rig, k kind) {
	on := r.number(0, 2) == 0
	ids, entities := r.list(func(id int) bool { return r.model.has(id, k) })
	if r.number(0, 1) == 0 {
		var q ecs.Querier
		q, ids = r.query()
		ecs.SetEnabledAll[T](r.to, q, on)
	} else {
		for _, id := range ids {
			r.holding(id, k)
		}
		ecs.SetEnabledMany[T](r.to, entities, on)
	}
	for _, id := range ids {
		if r.model.has(id, k) {
			r.model.entities[id].off[k] = !on
		}
	}
}
