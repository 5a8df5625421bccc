//go:build linux

package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestAPipeIsWrittenToAndNotReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	received := make(chan []byte)
	go func() {
		data, _ := os.ReadFile(path)
		received <- data
	}()
	err := writeFile(path, func(w io.Writer) error {
		printf(w, "picture")
		return nil
	})
	if info, _ := os.Stat(path); err != nil || info.Mode().IsRegular() {
		t.Fatalf("error %v, and the mode is %v", err, info.Mode())
	}
	if got := <-received; string(got) != "picture" {
		t.Errorf("the pipe gave %q", got)
	}
}

func TestACheckpointInAPipeIsNamed(t *testing.T) {
	data, err := os.ReadFile("../../scene/testdata/format1.ckpt")
	path := filepath.Join(t.TempDir(), "pipe")
	if err := errors.Join(err, syscall.Mkfifo(path, 0o600)); err != nil {
		t.Fatal(err)
	}
	go func() { _ = os.WriteFile(path, data, 0o600) }() // the reader may hang up
	if r := weft(t, "scene", "info", path); r.code != exitFailure || !strings.Contains(r.stderr, "copy it to a file") {
		t.Errorf("info gives %+v", r)
	}
}
