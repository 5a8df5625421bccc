package format

import (
	"slices"
	"strconv"
	"strings"

	"github.com/weft/weft/scene/internal/shape"
)

// FromJSON returns the binary form of a scene that is in JSON form.
func FromJSON(data []byte) ([]byte, error) {
	if !IsJSON(data) {
		return nil, Scene.Stranger(data)
	}
	d, err := newDocument(data)
	if err != nil {
		return nil, err
	}
	p := jsonReader{
		document: d, budget: min(Budget(len(data)), MaxSize),
		types: map[string]*Type{}, blobs: map[string]int{}, ids: map[string]int{},
	}
	p.scene()
	if p.err != nil {
		return nil, p.err
	}
	p.file.Sort()
	return p.file.Encode()
}

type jsonReader struct {
	*document
	file   File
	types  map[string]*Type
	blobs  map[string]int // indices by label
	ids    map[string]int // of entities, by label
	budget int64          // for the zeros that stand for values left out
}

func (p *jsonReader) scene() {
	// The version comes first, since a newer format may have other keys.
	version := absent
	for key, v := range p.members(0) {
		if key == "weft" {
			version = v
		}
	}
	if version == absent {
		p.fail(0, `this is not a Weft scene: it has no key "weft" with the format version`)
	} else if err := checkVersion(p.integer(version, shape.Of(shape.Uint32))); err != nil {
		p.fail(version, "%w", err)
	}
	const types, blobs, entities, links, extras = 1, 2, 3, 4, 5
	top := p.object(0, "weft", "types", "blobs", "entities", "links", "extras")
	for name, v := range p.members(top[types]) {
		p.typ(name, v)
	}
	for v := range p.elements(top[blobs]) {
		p.blob(v)
	}
	p.entities(top[entities])
	seen := map[string]bool{}
	for name, v := range p.members(top[links]) {
		if seen[name] {
			p.fail(v-1, "the key %q is repeated", name)
		}
		seen[name] = true
		p.links(name, v)
	}
	for v := range p.elements(top[extras]) {
		parts := p.object(v, "tag", "data")
		x := Extra{p.string(parts[0]), p.base64(parts[1])}
		p.file.Extras = append(p.file.Extras, x)
		if !isOptional(x.Tag) {
			p.fail(v, "the tag of an extra record is four ASCII characters, the first a lower-case letter")
		}
	}
}

// label returns the number or string that stands for an entity or a blob.
func (p *jsonReader) label(v value) string {
	raw := p.raw(v)
	if raw[0] == '"' {
		return p.string(v)
	}
	if raw[0] != '-' && (raw[0] < '0' || raw[0] > '9') {
		p.mismatch(v, "an id, which is a number or a string")
	}
	return string(raw)
}

func (p *jsonReader) define(labels map[string]int, v value, index int) {
	label := p.label(v)
	if _, taken := labels[label]; taken {
		p.fail(v, "the id %.40s is used twice", p.raw(v))
	}
	labels[label] = index
}

func (p *jsonReader) lookUp(labels map[string]int, v value, what string) int {
	index, ok := labels[p.label(v)]
	if !ok {
		p.fail(v, "no %s has the id %.40s", what, p.raw(v))
	}
	return index
}

// require reports whether an object has values for the given keys, which come first in parts.
func (p *jsonReader) require(object value, parts []value, keys ...string) bool {
	for i, key := range keys {
		if p.isNull(parts[i]) {
			p.fail(object, "the key %q is missing", key)
		}
	}
	return p.err == nil
}

func (p *jsonReader) typ(name string, v value) {
	parts := p.object(v, "shape", "role", "enableable")
	role := 0
	if !p.isNull(parts[1]) {
		role = slices.Index(roleNames, p.string(parts[1]))
		if role < 0 {
			p.mismatch(parts[1], "one of the roles "+strings.Join(roleNames, ", "))
		}
	}
	if !p.require(v, parts, "shape") {
		return
	}
	t, err := new(File).NewType(name, Role(role), p.bool(parts[2]), p.string(parts[0]))
	if err != nil {
		p.fail(parts[0], "%w", err)
	} else if p.types[name] != nil {
		p.fail(v-1, "the key %q is repeated", name)
	}
	p.types[name] = t
	p.file.Types = append(p.file.Types, t)
}

