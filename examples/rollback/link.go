package main

import "github.com/weft/weft/ecs"

// A network says how bad a link is. Times are in frames.
type network struct {
	lag, jitter int
	loss        float64
}

// A link carries packets one way. It delays, reorders and loses them.
type link struct {
	network
	random   *ecs.Random
	arrivals map[int][]packet // by time
}

func newLink(n network, seed uint64) *link {
	return &link{n, ecs.NewRandom(seed), map[int][]packet{}}
}

func (l *link) send(now int, p packet) {
	if l.random.Float64() >= l.loss {
		due := now + 1 + l.lag + l.random.IntN(l.jitter+1)
		l.arrivals[due] = append(l.arrivals[due], p)
	}
}

func (l *link) receive(now int) []packet {
	defer delete(l.arrivals, now)
	return l.arrivals[now]
}
