package inspect

import (
	"encoding/json"
	"net/http"
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/store"
)

// maxLinks bounds the links listed for one entity, of each type and in each direction.
const maxLinks = 100

type entityDetail struct {
	ID         ecs.Entity  `json:"id"`
	Name       string      `json:"name"`
	Components []component `json:"components"`
	Links      []link      `json:"links"`
}

type component struct {
	Name    string `json:"name"`
	Kind    string `json:"kind"`
	Enabled bool   `json:"enabled"`
	// Length is that of a buffer.
	Length int     `json:"length"`
	Fields []field `json:"fields"`
}

type link struct {
	Relation string `json:"relation"`
	// Role is what the other entity is: "target" or "source".
	Role   string     `json:"role"`
	Entity ecs.Entity `json:"entity"`
	Name   string     `json:"name"`
	Fields []field    `json:"fields"`
}

// valuesAt returns the values of a row: the elements of a buffer, and otherwise one.
func valuesAt(col *store.Column, chunk, row int) (first mem.Ptr, n int) {
	if col.Type.Kind != store.Buffer {
		return col.Value(chunk, row), 1
	}
	b := mem.As[store.BufferHeader](col.Cell(chunk, row))
	return b.Data(), b.Len()
}

func (s *server) find(r request) (e ecs.Entity, at store.Place, err error) {
	if err := e.UnmarshalText([]byte(r.PathValue("entity"))); err != nil {
		return 0, at, refuse(http.StatusBadRequest, "%v", err)
	}
	if at = s.core.Store.Find(e); at.Table == nil {
		return 0, at, refuse(http.StatusNotFound, "entity %v is not alive", e)
	}
	return e, at, nil
}

func (s *server) getEntity(r request) (any, error) {
	e, at, err := s.find(r)
	if err != nil {
		return nil, err
	}
	return entityDetail{e, s.nameOf(e), mapped(at.Table.Components(), func(col *store.Column) component {
		first, n := valuesAt(col, at.Chunk, at.Row)
		c := component{Name: col.Type.Name, Kind: kindOf(col.Type), Enabled: col.Enabled(at.Chunk, at.Row)}
		if c.Fields = describeLeaves(leavesOf(col.Type, first, n), s.mayEdit(col.Type)); col.Type.Kind == store.Buffer {
			c.Length = n
		}
		return c
	}), s.linksOf(e)}, nil
}

func kindOf(t *store.Type) string {
	if t.Kind == store.Data && t.Value.Size == 0 {
		return "tag"
	}
	return map[store.Kind]string{store.Data: "data", store.Shared: "shared", store.Buffer: "buffer", store.PerChunk: "chunk"}[t.Kind]
}

// mayEdit leaves out the values that an entity does not have to itself.
func (s *server) mayEdit(t *store.Type) bool {
	return s.editable && (t.Kind == store.Data || t.Kind == store.Buffer)
}

func (s *server) linksOf(e ecs.Entity) []link {
	links := []link{}
	for _, kind := range s.core.Editor().Links.Kinds {
		for own, role := range [...]string{relation.Source: "target", relation.Target: "source"} {
			end := relation.End(own)
			first := kind.First(e, end)
			for at, n := first, 0; at != 0 && n < maxLinks; at, n = kind.Next(at, first, end), n+1 {
				other := kind.Entity(at, relation.Target-end)
				links = append(links, link{kind.Type.Name, role, other, s.nameOf(other), describeLeaves(leavesOf(kind.Type, kind.Data(at), 1), false)})
			}
		}
	}
	return links
}

// putComponent sets one field, so that it cannot undo what the world has done to the others since they were shown.
func (s *server) putComponent(r request) (any, error) {
	if !s.editable {
		return nil, refuse(http.StatusForbidden, "editing is off; pass inspect.Editable() to inspect.Handler")
	}
	e, at, err := s.find(r)
	if err != nil {
		return nil, err
	}
	var edit struct{ Path, Value string }
	if err := json.Unmarshal(r.body, &edit); err != nil {
		return nil, refuse(http.StatusBadRequest, `the body must be like {"path": "X", "value": "1.5"}: %v`, err)
	}
	name := r.PathValue("component")
	cols := slices.DeleteFunc(at.Table.Components(), func(col *store.Column) bool { return col.Type.Name != name })
	if len(cols) != 1 {
		return nil, refuse(http.StatusNotFound, "entity %v has %d components named %q; name one that it has once", e, len(cols), name)
	}
	col := cols[0]
	first, n := valuesAt(col, at.Chunk, at.Row)
	leaves := leavesOf(col.Type, first, n)
	i := slices.IndexFunc(leaves, func(l leaf) bool { return l.path == edit.Path })
	if i < 0 || !leaves[i].editable() || !s.mayEdit(col.Type) {
		return nil, refuse(http.StatusBadRequest, "%s has no editable field %q; see which are in /api/entities/%v", name, edit.Path, e)
	}
	if err := leaves[i].parse(edit.Value); err != nil {
		return nil, refuse(http.StatusBadRequest, "%v", err)
	}
	now := s.core.Store.Now()
	if col.Stamp(at.Chunk, at.Row, 1, now); s.level == Full {
		s.tracer.locate(touch{cell{e, col.Type}, write{by: actor{name: "(the inspector)"}, version: now}})
	}
	return s.getEntity(r)
}
