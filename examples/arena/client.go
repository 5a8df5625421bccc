package main

import (
	"encoding/binary"
	"net/netip"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene/replica"
)

// A client shows its own moves at once. When a delta comes, it goes back to the last
// state that the server has confirmed, applies the delta, and makes the later moves again.
type client struct {
	*ecs.World
	link    *link
	server  netip.AddrPort
	number  uint32
	replica *replica.Client
	players *playerQuery

	moves     []Move // all that it has made
	done      uint32 // of those, by the server
	confirmed ecs.Snapshot

	deltas, corrections int
}

type playerQuery struct {
	ecs.Query
	Place  ecs.Read[Place]
	Player ecs.Read[Player]
}

func newClient(l *link, server netip.AddrPort, number uint32) (c *client, err error) {
	w := ecs.NewWorld(ecs.Workers(1))
	w.AddSystem("walk", &walk{})
	c = &client{World: w, link: l, server: server, number: number, players: ecs.NewQuery[playerQuery](w)}
	c.replica, err = replica.NewClient(w, replicated, nil)
	if err == nil {
		c.confirmed, err = w.Snapshot()
	}
	return c, err
}

// self returns the client's own player, which is zero until it has arrived.
func (c *client) self() (Place, Player) {
	for place, player := range ecs.Each2(c.players.Place, c.players.Player) {
		if player.Number == c.number {
			return *place, *player
		}
	}
	return Place{}, Player{}
}

func (c *client) move(m Move) error {
	c.moves = append(c.moves, m)
	return c.predict(m)
}

func (c *client) predict(m Move) error {
	*ecs.Resource[Moves](c.World) = Moves{c.number: m}
	return c.Update(tick)
}

func (c *client) send() error {
	packet, err := binary.Append(nil, binary.LittleEndian, report{c.replica.Ack(), c.number, c.done})
	if err != nil {
		return err
	}
	for _, m := range c.moves[c.done:] {
		packet = append(packet, byte(m))
	}
	return c.link.send(c.server, packet)
}

func (c *client) receive(from netip.AddrPort, delta []byte) error {
	if from != c.server {
		return nil
	}
	predicted, _ := c.self()
	c.Restore(c.confirmed)
	applied, err := c.replica.Apply(delta)
	if applied && err == nil {
		c.deltas++
		c.confirmed, err = c.Snapshot()
	}
	_, player := c.self()
	c.done = min(player.Done, uint32(len(c.moves)))
	for i := int(c.done); i < len(c.moves) && err == nil; i++ {
		err = c.predict(c.moves[i])
	}
	if place, _ := c.self(); place != predicted && c.deltas > 1 {
		c.corrections++
	}
	return err
}
