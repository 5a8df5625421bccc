package main

import (
	"cmp"
	"encoding/json"
	"image/png"
	"io"

	"github.com/spf13/cobra"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/gltf"
	"github.com/weft/weft/internal/demo"
	"github.com/weft/weft/internal/demo/figure"
)

const (
	pictureWidth, pictureHeight = 1280, 720
	maxWorkers                  = 1024
)

type demoFlags struct {
	modelFlags
	crowd           demo.Options
	frames, workers int
	animation, png  string
	json            bool
	serveFlags
}

func newDemo() *cobra.Command {
	var f demoFlags
	cmd := &cobra.Command{
		Use:   "demo [MODEL]",
		Short: "Animate and skin a walking crowd, and print the time per system",
		Long: `Animate and skin a walking crowd, each character at its own phase, as fast as the
machine can. Then print the time per system, and a hash of the skinning
buffer that is the same for any number of workers and on any platform.

Without MODEL, the character is a built-in human figure, and the crowd stands, walks,
runs, swings its weapons and changes its clothes.

With --serve, it walks in real time until interrupted, and a browser shows it.`,
		Example: `  weft demo
  weft demo --characters 20 --png crowd.png
  weft demo --serve 127.0.0.1:8080
  weft demo --ragdoll --characters 36 --png ragdolls.png
  weft demo Fox.glb --animation Run --workers 1 --json`,
		Args: cobra.MaximumNArgs(1),
		RunE: f.run,
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.IntVar(&f.crowd.Characters, "characters", 1000, "size of the crowd")
	flags.IntVar(&f.frames, "frames", 600, "number of frames, each 1/60 s of animation")
	flags.IntVar(&f.workers, "workers", 0, "run on `N` goroutines (default: one for each core)")
	flags.StringVar(&f.animation, "animation", "", "play the animation with this `INDEX|NAME` (default: a walk, else the first)")
	flags.Var(&f.crowd.Ragdolls, "ragdoll", "make the characters ragdolls: driven by their animation, limp, or mixed")
	flags.Lookup("ragdoll").NoOptDefVal = string(demo.Mixed)
	flags.BoolVar(&f.crowd.Outfits, "outfits", true, "dress the built-in figure; --outfits=false leaves it as it is")
	flags.StringVar(&f.png, "png", "", "draw the last frame to `FILE`")
	flags.BoolVar(&f.json, "json", false, "print one JSON object")
	f.registerServe(cmd)
	return cmd
}

func (f *demoFlags) check() error {
	switch {
	case f.crowd.Characters < 1:
		return usagef("--characters is %d; it must be 1 or more", f.crowd.Characters)
	case f.frames < 1:
		return usagef("--frames is %d; it must be 1 or more", f.frames)
	case f.workers < 0 || f.workers > maxWorkers:
		return usagef("--workers is %d; it must be from 1 to %d, or 0 for one a core", f.workers, maxWorkers)
	case f.png != "":
		return checkWritable(f.png)
	}
	return nil
}

func (f *demoFlags) run(cmd *cobra.Command, args []string) error {
	if err := cmp.Or(f.check(), f.checkLimit(), f.checkServe(cmd)); err != nil {
		return err
	}
	if len(args) > 0 && f.crowd.Ragdolls != "" && new(demo.Ragdolls).Set(args[0]) == nil {
		return usagef("%q would be read as the MODEL; write --ragdoll=%[1]s", args[0])
	}
	if len(args) > 0 && f.crowd.Outfits && cmd.Flags().Changed("outfits") {
		return usagef("the outfits fit only the built-in figure; dress a MODEL with weft dress first")
	}
	f.crowd.Outfits = f.crowd.Outfits && len(args) == 0
	w := ecs.NewWorld(ecs.Workers(f.workers))
	defer w.Close()
	crowd, err := f.newCrowd(cmd, w, args)
	if err != nil {
		return err
	}
	if f.address != "" {
		return f.serve(cmd, crowd)
	}
	clock := newFrameClock(crowd)
	if err := f.animate(cmd, clock); err != nil {
		return err
	}
	if f.png != "" {
		img, err := crowd.Picture(cmd.Context(), pictureWidth, pictureHeight)
		if err != nil {
			return err
		}
		if err := writeFile(f.png, func(w io.Writer) error { return png.Encode(w, img) }); err != nil {
			return err
		}
	}
	report := clock.report()
	if f.json {
		return json.NewEncoder(cmd.OutOrStdout()).Encode(report)
	}
	return report.print(cmd.OutOrStdout())
}

func (f *demoFlags) newCrowd(cmd *cobra.Command, w *ecs.World, args []string) (_ *demo.Crowd, err error) {
	var prefab ecs.Entity
	if len(args) == 0 {
		prefab, err = gltf.Bake(w, figure.New())
	} else {
		prefab, err = f.prefab(cmd, w, args[0])
	}
	if err == nil && cmd.Flags().Changed("animation") {
		f.crowd.Clip, err = demo.FindClip(w, prefab, f.animation)
	}
	if err != nil {
		return nil, err
	}
	return demo.NewCrowd(w, prefab, f.crowd)
}

func (f *demoFlags) animate(cmd *cobra.Command, clock *frameClock) error {
	bar := newProgress(cmd.ErrOrStderr(), "frames", f.frames)
	defer func() { _ = bar.Finish() }() // a bar that cannot be drawn is no reason to fail
	for range f.frames {
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		if err := clock.step(); err != nil {
			return err
		}
		_ = bar.Add(1)
	}
	return nil
}
