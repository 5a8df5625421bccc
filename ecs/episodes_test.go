package ecs_test

import (
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
)

// episodes are what a rig does between its rounds of calls.
var episodes = []move{
	{"snapshot", (*rig).snapshot},
	{"restore", (*rig).restore},
	{"restore", (*rig).restore},
	{"replay", (*rig).replay},
	{"reset", (*rig).reset},
	{"idle", (*rig).idle},
	{"merge there and back", (*rig).mergeBothWays},
	{"import there and back", (*rig).importBothWays},
	{"load", (*rig).load},
	{"reload", (*rig).reload},
	{"unload", (*rig).unload},
	{"panic in a job", (*rig).panicInJob},
	{"panic in an observer", (*rig).panicInObserver},
	{"panic in RemapEntities", (*rig).panicInRemap},
	{"panic in a loop", (*rig).panicInLoop},
}

type moment struct {
	snapshot ecs.Snapshot
	hash     uint64
	knowledge
}

func (r *rig) snapshot() {
	s, err := r.w.Snapshot()
	must(r, err)
	r.moments = append(r.moments, moment{s, r.w.Hash(), r.clone()})
}

// restore goes to any moment: back, forward, on another branch or from before a Reset.
func (r *rig) restore() {
	if len(r.moments) > 0 {
		i := r.number(0, len(r.moments)-1)
		r.note("  moment", i)
		r.goTo(r.moments[i])
	}
}

func (r *rig) goTo(m moment) {
	r.w.Restore(m.snapshot)
	r.knowledge, r.level = m.clone(), nil
	same(r, r.w.Hash(), m.hash)
}

func (r *rig) replay() {
	r.snapshot()
	random := r.random
	r.round()
	first := r.w.Hash()
	r.note("and again")
	r.goTo(r.moments[len(r.moments)-1])
	r.random = random
	r.round()
	if r.w.Hash() != first {
		r.Fatalf("the replay gave another hash")
	}
}

func (r *rig) reset() {
	r.w.Reset(r.random.Uint64())
	r.level = nil
	r.begin()
}

// idle lasts long enough for empty tables to be retired.
func (r *rig) idle() {
	r.cast.settle(r)
	for range oneOf(r, 70, 140) {
		step(r, r.w)
	}
}

func (r *rig) mergeBothWays() {
	for id := range r.model.entities {
		r.model.depart(id)
	}
	there, err := r.abroad.Merge(r.w)
	must(r, err)
	same(r, r.w.Len(), 0)
	must(r, r.w.Check())
	back, err := r.w.Merge(r.abroad)
	must(r, err)
	r.roll, r.level = back(there(r.roll)), nil
}

func (r *rig) importBothWays() {
	ids, entities := r.list(r.model.living)
	part := r.model.cut(ids...)
	for _, id := range part.ids() {
		for _, member := range part.entities[id].parts[kindLinked] {
			if r.model.has(member, kindDestroyed) { // unlike a scene, Import takes those that linger
				part.entities[member] = r.model.entities[member]
			}
		}
	}
	for id := range part.entities {
		r.model.depart(id)
		delete(r.model.entities, id)
	}
	r.model.dropDeadLinks()
	there, err := r.abroad.Import(r.w, entities...)
	must(r, err)
	must(r, r.abroad.Check())
	r.verify()
	for i, e := range entities {
		entities[i] = there(e)
	}
	var back func(ecs.Entity) ecs.Entity
	if r.number(0, 1) == 0 {
		back, err = r.w.Merge(r.abroad)
	} else {
		back, err = r.w.Import(r.abroad, entities...)
	}
	must(r, err)
	same(r, r.abroad.Len(), 0)
	copies := map[int]int{}
	r.model.paste(part, copies)
	for i, id := range ids {
		r.enrol(copies[id], back(entities[i]))
	}
}

// A level is a scene, with its model and its latest instance.
type level struct {
	scene    *scene.Scene
	instance *scene.Instance
	model    *model
	copies   map[int]int
}

