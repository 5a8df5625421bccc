package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/gltf"
)

// modelExtensions are what the shell offers for a MODEL argument.
var modelExtensions = []string{"glb", "gltf", "GLB", "GLTF", "weft"}

// modelFlags are the flags of every command that reads a model.
type modelFlags struct {
	allowOutside bool
	memoryLimit  int64 // in MiB
}

func (f *modelFlags) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.allowOutside, "allow-outside", false, "let a model refer to files outside its folder")
	cmd.Flags().Int64Var(&f.memoryLimit, "memory-limit", 0, "let a decoded model take this many `MiB` (default: by its size)")
	cmd.ValidArgsFunction = cobra.FixedCompletions(modelExtensions, cobra.ShellCompDirectiveFilterFileExt)
}

func (f *modelFlags) checkLimit() error {
	if f.memoryLimit < 0 || f.memoryLimit > 1<<30 {
		return usagef("--memory-limit is %d; give a number of MiB, such as 4096", f.memoryLimit)
	}
	return nil
}

// read reads a glTF file and prints its warnings.
func (f *modelFlags) read(cmd *cobra.Command, path string) (*gltf.Model, error) {
	var options []gltf.Option
	if f.allowOutside {
		options = append(options, gltf.AllowOutside())
	}
	if err := f.checkLimit(); err != nil {
		return nil, err
	}
	if f.memoryLimit > 0 {
		options = append(options, gltf.MemoryLimit(f.memoryLimit<<20))
	}
	m, err := gltf.Load(path, options...)
	switch {
	case errors.Is(err, gltf.ErrOutside):
		return nil, fmt.Errorf("%w (--allow-outside)", err)
	case errors.Is(err, gltf.ErrMemoryLimit):
		return nil, fmt.Errorf("%w (--memory-limit)", err)
	case err != nil:
		return nil, err
	}
	for _, warning := range m.Warnings {
		printf(cmd.ErrOrStderr(), "weft: warning: %s: %s\n", path, warning)
	}
	return m, cmd.Context().Err()
}

// prefab adds the character in a MODEL file to a world.
func (f *modelFlags) prefab(cmd *cobra.Command, w *ecs.World, path string) (ecs.Entity, error) {
	if isScene(path) {
		return f.baked(w, path)
	}
	m, err := f.read(cmd, path)
	if err != nil {
		return 0, err
	}
	return gltf.Bake(w, m)
}
