// Rollback plays a duel between two peers, each with a world of its own, over a simulated link that
// lags and loses packets. They exchange only inputs, and hashes to prove that they are in step.
package main

import (
	"flag"
	"fmt"
	"log"

	"github.com/weft/weft/ecs"
)

func main() {
	log.SetFlags(0)
	var n network
	frames := flag.Int("frames", 3600, "length of the match")
	seed := flag.Uint64("seed", 1, "seed of the game, the players and the link")
	flag.IntVar(&n.lag, "lag", 6, "delay one way, in frames")
	flag.IntVar(&n.jitter, "jitter", 4, "random further delay, in frames")
	flag.Float64Var(&n.loss, "loss", 0.1, "share of packets lost")
	flag.Parse()
	if *frames < 0 || n.lag < 0 || n.jitter < 0 || !(n.loss >= 0 && n.loss < 1) {
		log.Fatal("rollback: no number may be negative, and -loss must be under 1")
	}

	// The number of workers makes no difference to a world.
	peers := [2]*peer{newPeer(newDuel(*seed, 1), 0), newPeer(newDuel(*seed, 2), 1)}
	err := play(peers, n, *frames, *seed)
	for _, p := range peers {
		fmt.Printf("peer %d: score %d to %d, hash %016x; %d rollbacks replayed %d frames; %d hashes agreed\n",
			p.player, p.hitsOn(1), p.hitsOn(0), p.Hash(), p.rollbacks, p.replayed, p.compared)
		p.Close()
	}
	if err != nil {
		log.Fatal(err)
	}
}

// play runs until both peers have settled every frame.
func play(peers [2]*peer, n network, frames int, seed uint64) error {
	to := [2]*link{newLink(n, seed+1), newLink(n, seed+2)}
	bots := [2]bot{{random: ecs.NewRandom(seed + 3)}, {random: ecs.NewRandom(seed + 4)}}
	for now := 0; min(peers[0].settled(), peers[1].settled()) < frames; now++ {
		for i, p := range peers {
			for _, in := range to[i].receive(now) {
				if err := p.receive(in); err != nil {
					return err
				}
			}
			if p.frames() < frames && !p.mustWait() {
				if err := p.advance(bots[i].press()); err != nil {
					return err
				}
			}
			to[1-i].send(now, p.packet())
		}
	}
	return nil
}

// A bot stands in for a player, and changes its mind a few times a second.
type bot struct {
	random *ecs.Random
	held   Input
}

func (b *bot) press() Input {
	if b.random.IntN(12) == 0 {
		b.held = Input(b.random.Uint64()) & (left | right | fire)
	}
	return b.held
}
