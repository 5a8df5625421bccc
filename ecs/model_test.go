package ecs_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/weft/weft/ecs"
)

// model is a world made of plain maps, which the property tests compare real ones with.
type model struct {
	entities map[int]*modelEntity
	links    []modelLink // oldest first
	lastID   int

	// departures has each entity that has lost its Value since the last check, as it was just before.
	departures []*modelEntity
	// reloaded is set once a scene has been reloaded, which promises no order for the links that it mends.
	reloaded bool
}

type kind int

const (
	kindSerial kind = iota // names an entity in descriptions; its copies share it
	kindValue
	kindTag
	kindPath
	kindAim
	kindShield
	kindFrozen
	kindTeam
	kindItems
	kindExtent
	kindHandle
	kindScore
	kindCharge
	kindFriends
	kindLinked
	kindPrefab
	kindInactive
	kindDestroyed
	kindCount
)

// referring lists the kinds whose numbers are model ids.
var referring = []kind{kindAim, kindFriends, kindLinked}

type (
	Serial struct{ N int }
	Charge struct {
		ecs.Tracked
		ecs.Enableable
		N int
	}
)

// modelEntity holds every component as a list of numbers. References are model ids.
type modelEntity struct {
	parts map[kind][]int
	off   map[kind]bool
}

type modelLink struct {
	childOf           bool // and otherwise Likes
	source, target, n int
}

func (e *modelEntity) has(k kind) bool { _, ok := e.parts[k]; return ok }
func (e *modelEntity) on(k kind) bool  { return e.has(k) && !e.off[k] }

func (e *modelEntity) clone() *modelEntity {
	c := &modelEntity{maps.Clone(e.parts), maps.Clone(e.off)}
	for k, v := range c.parts {
		c.parts[k] = slices.Clone(v)
	}
	return c
}

// renamed returns a copy with other references.
func (e *modelEntity) renamed(rename func(int) int) *modelEntity {
	c := e.clone()
	for _, k := range referring {
		for i, ref := range c.parts[k] {
			c.parts[k][i] = rename(ref)
		}
	}
	return c
}

func (e *modelEntity) hidden() bool { return e.has(kindPrefab) || e.has(kindInactive) }

func (m *model) clone() *model {
	c := &model{entities: map[int]*modelEntity{}, links: slices.Clone(m.links), lastID: m.lastID, reloaded: m.reloaded}
	for id, e := range m.entities {
		c.entities[id] = e.clone()
	}
	return c
}

func (m *model) create() int {
	m.lastID++
	m.entities[m.lastID] = &modelEntity{map[kind][]int{kindSerial: {m.lastID}}, map[kind]bool{}}
	return m.lastID
}

// living reports whether an entity is there and does not linger.
func (m *model) living(id int) bool {
	return m.entities[id] != nil && !m.entities[id].has(kindDestroyed)
}

func (m *model) has(id int, k kind) bool { return m.entities[id] != nil && m.entities[id].has(k) }

func (m *model) canAdd(id int, k kind) bool { return m.living(id) || m.has(id, k) }

func (m *model) add(id int, k kind, value ...int) {
	if m.canAdd(id, k) {
		if k == kindPrefab {
			m.depart(id)
		}
		m.entities[id].parts[k] = slices.Clone(value)
		delete(m.entities[id].off, k)
	}
}

func (m *model) depart(id int) {
	if e := m.entities[id]; e.has(kindValue) && !e.has(kindPrefab) {
		m.departures = append(m.departures, e.clone())
	}
}

func (m *model) remove(id int, k kind) {
	if e := m.entities[id]; e != nil {
		if k == kindValue {
			m.depart(id)
		}
		delete(e.parts, k)
		delete(e.off, k)
		if e.has(kindDestroyed) && !e.has(kindHandle) {
			delete(m.entities, id)
		}
	}
}

// group returns the living among ids, their linked groups, and if cascade is set, their children.
func (m *model) group(cascade bool, ids ...int) []int {
	var all []int
	seen := map[int]bool{}
	for work := slices.Clone(ids); len(work) > 0; work = work[1:] {
		if id := work[0]; m.living(id) && !seen[id] {
			seen[id], all = true, append(all, id)
			work = append(work, m.entities[id].parts[kindLinked]...)
			for _, l := range m.links {
				if cascade && l.childOf && l.target == id {
					work = append(work, l.source)
				}
			}
		}
	}
	return all
}

