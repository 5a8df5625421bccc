package main

import (
	"strings"
	"testing"

	"github.com/weft/weft/ecs"
)

const (
	testFrames = 400
	testSeed   = 5
)

func newPeers(t *testing.T) (peers [2]*peer) {
	for i := range peers {
		peers[i] = newPeer(newDuel(testSeed, 1+i), i)
		t.Cleanup(peers[i].Close)
	}
	return peers
}

func TestPeersMatchAGameWithNoNetwork(t *testing.T) {
	for name, n := range map[string]network{
		"perfect":           {},
		"laggy":             {lag: 6, jitter: 4, loss: 0.1},
		"beyond the window": {lag: 2 * window, jitter: 20, loss: 0.6},
	} {
		t.Run(name, func(t *testing.T) {
			peers := newPeers(t)
			if err := play(peers, n, testFrames, testSeed); err != nil {
				t.Fatal(err)
			}
			direct := newDuel(testSeed, 1)
			defer direct.Close()
			for frame := range testFrames {
				if err := direct.step(Inputs{peers[0].local[frame], peers[1].local[frame]}); err != nil {
					t.Fatal(err)
				}
			}
			if direct.hitsOn(0)+direct.hitsOn(1) == 0 {
				t.Error("nobody was hit")
			}
			for _, p := range peers {
				if p.Hash() != direct.Hash() || p.rollbacks == 0 {
					t.Errorf("peer %d has hash %x after %d rollbacks; want %x after some", p.player, p.Hash(), p.rollbacks, direct.Hash())
				}
			}
		})
	}
}

func TestADifferentGameIsNoticed(t *testing.T) {
	peers := newPeers(t)
	peers[1].AddSystem("cheat", func(w *ecs.World) {
		if w.Tick() == 100 {
			ecs.Modify(w, peers[1].ships[0], 1, func(ship *Ship, hits int32) { ship.Hits += hits })
		}
	})
	if err := play(peers, network{lag: 6}, testFrames, testSeed); err == nil || !strings.Contains(err.Error(), "out of step after 10") {
		t.Errorf("play returned %v", err)
	}
}
