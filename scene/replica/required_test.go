package replica_test

import (
	"fmt"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/scene"
	"github.com/weft/weft/scene/replica"
)

type (
	Rocket  struct{}
	Thrust  struct{ N int32 }
	Exhaust struct{ Puffs int32 } // which is not replicated
)

func (Rocket) RequiredComponents() []any { return []any{Thrust{1}, Exhaust{2}} }

func TestAClientSuppliesWhatIsNotReplicatedAndTakesDefinedTypes(t *testing.T) {
	here, there := ecstest.NewWorld(t), ecstest.NewWorld(t)
	paint := must(here.Define("mod.Paint", "struct{ Colour string }"))
	types := scene.Types{"Rocket": Rocket{}, "Thrust": Thrust{}, "mod.Paint": paint}
	server, client := must(replica.NewServer(here, types)), must(replica.NewClient(there, types, nil))
	view := server.NewView()
	expect := func(e ecs.Entity, want string) ecs.Entity {
		t.Helper()
		if err := server.Capture(); err != nil {
			t.Fatal(err)
		}
		must(client.Apply(view.Delta(client.Ack())))
		local, _ := client.Entity(replica.ID(e))
		exhaust, _ := ecs.Get[Exhaust](there, local)
		colour, _ := paint.Get(there, local)
		if got := fmt.Sprintln(exhaust.Puffs, ecs.Has[Thrust](there, local), colour.FieldByName("Colour")); got != want+"\n" {
			t.Errorf("the client has %s; want %s", got, want)
		}
		return local
	}
	red := paint.New()
	red.FieldByName("Colour").SetString("red")
	first, second := here.Spawn(Rocket{}, red.Interface()), here.Spawn(red.Interface())
	ecs.Set(there, expect(first, "2 true red"), Exhaust{9})
	ecs.Remove[Thrust](here, first)
	expect(first, "9 false red")
	expect(second, "0 false red")
	ecs.Add(here, second, Rocket{})
	ecs.Remove[Thrust](here, second)
	expect(second, "2 false red")
}
