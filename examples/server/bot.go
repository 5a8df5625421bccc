package main

import (
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene/replica"
)

// A bot is a client in the server's own process. It flies in a straight line.
type bot struct {
	id      uint32
	world   *ecs.World
	replica *replica.Client
}

func newBot(id uint32) (*bot, error) {
	w := ecs.NewWorld(ecs.Workers(1))
	client, err := replica.NewClient(w, replicated, nil)
	return &bot{id: id, world: w, replica: client}, err
}

func (b *bot) message() message {
	input := Input{Player: b.id, Stick: Velocity{X: 6, Y: float32(b.id)}}
	return message{Input: input, Ack: b.replica.Ack()}
}

func (b *bot) receive(delta []byte) error {
	_, err := b.replica.Apply(delta)
	return err
}
