package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/gltf"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/scene"
	"github.com/weft/weft/transform"
)

// modelTypes are the components that a scene may have if it is to be a MODEL.
func modelTypes() scene.Types { return gltf.Types().With(physics.Types()) }

type bakeFlags struct {
	modelFlags
	output string
}

func newBake() *cobra.Command {
	var f bakeFlags
	cmd := &cobra.Command{
		Use:   "bake MODEL -o OUT.weft",
		Short: "Turn a glTF model into a scene that loads quickly",
		Long: `Save a model as a prefab, with its meshes, skins, materials and animations as blobs.
Images stay encoded. The scene is a MODEL for the other commands, and a program
loads it with gltf.Types.`,
		Example: `  weft bake Fox.glb -o fox.weft`,
		Args:    cobra.ExactArgs(1),
		RunE:    f.run,
	}
	f.register(cmd)
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "write the scene to `FILE`, which ends in .weft or .json")
	return cmd
}

func (f *bakeFlags) run(cmd *cobra.Command, args []string) error {
	if f.output == "" {
		return usagef("say where to write the scene, as in -o model.weft")
	}
	if err := checkSceneOutput(f.output); err != nil {
		return err
	}
	w := ecs.NewWorld(ecs.Workers(1))
	defer w.Close()
	if _, err := f.prefab(cmd, w, args[0]); err != nil {
		return err
	}
	s, _, err := scene.Capture(w, modelTypes()) // the whole world, so nothing dangles
	if err != nil {
		return err
	}
	return writeScene(cmd, s, f.output)
}

// baked adds the entities of a scene file to a world, and returns the root of its one model.
func (f *modelFlags) baked(w *ecs.World, path string) (ecs.Entity, error) {
	if err := f.checkLimit(); err != nil {
		return 0, err
	}
	in, err := scene.Load(path, w, modelTypes(), scene.MaxMemory(f.memoryLimit<<20))
	if err != nil {
		return 0, explainCheckpoint(err, path)
	}
	roots := slices.DeleteFunc(in.Entities(), func(e ecs.Entity) bool {
		isModel := ecs.Has[ecs.Prefab](w, e) && ecs.Has[gltf.Clip](w, e) && ecs.Has[anim.Player](w, e) && ecs.Has[transform.Local](w, e)
		return !isModel || ecs.Has[transform.Parent](w, e)
	})
	if len(roots) != 1 {
		return 0, fmt.Errorf("%s has %d baked models; give a scene with one, as weft bake writes", path, len(roots))
	}
	return roots[0], nil
}
