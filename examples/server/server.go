package main

import (
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene/replica"
)

const tick = time.Second / 60

// A message is what a client sends.
type message struct {
	Input Input
	Ack   replica.Ack
}

type server struct {
	world   *ecs.World
	replica *replica.Server
	view    *replica.View
	acks    map[uint32]replica.Ack // by player
	inbox   chan message           // filled by any goroutine
}

func newServer(w *ecs.World) (*server, error) {
	r, err := replica.NewServer(w, replicated)
	if err != nil {
		return nil, err
	}
	s := &server{world: w, replica: r, view: r.NewView()}
	s.acks = map[uint32]replica.Ack{}
	s.inbox = make(chan message, 1024)
	return s, nil
}

// step runs one tick on the messages that have arrived.
func (s *server) step() error {
	var inputs Inputs
	for range len(s.inbox) {
		m := <-s.inbox
		inputs = append(inputs, m.Input)
		s.acks[m.Input.Player] = m.Ack
		if m.Input.Leave {
			delete(s.acks, m.Input.Player)
		}
	}
	*ecs.Resource[Inputs](s.world) = inputs
	return s.world.Update(tick)
}

// broadcast sends each player what has changed since its last acknowledgement.
func (s *server) broadcast(send func(player uint32, delta []byte) error) error {
	if err := s.replica.Capture(); err != nil {
		return err
	}
	for player, ack := range s.acks {
		if err := send(player, s.view.Delta(ack)); err != nil {
			return err
		}
	}
	return nil
}
