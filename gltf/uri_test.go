package gltf_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/weft/weft/gltf"
)

func put(t *testing.T, data []byte, path ...string) string {
	t.Helper()
	name := filepath.Join(path...)
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, data, 0o600)); err != nil {
		t.Fatal(err)
	}
	return name
}

func TestOrdinaryFileNamesWork(t *testing.T) {
	want := decode(t, triangle().glb())
	for uri, name := range map[string]string{
		"my mesh.bin":            "my mesh.bin",
		"my%20m%C3%A9sh.bin":     "my mésh.bin",
		"größe+1.bin":            "größe+1.bin",
		"100%.bin":               "100%.bin",
		"a%20b.bin":              "a%20b.bin",
		"./parts/../parts/a.bin": "parts/a.bin",
		`parts\a.bin`:            "parts/a.bin",
		"parts/mesh.bin":         "Parts/MESH.BIN",
	} {
		t.Run(uri, func(t *testing.T) {
			f, dir := triangle().set("buffers.0.uri", uri), t.TempDir()
			put(t, f.bin, dir, name)
			m, err := gltf.Load(put(t, f.json(), dir, "Mödel 1.GLTF"))
			if err != nil {
				t.Fatal(err)
			}
			equal(t, m, want)
			if _, err := gltf.Decode(f.json(), fstest.MapFS{name: {Data: f.bin}}); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestURIsStayInTheFolderUnlessAllowed(t *testing.T) {
	dir := t.TempDir()
	outside := put(t, triangle().bin, dir, "outside.bin")
	model := put(t, nil, dir, "model", "m.gltf")
	uris := []string{"../outside.bin", "%2e%2e%2foutside.bin", `..\outside.bin`, "a/../../outside.bin", outside, "file:///" + strings.TrimPrefix(outside, "/")}
	if os.Symlink(outside, filepath.Join(dir, "model", "link.bin")) == nil {
		uris = append(uris, "link.bin")
	}
	for _, uri := range uris {
		put(t, triangle().set("buffers.0.uri", uri).json(), model)
		if _, err := gltf.Load(model); !errors.Is(err, gltf.ErrOutside) {
			t.Errorf("%s: got %v, want ErrOutside", uri, err)
		}
		if _, err := gltf.Load(model, gltf.AllowOutside()); err != nil {
			t.Errorf("%s, allowed: %v", uri, err)
		}
	}

	put(t, redPixel(), dir, "outside.png")
	m, err := gltf.Load(put(t, character().set("images.0", object{"uri": "../outside.png"}).glb(), model))
	if err != nil || m.Nodes[0].Mesh.Primitives[0].Material.Texture != nil {
		t.Fatalf("an outside image was read, or stopped the model: %v", err)
	}
	mentions(t, m.Warnings[0], "outside the model's folder")
}

func TestURIsNeverReachTheNetwork(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the server was asked") }))
	defer server.Close()
	_, err := gltf.Load(put(t, triangle().set("buffers.0.uri", server.URL+"/a.bin").json(), t.TempDir(), "m.gltf"), gltf.AllowOutside())
	refused(t, err, "buffers[0]", "network")
}

func TestMissingFilesAreNamed(t *testing.T) {
	dir := t.TempDir()
	_, err := gltf.Load(filepath.Join(dir, "none.glb"))
	if !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
	_, err = gltf.Load(dir)
	refused(t, err, "folder")
	_, err = gltf.Load(put(t, triangle().set("buffers.0.uri", "gone.bin").json(), dir, "m.gltf"))
	refused(t, err, "m.gltf", "buffers[0]", "gone.bin")
}
