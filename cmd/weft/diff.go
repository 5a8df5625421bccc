package main

import (
	"errors"
	"fmt"
	"iter"
	"os"

	"github.com/spf13/cobra"

	"github.com/weft/weft/scene"
)

// stored is a scene or a checkpoint.
type stored struct {
	scene      *scene.Scene
	checkpoint *scene.Checkpoint
	size       int // of the binary form
}

func openStored(path string) (stored, error) {
	s, err := scene.Open(path)
	if err == nil {
		return stored{scene: s, size: len(s.Bytes())}, nil
	}
	if !errors.Is(err, scene.ErrCheckpoint) {
		return stored{}, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return stored{}, err
	}
	if !info.Mode().IsRegular() { // Open has used up its start
		return stored{}, fmt.Errorf("%s: a checkpoint cannot come through a pipe; copy it to a file", path)
	}
	c, err := scene.OpenCheckpoint(path)
	return stored{checkpoint: c, size: int(info.Size())}, err
}

func (s stored) info() scene.Info {
	if s.scene != nil {
		return s.scene.Info()
	}
	return s.checkpoint.Info().Info
}

func (s stored) diff(other stored) (iter.Seq[scene.Difference], error) {
	switch {
	case s.scene != nil && other.scene != nil:
		return scene.Diff(s.scene, other.scene, nil)
	case s.checkpoint != nil && other.checkpoint != nil:
		return scene.Diff(s.checkpoint, other.checkpoint, nil)
	}
	return nil, errors.New("one is a scene and the other a checkpoint, whose entities have other ids; give two of one kind")
}

func newSceneDiff() *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Print what differs between two checkpoints, or two scenes",
		Long: `Print a line for each difference: the entity, the component and its field, the value
in A, and that in B. Entities of checkpoints are matched by their ids, and those of scenes
by their positions. The exit status is 1 if the files differ.`,
		Example: "  weft scene diff server.ckpt client.ckpt",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if limit < 0 {
				return usagef("--limit cannot be negative; pass 0 for all")
			}
			a, err := openStored(args[0])
			if err != nil {
				return err
			}
			b, err := openStored(args[1])
			if err != nil {
				return err
			}
			differences, err := a.diff(b)
			if err != nil {
				return err
			}
			return printDifferences(cmd, differences, limit)
		},
	}
	cmd.Flags().IntVar(&limit, "limit", 100, "the most lines to print; 0 means all")
	return cmd
}

func printDifferences(cmd *cobra.Command, differences iter.Seq[scene.Difference], limit int) error {
	n := 0
	for d := range differences {
		if n == limit && limit > 0 {
			return fmt.Errorf("the files differ in more than these %d places; pass --limit 0 to see all", n)
		}
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		if _, err := fmt.Fprintln(cmd.OutOrStdout(), d); err != nil {
			return err
		}
		n++
	}
	if n > 0 {
		return errors.New("the files differ")
	}
	printf(cmd.ErrOrStderr(), "no differences\n")
	return nil
}
