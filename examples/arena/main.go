// Arena is a server and some clients that predict, over UDP on the loopback interface, with a fifth of
// all packets lost. Players walk about and pick up coins, and each client gets only what its player can see.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene/replica"
)

func main() {
	log.SetFlags(0)
	clients := flag.Int("clients", 3, "number of players")
	moves := flag.Int("moves", 600, "moves that each makes")
	loss := flag.Float64("loss", 0.2, "share of packets lost, each way")
	flag.Parse()
	if *clients < 1 || *clients > 100 || *moves < 0 || !(*loss >= 0 && *loss <= 0.9) {
		log.Fatal("arena: -clients must be from 1 to 100, -moves not negative, and -loss from 0 to 0.9")
	}
	if err := run(*clients, *moves, *loss); err != nil {
		log.Fatal("arena: ", err)
	}
}

func run(clients, moves int, loss float64) error {
	m, err := newMatch(clients, loss)
	defer m.close()
	if err == nil {
		err = m.play(moves)
	}
	if err != nil {
		return err
	}
	fmt.Printf("server: %d ticks, %d bytes a delta\n", m.server.Tick(), m.server.link.bytes/m.server.link.sent)
	for _, c := range m.clients {
		place, player := c.self()
		fmt.Printf("client %d: at %v with %d coins, sees %d entities; %d deltas, %d corrections\n", c.number, place, player.Coins, c.Len(), c.deltas, c.corrections)
	}
	fmt.Println("every client agrees with the server")
	return nil
}

// A match runs the server and the clients in turn. Each has a socket and a world of its own.
type match struct {
	server  *server
	clients []*client
	closers []func()
}

func newMatch(clients int, loss float64) (m *match, err error) {
	m = &match{}
	for number := 0; number <= clients && err == nil; number++ {
		var l *link
		l, err = listen(loss, uint64(number))
		if err == nil {
			err = m.join(l, uint32(number))
		}
	}
	return m, err
}

// join adds the server if the number is zero, and otherwise a client.
func (m *match) join(l *link, number uint32) (err error) {
	m.closers = append(m.closers, func() { _ = l.Close() }) // nothing is left to send
	if number == 0 {
		m.server, err = newServer(l, 1)
		m.closers = append(m.closers, m.server.Close)
		return err
	}
	c, err := newClient(l, m.server.link.address(), number)
	m.clients = append(m.clients, c)
	m.closers = append(m.closers, c.Close)
	return err
}

func (m *match) close() {
	for _, closer := range m.closers {
		closer()
	}
}

// play has each client make some moves, and goes on until all agree with the server.
func (m *match) play(moves int) error {
	const wait, patience = 300 * time.Microsecond, 2000
	random := ecs.NewRandom(1)
	for frame := range moves + patience {
		var errs []error
		for _, c := range m.clients {
			if frame < moves {
				errs = append(errs, c.move(Move(random.IntN(4))))
			}
			errs = append(errs, c.send())
		}
		errs = append(errs, m.server.link.receive(wait, m.server.receive), m.server.step())
		for _, c := range m.clients {
			errs = append(errs, c.link.receive(wait, c.receive))
		}
		if err := errors.Join(errs...); err != nil || frame >= moves && m.agreed() {
			return err
		}
	}
	return errors.New("the clients have not caught up with the server")
}

// agreed reports whether each client has just what its player sees on the server.
func (m *match) agreed() bool {
	for _, c := range m.clients {
		if len(m.server.guests) < len(m.clients) || int(c.done) < len(c.moves) {
			return false
		}
		seen := m.server.seenBy(m.server.guestAt(c.link.address(), c.number).player)
		for _, e := range seen {
			local, _ := c.replica.Entity(replica.ID(e))
			if !same[Place](m.server.World, e, c.World, local) || !same[Player](m.server.World, e, c.World, local) {
				return false
			}
		}
		if c.Len() != len(seen) {
			return false
		}
	}
	return true
}

func same[T comparable](a *ecs.World, inA ecs.Entity, b *ecs.World, inB ecs.Entity) bool {
	left, hasLeft := ecs.Get[T](a, inA)
	right, hasRight := ecs.Get[T](b, inB)
	return left == right && hasLeft == hasRight
}
