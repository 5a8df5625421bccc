package scene_test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/weft/weft/scene"
)

func TestSaveReplacesAFileOrLeavesItAlone(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"lével 1.weft", "level.JSON"} {
		path, w := filepath.Join(dir, name), everything(t)
		if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := scene.Save(path, w, nil)
		wantError(t, err, name+": ", "not in the Types")
		equal(t, "the file after a failed save", string(must(os.ReadFile(path))), "old")

		must(scene.Save(path, w, types))
		equal(t, "whether it is JSON", must(os.ReadFile(path))[0] == '{', name == "level.JSON")
		if runtime.GOOS != "windows" {
			equal(t, "its permissions", must(os.Stat(path)).Mode().Perm(), 0o600)
		}
		loaded := newWorld(t)
		must(scene.Load(path, loaded, types))
		equal(t, "the hash of the loaded world", loaded.Hash(), w.Hash())
	}
	equal(t, "the number of files", len(must(os.ReadDir(dir))), 2)
	_, err := scene.Save(filepath.Join(dir, "no", "such.weft"), newWorld(t), nil)
	wantError(t, err, "cannot write", "such.weft")
	_, err = scene.Save(dir, newWorld(t), nil)
	wantError(t, err, "not a regular file")
}

func TestOpenSaysWhatElseAFileIs(t *testing.T) {
	good, path := capture(t, everything(t), types).Bytes(), filepath.Join(t.TempDir(), "a.weft")
	_, err := scene.Open(path)
	equal(t, "whether a missing file can be told", errors.Is(err, os.ErrNotExist), true)
	for want, data := range map[string][]byte{
		"a.weft: it is empty":              nil,
		"it is not a Weft scene":           []byte("glTF\x02\x00\x00\x00"),
		"a binary one begins with":         []byte("\x89PNG\r\n\x1a\n"),
		"Git LFS pointer":                  []byte("version https://git-lfs.github.com/spec/v1\n"),
		"altered as if it were text":       bytes.ReplaceAll(good, []byte("\r\n"), []byte("\n")),
		"it is cut short: it has 1000 of ": good[:1000],
		"3 bytes follow its end":           append(bytes.Clone(good), 1, 2, 3),
		"a.weft:2:3: invalid character":    []byte("{\n  weft: 1}"),
	} {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := scene.Open(path)
		wantError(t, err, want)
	}
}

const saveForever = "WEFT_TEST_SAVE_FOREVER"

func TestAKilledSaveLeavesAWholeFile(t *testing.T) {
	const small, large = 10, 200_000
	if path := os.Getenv(saveForever); path != "" {
		w := newWorld(t)
		versions := [2]*scene.Scene{capture(t, w, types, scene.Only(w.SpawnN(small, Numbers{})...)), nil}
		versions[1] = capture(t, w, types, scene.Only(w.SpawnN(large, Position{})...))
		for i := 0; versions[i%2].WriteFile(path) == nil; i++ {
			fmt.Println("saved")
		}
		return
	}
	for round := range 6 {
		path := filepath.Join(t.TempDir(), "save.weft")
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), saveForever+"="+path)
		lines := bufio.NewReader(must(child.StdoutPipe()))
		if err := child.Start(); err != nil {
			t.Skipf("this test binary cannot start itself: %v", err)
		}
		line, _ := lines.ReadString('\n') // the large save has just begun
		time.Sleep(time.Duration(round*round) * 150 * time.Microsecond)
		_, _ = child.Process.Kill(), child.Wait()
		equal(t, "what the child said", line, "saved\n")
		if n := must(scene.Open(path)).Info().Entities; n != small && n != large {
			t.Errorf("the file has %d entities", n)
		}
	}
}
