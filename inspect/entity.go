package inspect

import (
	"encoding/json"
	"net/http"
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/view"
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

func (s *server) find(r request) (e ecs.Entity, row view.Row, err error) {
	if err := e.UnmarshalText([]byte(r.PathValue("entity"))); err != nil {
		return 0, row, refuse(http.StatusBadRequest, "%v", err)
	}
	row, alive := s.world.Find(e)
	if !alive {
		return 0, row, refuse(http.StatusNotFound, "entity %v is not alive", e)
	}
	return e, row, nil
}

func (s *server) getEntity(r request) (any, error) {
	e, row, err := s.find(r)
	if err != nil {
		return nil, err
	}
	return entityDetail{e, s.nameOf(e), mapped(row.Components(), s.describeComponent), mapped(s.world.Links(e, maxLinks), s.describeLink)}, nil
}

func (s *server) describeComponent(values view.Values) component {
	t := values.Type()
	c := component{Name: t.Name(), Kind: string(t.Kind()), Enabled: values.Enabled()}
	c.Fields = describeLeaves(leavesOf(values), s.editable && t.Editable())
	if t.Kind() == view.Buffer {
		c.Length = values.Len()
	}
	return c
}

func (s *server) describeLink(l view.Link) link {
	role := "source"
	if l.Outgoing {
		role = "target"
	}
	return link{l.Value.Type().Name(), role, l.Other, s.nameOf(l.Other), describeLeaves(leavesOf(l.Value), false)}
}

// putComponent sets one field, so that it cannot undo what the world has done to the others since they were shown.
func (s *server) putComponent(r request) (any, error) {
	if !s.editable {
		return nil, refuse(http.StatusForbidden, "editing is off; pass inspect.Editable() to inspect.Handler")
	}
	e, row, err := s.find(r)
	if err != nil {
		return nil, err
	}
	var edit struct{ Path, Value string }
	if err := json.Unmarshal(r.body, &edit); err != nil {
		return nil, refuse(http.StatusBadRequest, `the body must be like {"path": "X", "value": "1.5"}: %v`, err)
	}
	name := r.PathValue("component")
	named := slices.DeleteFunc(row.Components(), func(v view.Values) bool { return v.Type().Name() != name })
	if len(named) != 1 {
		return nil, refuse(http.StatusNotFound, "entity %v has %d components named %q; name one that it has once", e, len(named), name)
	}
	typ, leaves := named[0].Type(), leavesOf(named[0])
	i := slices.IndexFunc(leaves, func(l leaf) bool { return l.path == edit.Path })
	if i < 0 || !leaves[i].editable() || !typ.Editable() {
		return nil, refuse(http.StatusBadRequest, "%s has no editable field %q; see which are in /api/entities/%v", name, edit.Path, e)
	}
	value, err := leaves[i].parse(edit.Value)
	if err != nil {
		return nil, refuse(http.StatusBadRequest, "%v", err)
	}
	s.world.Edit(e, typ, leaves[i].steps, value)
	return s.getEntity(r)
}
