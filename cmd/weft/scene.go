package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/weft/weft/scene"
)

var sceneExtensions = []string{"weft", "json"}

func isScene(path string) bool {
	return slices.Contains(sceneExtensions, strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
}

func newScene() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scene",
		Short: "Describe, verify, compare and convert scenes and checkpoints",
		Long:  "These commands work on any program's files, since each carries its own schema.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newSceneInfo(), newSceneVerify(), newSceneDiff(), newSceneConvert())
	for _, sub := range cmd.Commands() {
		sub.ValidArgsFunction = cobra.FixedCompletions(sceneExtensions, cobra.ShellCompDirectiveFilterFileExt)
	}
	return cmd
}

func newSceneInfo() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "info FILE",
		Short:   "Print what a scene or a checkpoint holds, and the schema of its types",
		Example: "  weft scene info level.weft",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := openStored(args[0])
			if err != nil {
				return err
			}
			if asJSON {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(newSceneReport(s))
			}
			return newSceneReport(s).print(cmd.OutOrStdout())
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}

type sceneReport struct {
	Format     int               `json:"format"`
	Bytes      int               `json:"bytes"`
	Entities   int               `json:"entities"`
	Sections   []uint32          `json:"sections"`
	Blobs      int               `json:"blobs"`
	BlobBytes  int               `json:"blob_bytes"`
	Types      []typeReport      `json:"types"`
	Checkpoint *checkpointReport `json:"checkpoint,omitempty"`
}

type checkpointReport struct {
	Tick    uint64   `json:"tick"`
	Seed    uint64   `json:"seed"`
	Systems []string `json:"systems"`
}

type typeReport struct {
	Name       string `json:"name"`
	Role       string `json:"role"`
	Enableable bool   `json:"enableable"`
	Shape      string `json:"shape"`
	Count      int    `json:"count"`
	Bytes      int    `json:"bytes"`
}

func newSceneReport(s stored) sceneReport {
	info := s.info()
	r := sceneReport{info.Format, s.size, info.Entities, append([]uint32{}, info.Sections...), info.Blobs, info.BlobBytes, []typeReport{}, nil}
	if s.checkpoint != nil {
		run := s.checkpoint.Info()
		r.Checkpoint = &checkpointReport{run.Tick, run.Seed, append([]string{}, run.Systems...)}
	}
	for _, t := range info.Types {
		r.Types = append(r.Types, typeReport{t.Name, t.Role, t.Enableable, t.Shape, t.Count, t.Bytes})
	}
	return r
}

func (r sceneReport) print(to io.Writer) error {
	w := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	printf(w, "format\t%d\nsize\t%d bytes in binary form\nentities\t%d\n", r.Format, r.Bytes, r.Entities)
	if c := r.Checkpoint; c != nil {
		printf(w, "checkpoint\tafter tick %d, with seed %d\nsystems\t%q\n", c.Tick, c.Seed, c.Systems)
	} else {
		printf(w, "sections\t%v\n", r.Sections)
	}
	printf(w, "blobs\t%d, of %d bytes in all\n", r.Blobs, r.BlobBytes)
	printf(w, "\ntype\trole\tcount\tbytes\tshape\n")
	for _, t := range r.Types {
		if t.Enableable {
			t.Role += ", enableable"
		}
		printf(w, "%s\t%s\t%d\t%d\t%s\n", t.Name, t.Role, t.Count, t.Bytes, t.Shape)
	}
	return w.Flush()
}

func newSceneVerify() *cobra.Command {
	return &cobra.Command{
		Use:   "verify FILE...",
		Short: "Check that scenes and checkpoints are whole",
		Long: `Check each file's checksums and structure, and every value and reference against
the schema. What is inside a blob is checked when a program loads it, since that
takes the blob's Go type.`,
		Example: "  weft scene verify levels/*.weft",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			var errs []error
			for _, path := range paths {
				if err := cmd.Context().Err(); err != nil {
					return err
				}
				if s, err := openStored(path); err != nil {
					errs = append(errs, err)
				} else if _, err := fmt.Fprintf(cmd.OutOrStdout(), "%s: ok, %s\n", path, summary(s.info())); err != nil {
					return err
				}
			}
			return errors.Join(errs...)
		},
	}
}

func newSceneConvert() *cobra.Command {
	return &cobra.Command{
		Use:   "convert IN OUT",
		Short: "Turn a binary scene into JSON, or back, with no loss",
		Long:  "The extension of OUT, .weft or .json, chooses its form.",
		Example: `  weft scene convert level.weft level.json
  weft scene convert level.json level.weft`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := checkSceneOutput(args[1]); err != nil {
				return err
			}
			s, err := scene.Open(args[0])
			if err != nil {
				return explainCheckpoint(err, args[0])
			}
			return writeScene(cmd, s, args[1])
		},
	}
}

// explainCheckpoint replaces the library's remedy for a checkpoint given as a scene, which names Go functions.
func explainCheckpoint(err error, path string) error {
	if errors.Is(err, scene.ErrCheckpoint) {
		return fmt.Errorf("%s is a checkpoint, and this command takes a scene; weft scene info, verify and diff read checkpoints", path)
	}
	return err
}

func checkSceneOutput(path string) error {
	if !isScene(path) {
		return usagef("cannot tell which form %s is to have; end its name in .weft or .json", path)
	}
	return checkWritable(path)
}

func writeScene(cmd *cobra.Command, s *scene.Scene, path string) error {
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	if err := s.WriteFile(path); err != nil {
		return err
	}
	printf(cmd.ErrOrStderr(), "wrote %s: %s\n", path, summary(s.Info()))
	return nil
}

func summary(info scene.Info) string {
	return fmt.Sprintf("entities %d, types %d, blobs %d", info.Entities, len(info.Types), info.Blobs)
}
