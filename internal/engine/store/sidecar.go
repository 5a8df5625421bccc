package store

import (
	"fmt"
	"reflect"

	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/sidecar"
)

// NoComponent is the reason for refusing a sidecar that a program has taken from its owner's RequiredComponents.
const NoComponent = "it is no component, but private state that comes and goes with another type; leave it out"

func isSidecar(rt reflect.Type) bool {
	return reflect.PointerTo(rt).Implements(reflect.TypeFor[sidecar.Value]())
}

var requiredMethod layout.Method = func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("RequiredComponents") }

// adoptSidecar gives a type the sidecar that it lists. A type that only embeds the owner gets none.
func (r *Registry) adoptSidecar(owner, listed *Type) {
	if owner.Sidecar == listed || !requiredMethod.DeclaredBy(owner.Value.Type) {
		return
	}
	if owner.Kind != Buffer || owner.Value.Type.PkgPath() != listed.Value.Type.PkgPath() {
		r.refuse(owner.Value.Type, fmt.Errorf("it requires %s, which is private to another type; leave that out", listed.Name))
	}
	owner.Sidecar = listed
}
