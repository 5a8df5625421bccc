package scene

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/content"
	"github.com/weft/weft/scene/internal/format"
)

// A Selection picks entities to save. With several, an entity that any of them
// picks is saved; with none, every entity is. An entity brings its [ecs.Linked] group.
type Selection struct{ entities func() []ecs.Entity }

// Only picks the given entities, which must be alive.
func Only(entities ...ecs.Entity) Selection {
	return Selection{func() []ecs.Entity { return entities }}
}

// Matching picks the entities that a query of the world matches.
func Matching(query interface {
	AppendEntities([]ecs.Entity) []ecs.Entity
}) Selection {
	return Selection{func() []ecs.Entity { return query.AppendEntities(nil) }}
}

// Dangling is a reference to an entity that was dead or was not saved. The
// scene has the zero entity in its place, and leaves out such a link or map key.
type Dangling struct {
	From ecs.Entity
	// Field is where From has the reference, as in "Switch.Door", or the name of a relation.
	Field string
	To    ecs.Entity
}

// String says which entity refers to which, and in what.
func (d Dangling) String() string {
	return fmt.Sprintf("%s of entity %v refers to %v, which is not in the scene", d.Field, d.From, d.To)
}

// Save is [Capture] followed by [Scene.WriteFile].
func Save(path string, w *ecs.World, types Types, selections ...Selection) ([]Dangling, error) {
	s, dangling, err := capture(path, w, types, selections)
	if err != nil {
		return nil, err
	}
	return dangling, s.WriteFile(path)
}

// Capture copies entities into a scene, with the blobs that they refer to and
// the links among them. It does not change the world, and the scene can be
// written on another goroutine while the world goes on.
//
// Every component and relation that the entities have must be in types, and be
// transient or of a kind that can be saved. Entities that linger for their
// cleanup components, and the values of chunk components, are left out.
func Capture(w *ecs.World, types Types, selections ...Selection) (*Scene, []Dangling, error) {
	return capture("", w, types, selections)
}

func capture(path string, w *ecs.World, types Types, selections []Selection) (*Scene, []Dangling, error) {
	world := content.Of(w)
	world.Allow("scene.Capture")
	catalog, err := newCatalog(types)
	if err != nil {
		return nil, nil, failure(path, err)
	}
	r := recorder{catalog: catalog}
	if len(selections) == 0 {
		err = world.ExportAll(r.record)
	} else {
		err = world.Export(selected(selections), r.record)
	}
	if err != nil {
		return nil, nil, failure(path, err)
	}
	data, err := r.encode()
	if err != nil {
		return nil, nil, failure(path, err)
	}
	s, err := parse(path, data)
	if err != nil {
		return nil, nil, err
	}
	s.maxJSON = format.MaxSize // this program made it, so it is trusted
	var dangling []Dangling
	for _, d := range r.encoder.Dangling {
		dangling = append(dangling, Dangling(d))
	}
	slices.SortFunc(dangling, func(a, b Dangling) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.Field, b.Field), cmp.Compare(a.To, b.To))
	})
	return s, dangling, nil
}

func selected(selections []Selection) (entities []ecs.Entity) {
	for _, s := range selections {
		if s.entities != nil {
			entities = append(entities, s.entities()...)
		}
	}
	return entities
}
