package world

import (
	"reflect"

	"github.com/weft/weft/internal/engine/store"
)

// Resource is the world's one value of some Go type.
type Resource struct {
	Name string
	// Value is a pointer to it.
	Value any

	unsaved error // why a snapshot would miss its state
}

// Resource returns the resource of a type, which is zero at first.
func (c *Core) Resource(op string, t reflect.Type) *Resource {
	if c.Store.Guard.Busy() == store.Running {
		c.Fail(op+"["+t.String()+"] inside a running job", nil, 0, "the scheduler cannot see that access; give the job an ecs.ReadRes or ecs.WriteRes field")
	}
	r := c.resources[t]
	if r == nil {
		r = &Resource{Name: t.String(), Value: reflect.New(t).Interface()}
		r.unsaved = checkSnapshotHooks(r.Value)
		c.resources[t] = r
		c.Resources = append(c.Resources, r)
	}
	return r
}
