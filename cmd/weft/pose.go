package main

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/gltf"
	"github.com/weft/weft/internal/demo"
)

type poseFlags struct {
	modelFlags
	animation string
	time      float64
	json      bool
}

func newPose() *cobra.Command {
	var f poseFlags
	cmd := &cobra.Command{
		Use:   "pose MODEL",
		Short: "Print a model's vertices at one moment of an animation",
		Long: `Pose one character with the systems that the demo runs. With --json, print the
world-space vertices of every primitive of the scene, in the file's own order.
Otherwise print the bounds of each.`,
		Example: `  weft pose Fox.glb
  weft pose Fox.glb --animation Walk --time 0.25 --json`,
		Args: cobra.ExactArgs(1),
		RunE: f.run,
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.animation, "animation", "", "use the animation with this `INDEX|NAME` (default: the rest pose)")
	flags.Float64Var(&f.time, "time", 0, "time in `SECONDS`; it clamps to the animation, and does not loop")
	flags.BoolVar(&f.json, "json", false, "print every vertex, as one JSON object")
	return cmd
}

type primitives = iter.Seq2[gltf.Source, []geom.Vec3]

func (f *poseFlags) run(cmd *cobra.Command, args []string) error {
	if math.IsNaN(f.time) || math.IsInf(f.time, 0) {
		return usagef("--time is %v; give a number of seconds", f.time)
	}
	w := ecs.NewWorld(ecs.Workers(1))
	defer w.Close()
	prefab, err := f.prefab(cmd, w, args[0])
	if err != nil {
		return err
	}
	var clip blob.Ref[anim.Clip]
	if cmd.Flags().Changed("animation") {
		clip, err = demo.FindClip(w, prefab, f.animation)
		if err != nil {
			return err
		}
	} else if f.time != 0 {
		printf(cmd.ErrOrStderr(), "weft: warning: without --animation this is the rest pose, and --time has no effect\n")
	}
	character, err := demo.Pose(w, prefab, clip, f.time)
	if err != nil {
		return err
	}
	posed := demo.Vertices(w, character)
	// JSON has no infinity, and half an object would be worse than none.
	for source, positions := range posed {
		if i := slices.IndexFunc(positions, func(p geom.Vec3) bool { return !p.IsFinite() }); i >= 0 {
			return fmt.Errorf("vertex %d of node %d, primitive %d, is beyond the range of a float32; check the model's scales", i, source.Node, source.Primitive)
		}
	}
	if f.json {
		return printVertices(cmd, posed)
	}
	return printBounds(cmd.OutOrStdout(), posed)
}

// printVertices writes as it goes, since a mesh that many nodes use could fill memory.
func printVertices(cmd *cobra.Command, posed primitives) error {
	w := bufio.NewWriter(cmd.OutOrStdout())
	printf(w, `{"primitives":[`)
	before := ""
	for source, positions := range posed {
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		printf(w, `%s{"node":%d,"primitive":%d,"positions":[`, before, source.Node, source.Primitive)
		before = ""
		for _, p := range positions {
			printf(w, "%s[%g,%g,%g]", before, p.X, p.Y, p.Z)
			before = ","
		}
		printf(w, "]}")
		before = ","
	}
	printf(w, "]}\n")
	return w.Flush()
}

func printBounds(to io.Writer, posed primitives) error {
	w := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	printf(w, "node\tprimitive\tvertices\tmin\tmax\n")
	for source, positions := range posed {
		var box geom.Box
		if len(positions) > 0 {
			box = geom.BoxOf(positions...)
		}
		printf(w, "%d\t%d\t%d\t%.5g\t%.5g\n", source.Node, source.Primitive, len(positions), box.Min, box.Max)
	}
	return w.Flush()
}
