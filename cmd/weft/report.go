package main

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/weft/weft/geom"
	"github.com/weft/weft/inspect"
	"github.com/weft/weft/internal/demo"
)

// A frameClock times a crowd's frames, and the systems in them.
type frameClock struct {
	crowd       *demo.Crowd
	diagnostics *inspect.Diagnostics
	frames      int
	latest      [4096]time.Duration // a ring, so that a long run takes no more memory
}

func newFrameClock(c *demo.Crowd) *frameClock {
	return &frameClock{crowd: c, diagnostics: inspect.Watch(c.World, inspect.Timing)}
}

// step runs one frame.
func (c *frameClock) step() error {
	began := time.Now()
	err := c.crowd.Step()
	c.latest[c.frames%len(c.latest)] = time.Since(began)
	c.frames++
	return err
}

// A demoReport is the result of a run.
type demoReport struct {
	Characters        int          `json:"characters"`
	Bones             int          `json:"bones"`
	BonesPerCharacter int          `json:"bones_per_character"`
	Frames            int          `json:"frames"`
	Workers           int          `json:"workers"`
	Kernel            string       `json:"kernel"`
	FrameMS           float64      `json:"frame_ms"` // the median
	Systems           []systemTime `json:"systems"`
	Hash              string       `json:"hash"`
}

type systemTime struct {
	Name string  `json:"name"`
	MS   float64 `json:"ms"` // the mean for a frame
}

// report describes the frames so far.
func (c *frameClock) report() demoReport {
	r := demoReport{
		Characters:        len(c.crowd.Characters),
		BonesPerCharacter: c.crowd.BonesPerCharacter(),
		Frames:            c.frames,
		Workers:           c.crowd.World.Pool().Workers(),
		Kernel:            geom.Kernel(),
		Hash:              fmt.Sprintf("%016x", c.crowd.Hash()),
	}
	r.Bones = r.Characters * r.BonesPerCharacter
	if times := slices.Sorted(slices.Values(c.latest[:min(c.frames, len(c.latest))])); len(times) > 0 {
		r.FrameMS = milliseconds(times[len(times)/2])
	}
	for _, s := range c.diagnostics.Systems() {
		r.Systems = append(r.Systems, systemTime{s.Name, milliseconds(s.Elapsed / time.Duration(max(c.frames, 1)))})
	}
	return r
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func (r demoReport) print(to io.Writer) error {
	w := bufio.NewWriter(to)
	printf(w, "characters  %d\nbones       %d (%d each)\nframes      %d\nworkers     %d\nkernel      %s\nhash        %s\n",
		r.Characters, r.Bones, r.BonesPerCharacter, r.Frames, r.Workers, r.Kernel, r.Hash)
	printf(w, "\n%-20s%9s\n", "system", "mean ms")
	for _, s := range r.Systems {
		printf(w, "%-20s%9.3f\n", s.Name, s.MS)
	}
	printf(w, "\n%-20s%9.3f ms\n", "median frame", r.FrameMS)
	return w.Flush()
}