func (m *model) destroy(ids ...int) {
	for _, id := range m.group(true, ids...) {
		m.depart(id)
		if e := m.entities[id]; e.has(kindHandle) {
			*e = modelEntity{map[kind][]int{kindHandle: e.parts[kindHandle], kindDestroyed: nil}, map[kind]bool{}}
		} else {
			delete(m.entities, id)
		}
	}
	m.dropDeadLinks()
}

func (m *model) dropDeadLinks() {
	m.links = slices.DeleteFunc(m.links, func(l modelLink) bool { return !m.living(l.source) || !m.living(l.target) })
}

// cut returns a model of some entities with their linked groups, and the links among those.
func (m *model) cut(ids ...int) *model {
	part := &model{entities: map[int]*modelEntity{}, links: slices.Clone(m.links)}
	for _, id := range m.group(false, ids...) {
		part.entities[id] = m.entities[id].clone()
	}
	part.dropDeadLinks()
	return part
}

func (m *model) ids() []int { return slices.Sorted(maps.Keys(m.entities)) }

// paste gives the entities of part to their copies, and makes those copies that are missing.
func (m *model) paste(part *model, copies map[int]int) {
	for _, id := range part.ids() {
		if !m.living(copies[id]) {
			copies[id] = m.create()
			clear(m.entities[copies[id]].parts)
		}
	}
	for id, original := range part.entities {
		e := m.entities[copies[id]]
		for k, value := range original.renamed(func(ref int) int { return copies[ref] }).parts {
			if k == kindLinked { // members that were attached later stay, after the given ones
				dropped := func(member int) bool { return !m.living(member) || slices.Contains(value, member) }
				value = append(value, slices.DeleteFunc(e.parts[k], dropped)...)
			}
			e.parts[k], e.off[k] = value, original.off[k]
		}
	}
	for _, l := range part.links {
		m.relate(modelLink{l.childOf, copies[l.source], copies[l.target], l.n})
	}
}

func (m *model) instantiate(prefab int) int {
	copies := map[int]int{}
	members := m.group(false, prefab)
	for _, id := range members {
		copies[id] = m.create()
	}
	renamed := func(id int) int { return cmp.Or(copies[id], id) }
	for _, id := range members {
		e := m.entities[id].renamed(renamed)
		delete(e.parts, kindPrefab)
		delete(e.parts, kindHandle)
		m.entities[copies[id]] = e
	}
	for _, l := range m.links {
		if copies[l.source] != 0 {
			m.links = append(m.links, modelLink{l.childOf, copies[l.source], renamed(l.target), l.n})
		}
	}
	return copies[prefab]
}

func (m *model) relate(link modelLink) {
	for i, l := range m.links {
		if l.childOf == link.childOf && l.source == link.source && l.target == link.target {
			m.links[i] = link
			return
		}
	}
	m.links = slices.DeleteFunc(m.links, func(l modelLink) bool { return link.childOf && l.childOf && l.source == link.source })
	m.links = append(m.links, link)
}

// description is an entity with serials in place of ids, so that worlds can be compared up to renaming.
type description struct {
	parts [kindCount]string
	off   [kindCount]bool
	links string
}

func (d *description) set(k kind, value ...int) {
	text := []byte{'+'}
	for _, n := range value {
		text = append(text, byte(n), byte(n>>8))
	}
	d.parts[k] = string(text)
}

func (d *description) setLinks(links []modelLink, unordered bool) {
	texts := make([]string, len(links))
	for i, l := range links {
		texts[i] = fmt.Sprint(l.childOf, l.target, l.n)
	}
	if unordered {
		slices.Sort(texts)
	}
	d.links = strings.Join(texts, ";")
}

func (d description) String() string {
	var text strings.Builder
	for k, part := range d.parts {
		if part != "" {
			fmt.Fprintf(&text, "kind %d: %v off=%v, ", k, []byte(part[1:]), d.off[k])
		}
	}
	return text.String() + "links: " + d.links + "\n"
}

