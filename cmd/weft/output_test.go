//go:build linux

package main

import (
	"io"
	"os"
	"path/filepath"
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