func (p *jsonReader) blob(v value) {
	parts := p.object(v, "id", "layout", "data", "packed")
	if !p.require(v, parts, "id", "layout", "data") {
		return
	}
	p.define(p.blobs, parts[0], len(p.file.Blobs))
	layout, err := strconv.ParseUint(p.string(parts[1]), 16, 64)
	if err != nil {
		p.mismatch(parts[1], "16 hexadecimal digits")
	}
	p.file.Blobs = append(p.file.Blobs, Blob{layout, p.base64(parts[2]), p.bool(parts[3])})
}

// named returns the type that a key names, or nil.
func (p *jsonReader) named(name string, key value, relation bool) *Type {
	switch t := p.types[name]; {
	case t == nil:
		p.fail(key, `the type %.60q is not under "types"; add it there`, name)
	case t.Role == Relation && !relation:
		p.fail(key, `%s is a relation; list its links under "links"`, name)
	case t.Role != Relation && relation:
		p.fail(key, `%s is a component; to make it a relation, give it that role under "types"`, name)
	default:
		return t
	}
	return nil
}

// entities reads the ids first, since a reference may come before its entity.
func (p *jsonReader) entities(list value) {
	var entities [][]value
	for v := range p.elements(list) {
		parts := p.object(v, "id", "components", "off")
		if !p.isNull(parts[0]) {
			p.define(p.ids, parts[0], len(entities))
		}
		entities = append(entities, parts)
	}
	for i := 0; i < len(entities) && p.err == nil; i++ {
		p.entity(entities[i][1], entities[i][2])
	}
}

func (p *jsonReader) entity(components, switchedOff value) {
	type component struct {
		typ *Type
		v   value
		off bool
	}
	var list []component
	for name, v := range p.members(components) {
		if t := p.named(name, v-1, false); t != nil {
			list = append(list, component{typ: t, v: v})
		}
	}
	slices.SortStableFunc(list, func(a, b component) int { return byName(a.typ, b.typ) })
	for v := range p.elements(switchedOff) {
		i, found := slices.BinarySearchFunc(list, p.string(v), func(c component, name string) int { return strings.Compare(c.typ.Name, name) })
		if !found || !list[i].typ.Enableable {
			p.mismatch(v, "the name of an enableable component of this entity")
			return
		}
		list[i].off = true
	}
	columns := make([]Column, len(list))
	for i, c := range list {
		if i > 0 && c.typ == list[i-1].typ {
			p.fail(c.v-1, "the key %q is repeated", c.typ.Name)
		}
		columns[i].Type = c.typ
		if c.typ.Role == Shared {
			columns[i].Values = p.append(nil, c.v, c.typ.Cell, 0)
		}
	}
	table := p.file.Extend(columns)
	for i, c := range list {
		col := &table.Columns[i]
		if c.typ.Enableable {
			col.AppendBit(table.Rows, !c.off)
		}
		if c.typ.Role != Shared {
			col.Values = p.append(col.Values, c.v, c.typ.Cell, 0)
		}
	}
	table.Rows++
}

func (p *jsonReader) links(name string, list value) {
	l := Links{Type: p.named(name, list-1, true)}
	for v := range p.elements(list) {
		if parts := p.object(v, "source", "target", "value"); p.require(v, parts, "source", "target") {
			l.AppendLink(p.lookUp(p.ids, parts[0], "entity"), p.lookUp(p.ids, parts[1], "entity"))
			l.Values = p.append(l.Values, parts[2], l.Type.Shape, 0)
		}
	}
	p.file.Links = append(p.file.Links, l)
}
