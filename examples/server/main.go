// Server is a small game server: a fixed tick, players found by id, a join, a vectorised loop,
// deltas and checkpoints. Its clients are bots in the same process. docs/game-server.md walks through it.
//
//	go run ./examples/server -checkpoint game.ckpt    run it again, and it resumes
//	go run ./examples/server -ticks 36000 -inspect 127.0.0.1:8080
package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"net/http"
	"time"

	"github.com/weft/weft/inspect"
	"github.com/weft/weft/scene"
)

func main() {
	log.SetFlags(0)
	ticks := flag.Int("ticks", 120, "ticks to run, at 60 a second")
	checkpoint := flag.String("checkpoint", "", "a `file` to resume from if it exists, and to save in at the end")
	address := flag.String("inspect", "", "serve the inspector at this `host:port`")
	flag.Parse()
	if err := run(*ticks, *checkpoint, *address); err != nil {
		log.Fatal("server: ", err)
	}
}

func run(ticks int, checkpoint, address string) error {
	w := newGame()
	defer w.Close()
	if checkpoint != "" {
		err := scene.LoadCheckpoint(checkpoint, w, saved)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if address != "" {
		handler := inspect.Handler(w)
		go func() { log.Print(http.ListenAndServe(address, handler)) }()
	}
	s, err := newServer(w)
	if err != nil {
		return err
	}
	bots := make([]*bot, 3)
	for id := range bots {
		bots[id], err = newBot(uint32(id))
		if err != nil {
			return err
		}
		defer bots[id].world.Close()
	}

	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for range ticks {
		<-ticker.C
		if err := play(s, bots); err != nil {
			return err
		}
	}
	fmt.Printf("tick %d: %d entities, hash %016x\n", w.Tick(), w.Len(), w.Hash())
	if checkpoint == "" {
		return nil
	}
	return scene.SaveCheckpoint(checkpoint, w, saved)
}

// play runs one tick, and stands in for the network. A bot's id is its index.
func play(s *server, bots []*bot) error {
	for _, b := range bots {
		s.inbox <- b.message()
	}
	if err := s.step(); err != nil {
		return err
	}
	return s.broadcast(func(player uint32, delta []byte) error { return bots[player].receive(delta) })
}