var rigTypes = scene.Types{
	"Serial": Serial{}, "Value": Value{}, "Tag": Tag{}, "Path": Path{}, "Aim": Aim{}, "Shield": Shield{}, "Frozen": Frozen{},
	"Team": Team{}, "Item": Item{}, "Extent": Extent{}, "Handle": Handle{}, "Score": Score{}, "Charge": Charge{},
	"Friends": friends{}, "Likes": Likes{}, "ChildOf": ChildOf{},
	"Brand": scene.Type{Value: Brand{}, Transient: true}, "Legacy": scene.Type{Value: Legacy{}, Transient: true},
}

func (r *rig) load() {
	ids, entities := r.list(r.model.living)
	if len(ids) == 0 || len(r.model.entities) > 900 {
		return
	}
	l := &level{model: r.model.cut(ids...), copies: map[int]int{}}
	var err error
	l.scene, _, err = scene.Capture(r.w, rigTypes, scene.Only(entities...))
	must(r, err)
	l.instance, err = l.scene.Load(r.w, rigTypes)
	must(r, err)
	r.model.paste(l.model, l.copies)
	r.level = l

	// Later calls can name the copies that their serials tell apart.
	bySerial := map[int][]int{}
	for id, e := range l.model.entities {
		bySerial[e.parts[kindSerial][0]] = append(bySerial[e.parts[kindSerial][0]], id)
	}
	for _, e := range l.instance.Entities() {
		if alike := bySerial[get[Serial](r, r.w, e).N]; len(alike) == 1 {
			r.enrol(l.copies[alike[0]], e)
		}
	}
}

func (r *rig) reload() {
	if l := r.level; l != nil {
		for id, copied := range l.copies {
			if l.model.has(id, kindPrefab) && r.model.living(copied) {
				r.model.depart(copied)
			}
		}
		must(r, l.instance.Reload(l.scene))
		r.model.paste(l.model, l.copies)
		r.model.reloaded = true
	}
}

func (r *rig) unload() {
	if l := r.level; l != nil {
		l.instance.Unload()
		for _, id := range l.model.ids() {
			r.model.destroy(l.copies[id])
		}
		r.level = nil
	}
}

func (r *rig) panicInJob() {
	r.cast.tripping = true
	r.cast.update(r)
}

// The change is complete before the panic is raised.
func (r *rig) panicInObserver() {
	id := r.pick()
	if !r.model.living(id) {
		return
	}
	o := r.w.AddObserver("trip", ecs.OnDestroy(), &teller[wide]{tell: func(ecs.Chunk) { panic("tripped") }})
	defer o.Remove()
	to := oneOf[ecs.Target](r, r.w, r.cmd)
	panics(r, func() {
		to.Destroy(r.handles[id])
		must(r, r.cmd.Playback())
	}, "tripped")
	r.model.destroy(id)
}

// touchy cannot be remapped.
type touchy struct{ Of map[int]ecs.Entity }

func (*touchy) RemapEntities(func(ecs.Entity) ecs.Entity) { panic("tripped") }

// The call is refused, and leaves nothing behind.
func (r *rig) panicInRemap() {
	id := r.pick()
	if !r.model.living(id) {
		return
	}
	e := r.handles[id]
	ecs.Add(r.w, e, touchy{map[int]ecs.Entity{0: e}})
	before := r.w.Hash()
	oneOf(r,
		func() { panics(r, func() { r.w.Instantiate(e) }, "tripped") },
		func() { r.cmd.Instantiate(e); says(r, r.cmd.Playback(), "tripped") },
		func() { _, err := r.abroad.Import(r.w, e); says(r, err, "tripped") },
		func() { _, err := r.abroad.Merge(r.w); says(r, err, "tripped") },
	)()
	same(r, r.w.Hash(), before)
	same(r, r.abroad.Len(), 0)
	ecs.Remove[touchy](r.w, e)
}

// What the loop wrote before its panic counts, and the next change goes ahead.
func (r *rig) panicInLoop() {
	id := r.pick()
	if !r.model.has(id, kindScore) || r.model.entities[id].hidden() {
		return
	}
	q := ecs.NewQuery[writing[Score]](r.w)
	panics(r, func() {
		for c := range q.Chunks() {
			if i := slices.Index(c.Entities(), r.handles[id]); i >= 0 {
				q.W.At(c, i).N = 99
				panic("tripped")
			}
		}
	}, "tripped")
	r.model.add(id, kindScore, 99)
	r.spawn()
}
