package main

import (
	"bytes"
	"encoding/binary"
	"net/netip"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene/replica"
)

// report begins a client's packet. Its moves follow, from the First on, until the server is seen to have made them.
type report struct {
	Ack           replica.Ack
	Number, First uint32
}

type server struct {
	*ecs.World
	link    *link
	replica *replica.Server
	guests  []*guest
	placed  *placedQuery
}

// guest is what the server keeps for a client.
type guest struct {
	address netip.AddrPort
	number  uint32
	player  ecs.Entity
	view    *replica.View
	ack     replica.Ack
	moves   []Move // all that have arrived
}

type placedQuery struct {
	ecs.Query
	Place ecs.Read[Place]
}

func newServer(l *link, seed uint64) (*server, error) {
	w := ecs.NewWorld(ecs.Seed(seed), ecs.Workers(1))
	w.AddSystem("walk", &walk{})
	w.AddSystem("collect", &collect{})
	r, err := replica.NewServer(w, replicated)
	return &server{World: w, link: l, replica: r, placed: ecs.NewQuery[placedQuery](w)}, err
}

func (s *server) receive(from netip.AddrPort, data []byte) error {
	var r report
	packet := bytes.NewBuffer(data)
	if binary.Read(packet, binary.LittleEndian, &r) != nil {
		return nil // anyone can send anything
	}
	g := s.guestAt(from, r.Number)
	g.ack = r.Ack
	for i, move := range packet.Bytes() {
		if uint64(r.First)+uint64(i) == uint64(len(g.moves)) {
			g.moves = append(g.moves, Move(move))
		}
	}
	return nil
}

func (s *server) guestAt(address netip.AddrPort, number uint32) *guest {
	for _, g := range s.guests {
		if g.address == address {
			return g
		}
	}
	g := &guest{address: address, number: number, player: s.Spawn(Player{Number: number}, Place{side / 2, side / 2}), view: s.replica.NewView()}
	s.guests = append(s.guests, g)
	return g
}

// step runs a tick, and sends each client what has changed in its sight.
func (s *server) step() error {
	moves := Moves{}
	for _, g := range s.guests {
		if player, _ := ecs.Get[Player](s.World, g.player); int(player.Done) < len(g.moves) {
			moves[g.number] = g.moves[player.Done]
		}
	}
	*ecs.Resource[Moves](s.World) = moves
	if err := s.Update(tick); err != nil {
		return err
	}
	for _, g := range s.guests {
		g.view.SetEntities(s.seenBy(g.player))
	}
	if err := s.replica.Capture(); err != nil {
		return err
	}
	for _, g := range s.guests {
		if err := s.link.send(g.address, g.view.Delta(g.ack)); err != nil {
			return err
		}
	}
	return nil
}

func (s *server) seenBy(player ecs.Entity) (seen []ecs.Entity) {
	from, _ := ecs.Get[Place](s.World, player)
	for c := range s.placed.Chunks() {
		for row, at := range s.placed.Place.Read(c) {
			if inSight(from, at) {
				seen = append(seen, c.Entities()[row])
			}
		}
	}
	return seen
}
