package main

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/gltf"
	"github.com/weft/weft/internal/demo"
	"github.com/weft/weft/outfit"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

// defaultReach is the default distance as a share of the body's diagonal: about 4 cm on a
// person, in whatever unit the file has.
const defaultReach = 0.02

var dressRules = map[string]outfit.Rule{"all": outfit.AllCovered, "any": outfit.AnyCovered}

type dressFlags struct {
	modelFlags
	output, rule string
	distance     float32
	json         bool
}

func newDress() *cobra.Command {
	var f dressFlags
	cmd := &cobra.Command{
		Use:   "dress BODY OUTFIT",
		Short: "Put an outfit on a body, and remove the triangles that it hides",
		Long: `Put an outfit on a body, and remove the body's triangles that it hides, so that they
cannot poke through. A vertex is covered if a short ray along its normal meets the
outfit, with the body in its rest pose.

Both are glTF files. A skinned outfit must use the body's bone names. A rigid one
follows the bone that it hangs from in its own file, or else stays where it is.`,
		Example: `  weft dress body.glb jacket.glb -o dressed.glb
  weft dress body.glb jacket.glb --distance 0.05 --rule any --json`,
		Args: cobra.ExactArgs(2),
		RunE: f.run,
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.StringVarP(&f.output, "output", "o", "", "write the dressed body to `OUT.glb`")
	flags.Float32Var(&f.distance, "distance", 0, "length `D` of the rays, in the body's units (default: 2% of its diagonal)")
	flags.StringVar(&f.rule, "rule", "all", "hide a triangle if `all|any` of its vertices are covered")
	flags.BoolVar(&f.json, "json", false, "print one JSON object")
	_ = cmd.RegisterFlagCompletionFunc("rule", cobra.FixedCompletions([]string{"all", "any"}, cobra.ShellCompDirectiveNoFileComp)) // the flag is there
	return cmd
}

func (f *dressFlags) check(cmd *cobra.Command) error {
	_, known := dressRules[f.rule]
	switch {
	case !known:
		return usagef("--rule is %q; it must be all or any", f.rule)
	case cmd.Flags().Changed("distance") && (f.distance <= 0 || !geom.IsFinite(f.distance)):
		return usagef("--distance is %v; it must be a number above 0", f.distance)
	case strings.EqualFold(filepath.Ext(f.output), ".gltf"):
		return usagef("the output is binary glTF; name it %s.glb", strings.TrimSuffix(f.output, filepath.Ext(f.output)))
	case f.output != "":
		return checkWritable(f.output)
	}
	return nil
}

// A dressReport is the result of dressing.
type dressReport struct {
	Triangles       int     `json:"triangles"`
	Hidden          int     `json:"hidden"`
	OutfitTriangles int     `json:"outfit_triangles"`
	Distance        float32 `json:"distance"`
	Rule            string  `json:"rule"`
}

func (f *dressFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.check(cmd); err != nil {
		return err
	}
	body, err := f.read(cmd, args[0])
	if err != nil {
		return err
	}
	clothes, err := f.read(cmd, args[1])
	if err != nil {
		return err
	}
	dressed, err := body.Wearing(clothes)
	if err != nil {
		return fmt.Errorf("%s does not fit %s: %w", args[1], args[0], err)
	}
	r := dressReport{Triangles: countTriangles(body), OutfitTriangles: countTriangles(clothes), Rule: f.rule}
	visible, err := f.hide(body, clothes)
	if err != nil {
		return err
	}
	trim(dressed, visible)
	r.Distance, r.Hidden = f.distance, r.Triangles+r.OutfitTriangles-countTriangles(dressed)
	if r.Hidden == 0 {
		printf(cmd.ErrOrStderr(), "weft: warning: nothing is hidden; check that the models line up, or raise --distance from %.3g\n", f.distance)
	}
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	if f.output != "" {
		if err := writeFile(f.output, func(w io.Writer) error { return gltf.WriteGLB(w, dressed) }); err != nil {
			return err
		}
	}
	if f.json {
		return json.NewEncoder(cmd.OutOrStdout()).Encode(r)
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "triangles   %d\nhidden      %d\noutfit      %d\ndistance    %.3g\nrule        %s\n",
		r.Triangles, r.Hidden, r.OutfitTriangles, r.Distance, r.Rule)
	return err
}

// hide dresses one character as a game would, and returns the indices that are left of
// each of its primitives. It sets the distance if the user has not.
func (f *dressFlags) hide(body, clothes *gltf.Model) (map[gltf.Source][]uint32, error) {
	w := ecs.NewWorld()
	defer w.Close()
	outfit.AddSystems(w.Root())
	ecs.Resource[outfit.Dresser](w).Rule = dressRules[f.rule]
	transform.AddSystems(w.Root())
	skin.AddSystems(w.Root())

	prefab, err := gltf.Bake(w, body)
	if err == nil {
		err = outfit.Prepare(w, prefab)
	}
	if err != nil {
		return nil, err
	}
	character := w.Instantiate(prefab)
	if err := w.Update(0); err != nil {
		return nil, err
	}
	if f.distance == 0 {
		f.distance = defaultReach * diagonal(w, character)
	}
	baked, err := gltf.BakeOutfit(w, prefab, clothes, outfit.Design{Name: "outfit"}, outfit.Over(1, f.distance))
	if err != nil {
		return nil, err
	}
	ecs.NewSend[outfit.Request](w).Send(outfit.Request{Character: character, On: baked})
	if err := w.Update(0); err != nil {
		return nil, err
	}
	indices := map[gltf.Source][]uint32{}
	for _, member := range ecs.Elements[ecs.Linked](w, character) {
		if source, ok := ecs.Get[gltf.Source](w, member.Entity); ok {
			model, _ := ecs.Get[skin.Model](w, member.Entity)
			visible, _ := ecs.Get[outfit.Visible](w, member.Entity)
			indices[source] = visible.Indices(model.Mesh)
		}
	}
	return indices, nil
}

// diagonal returns that of the box around a character, or 1 if it has no size.
func diagonal(w *ecs.World, character ecs.Entity) float32 {
	box := geom.EmptyBox()
	for _, positions := range demo.Vertices(w, character) {
		box = box.Union(geom.BoxOf(positions...))
	}
	if size := box.Size().Len(); !box.IsEmpty() && size > 0 && geom.IsFinite(size) {
		return size
	}
	return 1
}

// trim gives primitives new indices. A node that loses triangles gets a mesh of its own,
// since others that share it may be hidden differently.
func trim(m *gltf.Model, indices map[gltf.Source][]uint32) {
	for n := range m.Nodes {
		node := &m.Nodes[n]
		shared := node.Mesh
		for i := 0; shared != nil && i < len(shared.Primitives); i++ {
			kept, ok := indices[gltf.Source{Node: int32(n), Primitive: int32(i)}]
			if !ok || len(kept) == len(shared.Primitives[i].Indices) {
				continue
			}
			if node.Mesh == shared {
				node.Mesh = &gltf.Mesh{Name: shared.Name, Primitives: slices.Clone(shared.Primitives)}
			}
			node.Mesh.Primitives[i].Indices = kept
		}
	}
}

func countTriangles(m *gltf.Model) (triangles int) {
	for n := range m.Walk() {
		if mesh := m.Nodes[n].Mesh; mesh != nil {
			for _, p := range mesh.Primitives {
				triangles += len(p.Indices) / 3
			}
		}
	}
	return triangles
}
