package replica_test

import (
	"errors"
	"fmt"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
	"github.com/weft/weft/scene/replica"
)

type Position struct{ X, Y float32 }

func Example() {
	serverWorld, clientWorld := ecs.NewWorld(), ecs.NewWorld()
	defer serverWorld.Close()
	defer clientWorld.Close()
	hero := serverWorld.Spawn(Position{3, 4})

	types := scene.Types{"game.Position": Position{}}
	server, err := replica.NewServer(serverWorld, types)
	if err != nil {
		panic(err)
	}
	view := server.NewView()
	client, err := replica.NewClient(clientWorld, types, nil)
	if err != nil {
		panic(err)
	}
	var ack replica.Ack // the last that the server has had from this client

	// On the server, after each update:
	if err := server.Capture(); err != nil {
		panic(err)
	}
	delta := view.Delta(ack)

	// On the client, for each delta that arrives:
	if _, err := client.Apply(delta); err != nil {
		panic(err)
	}
	ack = client.Ack()

	local, _ := client.Entity(replica.ID(hero))
	position, _ := ecs.Get[Position](clientWorld, local)
	fmt.Println(position, len(view.Delta(ack)) < len(delta))
	// Output: {3 4} true
}

func ExampleView_SetEntities() {
	serverWorld, clientWorld := ecs.NewWorld(), ecs.NewWorld()
	defer serverWorld.Close()
	defer clientWorld.Close()
	types := scene.Types{"game.Position": Position{}}
	server, client := must(replica.NewServer(serverWorld, types)), must(replica.NewClient(clientWorld, types, nil))

	view := server.NewView()
	view.SetEntities(serverWorld.SpawnN(100, Position{})[:3])
	if err := server.Capture(); err != nil {
		panic(err)
	}
	must(client.Apply(view.Delta(0)))
	fmt.Println(clientWorld.Len())
	// Output: 3
}

func ExampleTypes() {
	serverWorld, clientWorld := ecs.NewWorld(), ecs.NewWorld()
	defer serverWorld.Close()
	defer clientWorld.Close()
	types := scene.Types{"game.Position": Position{}}
	server, client := must(replica.NewServer(serverWorld, types)), must(replica.NewClient(clientWorld, types, nil))
	serverWorld.Spawn(Position{})
	if err := errors.Join(serverWorld.Update(0), server.Capture()); err != nil {
		panic(err)
	}

	// A checkpoint of the client also holds which deltas it has applied.
	all := types.With(replica.Types())
	before := must(scene.CaptureCheckpoint(clientWorld, all))
	must(client.Apply(server.NewView().Delta(0)))
	fmt.Println(client.Tick(), clientWorld.Len())
	must(before.Load(clientWorld, all))
	fmt.Println(client.Tick(), clientWorld.Len())
	// Output:
	// 1 1
	// 0 0
}
