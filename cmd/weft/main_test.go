package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weft/weft/gltf"
	"github.com/weft/weft/internal/demo/figure"
)

type result struct {
	code           int
	stdout, stderr string
}

func weft(t *testing.T, args ...string) result {
	var stdout, stderr bytes.Buffer
	code := run(t.Context(), args, &stdout, &stderr)
	return result{code, stdout.String(), stderr.String()}
}

// weftJSON runs a command with --json, which must succeed and print nothing but a T.
func weftJSON[T any](t *testing.T, args ...string) (v T) {
	t.Helper()
	r := weft(t, append(args, "--json")...)
	if err := json.Unmarshal([]byte(r.stdout), &v); r.code != 0 || err != nil {
		t.Fatalf("weft %q: exit code %d, %v\n%s", args, r.code, err, r.stderr)
	}
	return v
}

func modelFile(t *testing.T, m *gltf.Model) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "Mödel 1.GLB")
	if err := writeFile(path, func(w io.Writer) error { return gltf.WriteGLB(w, m) }); err != nil {
		t.Fatal(err)
	}
	return path
}

func textFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// sample returns the path of a third-party model, which the repository does not hold.
func sample(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join("..", "..", "..", "shared", "gltf", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("the sample models are not in ../shared/gltf: %v", err)
	}
	return path
}

func TestExitCodesAndMessages(t *testing.T) {
	model := modelFile(t, figure.New())
	oneAccessor := func(rest string) string {
		return textFile(t, "m.gltf", `{"asset":{"version":"2.0"},"nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
			"accessors":[{"type":"VEC3","componentType":5126,`+rest+`}`)
	}
	for _, c := range []struct {
		args []string
		code int
		want string
	}{
		{nil, 0, "Available Commands"},
		{[]string{"--version"}, 0, "weft version "},
		{[]string{"help", "demo"}, 0, "Examples:"},
		{[]string{"pose", "-h"}, 0, "Examples:"},
		{[]string{"completion", "bash"}, 0, "__start_weft"},
		{[]string{"__complete", "pose", ""}, 0, "gltf"},
		{[]string{"demo", "--characters", "2", "--frames", "1"}, 0, "transform"},
		{[]string{"pose", model}, 0, "vertices"},
		{[]string{"dmeo"}, exitUsage, "demo"},
		{[]string{"demo", "--fast"}, exitUsage, "weft demo --help"},
		{[]string{"demo", "--characters", "0"}, exitUsage, "--characters"},
		{[]string{"demo", "--frames", "-1"}, exitUsage, "--frames"},
		{[]string{"demo", "--workers", "-1"}, exitUsage, "--workers"},
		{[]string{"demo", "--ragdoll", "limp"}, exitUsage, "--ragdoll=limp"},
		{[]string{"demo", "--memory-limit", "-1"}, exitUsage, "--memory-limit"},
		{[]string{"demo", "--animation="}, exitFailure, "no animation"},
		{[]string{"pose"}, exitUsage, "weft pose --help"},
		{[]string{"pose", model, "--time", "NaN"}, exitUsage, "--time"},
		{[]string{"pose", model, "--animation", "1"}, exitFailure, `the model has 0 "walk"`},
		{[]string{"pose", "absent.glb"}, exitFailure, "absent.glb"},
		{[]string{"pose", oneAccessor(`"count":300000000}]`)}, exitFailure, "--memory-limit"},
		{[]string{"pose", oneAccessor(`"count":3,"bufferView":0}],"bufferViews":[{"buffer":0}],"buffers":[{"uri":"../a.bin"}]`)}, exitFailure, "--allow-outside"},
		{[]string{"demo", "--characters", "2000000000"}, exitFailure, "at most"},
		{[]string{"demo", "--png", filepath.Join(t.TempDir(), "absent", "a.png")}, exitFailure, "no folder"},
	} {
		r := weft(t, c.args...)
		text := r.stdout
		if c.code != 0 {
			text = r.stderr
		}
		if r.code != c.code || !strings.Contains(text, c.want) || c.code != 0 && r.stdout != "" {
			t.Errorf("weft %q: %+v, want code %d and %q", c.args, r, c.code, c.want)
		}
	}
}

func TestAnInterruptStopsTheDemoAndLeavesFilesAlone(t *testing.T) {
	picture := textFile(t, "old.png", "old")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	code := run(ctx, []string{"demo", "--characters", "1", "--frames", "2000000000", "--png", picture}, io.Discard, io.Discard)
	if kept, _ := os.ReadFile(picture); code != exitInterrupted || string(kept) != "old" {
		t.Errorf("exit code %d, and the file holds %q", code, kept)
	}
}

func TestAFailedWriteKeepsTheOldFile(t *testing.T) {
	path := textFile(t, "old.png", "old")
	err := writeFile(path, func(w io.Writer) error {
		printf(w, "%10000s", "new")
		return io.ErrShortWrite
	})
	kept, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(filepath.Dir(path)); err == nil || string(kept) != "old" || len(files) != 1 {
		t.Errorf("error %v; the file holds %q, among %v", err, kept, files)
	}
}
