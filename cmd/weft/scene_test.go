package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/internal/demo/figure"
	"github.com/weft/weft/scene"
)

func mustRun(t *testing.T, args ...string) string {
	t.Helper()
	r := weft(t, args...)
	if r.code != 0 {
		t.Fatalf("weft %q: exit code %d\n%s", args, r.code, r.stderr)
	}
	return r.stdout
}

func checkBaked(t *testing.T, model string) {
	dir := t.TempDir()
	baked, text, again := filepath.Join(dir, "a b.WEFT"), filepath.Join(dir, "a.json"), filepath.Join(dir, "b.weft")
	mustRun(t, "bake", model, "-o", baked)
	mustRun(t, "scene", "convert", baked, text)
	mustRun(t, "scene", "convert", text, again)
	first, _ := os.ReadFile(baked)
	if second, _ := os.ReadFile(again); len(first) == 0 || !bytes.Equal(first, second) {
		t.Error("the scene does not survive its JSON form")
	}
	pose := func(path string) string {
		return mustRun(t, "pose", path, "--animation", "0", "--time", "0.4", "--json")
	}
	if want := pose(model); pose(baked) != want || pose(text) != want {
		t.Error("the scene has another pose than its model")
	}
	hash := func(path string) string {
		return weftJSON[demoReport](t, "demo", path, "--characters", "3", "--frames", "3").Hash
	}
	if hash(baked) != hash(model) {
		t.Error("the scene makes another crowd than its model")
	}
}

func TestABakedSceneIsItsModel(t *testing.T) {
	checkBaked(t, modelFile(t, figure.New()))
	t.Run("Fox", func(t *testing.T) { checkBaked(t, sample(t, "Fox.glb")) })
}

const foreignScene = `{"weft": 1, "types": {"game.Health": {"enableable": true, "shape": "{Max int8}"}},
"entities": [{"components": {"game.Health": {"Max": 3}}}, {}]}`

func TestSceneCommandsNeedNoGoTypes(t *testing.T) {
	path := textFile(t, "level.json", foreignScene)
	report := weftJSON[sceneReport](t, "scene", "info", path)
	if want := (typeReport{"game.Health", "data", true, "{Max int8}", 1, 1}); report.Entities != 2 || len(report.Types) != 1 || report.Types[0] != want {
		t.Errorf("info gives %+v", report)
	}
	if out := mustRun(t, "scene", "info", path); !strings.Contains(out, "game.Health  data, enableable  1      1      {Max int8}") {
		t.Errorf("info prints\n%s", out)
	}
	bad := textFile(t, "bad.json", strings.Replace(foreignScene, "3", "300", 1))
	r := weft(t, "scene", "verify", bad, path)
	if r.code != exitFailure || !strings.Contains(r.stderr, "bad.json:2:53: expected a whole number") || !strings.Contains(r.stdout, "level.json: ok") {
		t.Errorf("verify gives %+v", r)
	}
}

func TestSceneMistakes(t *testing.T) {
	level, empty := textFile(t, "level.json", foreignScene), textFile(t, "empty.weft", `{"weft": 1}`)
	for _, c := range []struct {
		args []string
		code int
		want string
	}{
		{[]string{"bake", "m.glb"}, exitUsage, "-o model.weft"},
		{[]string{"bake", "m.glb", "-o", "m.glb"}, exitUsage, "end its name in .weft or .json"},
		{[]string{"scene", "convert", level, "out.txt"}, exitUsage, "end its name in .weft or .json"},
		{[]string{"scene", "convert", level, filepath.Join(t.TempDir(), "no", "a.weft")}, exitFailure, "there is no folder"},
		{[]string{"scene", "inf"}, exitUsage, `unknown command "inf"`},
		{[]string{"scene", "info", modelFile(t, figure.New())}, exitFailure, "it is not a Weft scene"},
		{[]string{"pose", level}, exitFailure, "game.Health is not in the Types"},
		{[]string{"demo", empty}, exitFailure, "has 0 baked models"},
	} {
		if r := weft(t, c.args...); r.code != c.code || !strings.Contains(r.stderr, c.want) || r.stdout != "" {
			t.Errorf("weft %q gives %+v, want exit code %d and %q", c.args, r, c.code, c.want)
		}
	}
}

func TestSceneCommandsReadAndCompareCheckpoints(t *testing.T) {
	dir, w := t.TempDir(), ecstest.NewWorld(t, ecs.Seed(5))
	w.AddSystem("rest", func(*ecs.World) {})
	entities := w.SpawnN(3, ecs.Name("wolf"))
	save := func(name string) string {
		path := filepath.Join(dir, name)
		if err := scene.SaveCheckpoint(path, w, nil); err != nil {
			t.Fatal(err)
		}
		return path
	}
	a := save("a.ckpt")
	ecs.Set(w, entities[1], ecs.Name("dog"))
	ecs.Set(w, entities[2], ecs.Name("fox"))
	b := save("b.ckpt")

	report := weftJSON[sceneReport](t, "scene", "info", a, "--json")
	if c := report.Checkpoint; report.Entities != 3 || c == nil || c.Seed != 5 || len(c.Systems) != 1 {
		t.Errorf("info gives %+v", report)
	}
	if got := mustRun(t, "scene", "verify", a, b) + mustRun(t, "scene", "diff", a, a); strings.Count(got, "ok, entities 3") != 2 {
		t.Errorf("verify prints %q", got)
	}
	const first = `entity 1:1 "wolf": ecs.Name: "wolf" != "dog"` + "\n"
	if r := weft(t, "scene", "diff", a, b); r.code != 1 || r.stdout != first+`entity 2:1 "wolf": ecs.Name: "wolf" != "fox"`+"\n" {
		t.Errorf("diff gives %+v", r)
	}
	if r := weft(t, "scene", "diff", a, b, "--limit", "1"); r.stdout != first || !strings.Contains(r.stderr, "--limit 0") {
		t.Errorf("diff with a limit gives %+v", r)
	}
	if r := weft(t, "scene", "diff", a, "../../scene/testdata/format1.weft"); r.code != 1 || !strings.Contains(r.stderr, "two of one kind") {
		t.Errorf("diff with a scene gives %+v", r)
	}
	for _, args := range [][]string{{"scene", "convert", a, filepath.Join(dir, "a.json")}, {"pose", save("a.weft")}} {
		if r := weft(t, args...); r.code != 1 || !strings.Contains(r.stderr, "weft scene info") || strings.Contains(r.stderr, "OpenCheckpoint") {
			t.Errorf("%q gives %+v", args, r)
		}
	}
}