func (m *model) describe() map[description]int {
	serial := func(id int) int {
		if !m.living(id) {
			return 0
		}
		return m.entities[id].parts[kindSerial][0]
	}
	links := map[int][]modelLink{}
	for _, childOf := range []bool{false, true} {
		for _, l := range m.links {
			if l.childOf == childOf {
				links[l.source] = append(links[l.source], modelLink{childOf: childOf, target: serial(l.target), n: l.n})
			}
		}
	}
	all := map[description]int{}
	for id, e := range m.entities {
		var d description
		for k, value := range e.parts {
			if slices.Contains(referring, k) {
				value = slices.Clone(value)
				for i, ref := range value {
					value[i] = serial(ref)
				}
			}
			d.set(k, value...)
			d.off[k] = e.off[k]
		}
		d.setLinks(links[id], m.reloaded)
		all[d]++
	}
	return all
}

type everything struct {
	ecs.Query
	_       ecs.With[ecs.Prefab]   `ecs:"optional"`
	_       ecs.With[ecs.Inactive] `ecs:"optional"`
	_       ecs.Without[Roll]
	Likes   ecs.Related[Likes]
	ChildOf ecs.Related[ChildOf]
}

func describePart[T any](w *ecs.World, e ecs.Entity, d *description, k kind, numbers func(T) []int) {
	if v, ok := ecs.Get[T](w, e); ok {
		d.set(k)
		if numbers != nil {
			d.set(k, numbers(v)...)
		}
		d.off[k] = !ecs.IsEnabled[T](w, e)
	}
}

func describeWorld(w *ecs.World, q *everything, unordered bool) map[description]int {
	serial := func(e ecs.Entity) int { s, _ := ecs.Get[Serial](w, e); return s.N }
	all := map[description]int{}
	for _, e := range q.AppendEntities(nil) {
		var d description
		describePart(w, e, &d, kindSerial, func(v Serial) []int { return []int{v.N} })
		describePart(w, e, &d, kindValue, func(v Value) []int { return []int{v.N} })
		describePart(w, e, &d, kindPath, func(v Path) []int { return v.Steps })
		describePart(w, e, &d, kindAim, func(v Aim) []int { return []int{serial(v.At)} })
		describePart(w, e, &d, kindShield, func(v Shield) []int { return []int{v.N} })
		describePart(w, e, &d, kindTeam, func(v Team) []int { return []int{v.N} })
		describePart(w, e, &d, kindHandle, func(v Handle) []int { return []int{v.N} })
		describePart(w, e, &d, kindScore, func(v Score) []int { return []int{v.N} })
		describePart(w, e, &d, kindCharge, func(v Charge) []int { return []int{v.N} })
		describePart(w, e, &d, kindFriends, func(v friends) []int { return []int{serial(v.Of["best"])} })
		describePart[Tag](w, e, &d, kindTag, nil)
		describePart[Frozen](w, e, &d, kindFrozen, nil)
		describePart[Extent](w, e, &d, kindExtent, nil)
		describePart[ecs.Prefab](w, e, &d, kindPrefab, nil)
		describePart[ecs.Inactive](w, e, &d, kindInactive, nil)
		describePart[ecs.Destroyed](w, e, &d, kindDestroyed, nil)
		var items, members []int
		for _, item := range ecs.Elements[Item](w, e) {
			items = append(items, item.A, item.B)
		}
		for _, member := range ecs.Elements[ecs.Linked](w, e) {
			members = append(members, serial(member.Entity))
		}
		if ecs.Has[Item](w, e) {
			d.set(kindItems, items...)
		}
		if ecs.Has[ecs.Linked](w, e) {
			d.set(kindLinked, members...)
		}
		var links []modelLink
		for target, likes := range q.Likes.Targets(e) {
			links = append(links, modelLink{target: serial(target), n: likes.N})
		}
		for target := range q.ChildOf.Targets(e) {
			links = append(links, modelLink{childOf: true, target: serial(target)})
		}
		d.setLinks(links, unordered)
		all[d]++
	}
	return all
}
