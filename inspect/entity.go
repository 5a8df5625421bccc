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
	// MoreLinks names the types and directions that have more than maxLinks.
	MoreLinks []string `json:"moreLinks"`
}

type component struct {
	Name    string `json:"name"`
	Label   string `json:"label"`
	Kind    string `json:"kind"`
	Enabled bool   `json:"enabled"`
	// Length is that of a buffer.
	Length int     `json:"length"`
	Fields []field `json:"fields"`
	// Truncated is set if it has more fields than those.
	Truncated bool `json:"truncated"`
}

type link struct {
	Relation string `json:"relation"`
	// Role is what the other entity is: "target" or "source".
	Role      string     `json:"role"`
	Entity    ecs.Entity `json:"entity"`
	Name      string     `json:"name"`
	Fields    []field    `json:"fields"`
	Truncated bool       `json:"truncated"`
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
	labels := labelsOf(s.host)
	components := mapped(row.Components(), func(v view.Values) component { return s.describeComponent(v, labels) })
	detail := entityDetail{e, s.nameOf(e), components, []link{}, []string{}}
	type kind struct {
		relation view.Type
		outgoing bool
	}
	counts := map[kind]int{}
	for _, l := range s.world.Links(e, maxLinks+1) {
		k := kind{l.Value.Type(), l.Outgoing}
		counts[k]++
		switch {
		case counts[k] <= maxLinks:
			detail.Links = append(detail.Links, s.describeLink(l))
		case l.Outgoing:
			detail.MoreLinks = append(detail.MoreLinks, k.relation.Name()+" to others")
		default:
			detail.MoreLinks = append(detail.MoreLinks, k.relation.Name()+" from others")
		}
	}
	return detail, nil
}

func (s *server) describeComponent(values view.Values, l labels) component {
	t := values.Type()
	leaves, truncated := leavesOf(values)
	c := component{Truncated: truncated, Name: t.Name(), Label: l.ofType(t), Kind: string(t.Kind()), Enabled: values.Enabled()}
	c.Fields = describeLeaves(leaves, s.editable && t.Editable())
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
	leaves, truncated := leavesOf(l.Value)
	return link{l.Value.Type().Name(), role, l.Other, s.nameOf(l.Other), describeLeaves(leaves, false), truncated}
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
	name, labels := r.PathValue("component"), labelsOf(s.host)
	named := slices.DeleteFunc(row.Components(), func(v view.Values) bool { return v.Type().Name() != name && labels.ofType(v.Type()) != name })
	if len(named) != 1 {
		return nil, refuse(http.StatusNotFound, "entity %v has %d components named %q; give a label from /api/entities/%[1]v", e, len(named), name)
	}
	typ := named[0].Type()
	leaves, _ := leavesOf(named[0])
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
