package main

import (
	"fmt"

	"github.com/weft/weft/ecs"
)

// window is how many frames a peer may run on guesses before it waits.
const window = 16

// A packet repeats every input that the receiver has not acknowledged, so any may be lost.
type packet struct {
	first  int // the frame of inputs[0]
	inputs []Input
	ack    int // how many of the receiver's inputs the sender has

	settled int    // a number of frames that the sender has run on true inputs,
	hash    uint64 // and its world's hash after them
}

// A peer never waits for the other's input: it guesses, and goes back when the guess was wrong.
type peer struct {
	duel
	player int

	local, remote []Input // true inputs, by frame
	acked         int     // how many of local the other peer has
	past          [window]pastFrame
	hashes        []uint64 // after 0, 1, 2... frames; final up to settled

	rollbacks, replayed, compared int
}

type pastFrame struct {
	before ecs.Snapshot
	guess  Input
}

func newPeer(d duel, player int) *peer {
	return &peer{duel: d, player: player, hashes: []uint64{d.Hash()}}
}

// frames returns how many have been run.
func (p *peer) frames() int { return len(p.local) }

// settled returns how many frames have been run on true inputs alone.
func (p *peer) settled() int { return min(len(p.local), len(p.remote)) }

func (p *peer) mustWait() bool { return p.frames()-p.settled() >= window }

// advance runs a new frame.
func (p *peer) advance(input Input) error {
	p.local = append(p.local, input)
	return p.simulate(p.frames() - 1)
}

func (p *peer) simulate(frame int) error {
	before, err := p.Snapshot()
	if err != nil {
		return err
	}
	var theirs Input
	if known := len(p.remote); known > 0 {
		theirs = p.remote[min(frame, known-1)] // the guess is that they hold what they last held
	}
	p.past[frame%window] = pastFrame{before, theirs}

	var inputs Inputs
	inputs[p.player], inputs[1-p.player] = p.local[frame], theirs
	if err := p.step(inputs); err != nil {
		return err
	}
	p.hashes = append(p.hashes[:frame+1], p.Hash())
	return nil
}

func (p *peer) packet() packet {
	return packet{
		first: p.acked, inputs: p.local[p.acked:], ack: len(p.remote),
		settled: p.settled(), hash: p.hashes[p.settled()],
	}
}

// receive takes packets in any order, and fails if the two worlds have come apart.
func (p *peer) receive(in packet) error {
	p.acked = max(p.acked, in.ack)
	unsettled := p.settled()
	if known := len(p.remote) - in.first; known < len(in.inputs) {
		p.remote = append(p.remote, in.inputs[known:]...)
	}
	for frame := unsettled; frame < p.settled(); frame++ {
		if p.past[frame%window].guess != p.remote[frame] {
			if err := p.replayFrom(frame); err != nil {
				return err
			}
			break
		}
	}
	// The packet brought every input that its hash depends on.
	if ours := p.hashes[in.settled]; ours != in.hash {
		return fmt.Errorf("out of step after %d frames: our hash is %016x and theirs %016x", in.settled, ours, in.hash)
	}
	p.compared++
	return nil
}

func (p *peer) replayFrom(frame int) error {
	p.rollbacks++
	p.Restore(p.past[frame%window].before)
	for ; frame < p.frames(); frame++ {
		p.replayed++
		if err := p.simulate(frame); err != nil {
			return err
		}
	}
	return nil
}
