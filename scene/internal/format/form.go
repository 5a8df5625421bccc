package format

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/zeebo/xxh3"
)

// A Form is a kind of binary file.
type Form struct {
	magic  string
	name   string
	begins string // how such a file begins, for messages
	shrink string // the advice for one that is too large
}

// The forms.
var (
	Scene = &Form{
		magic: Magic, name: "scene", begins: `a binary one begins with "\x89WEFT", and one in JSON with "{"`,
		shrink: "split the scene",
	}
	Checkpoint = &Form{
		magic: CheckpointMagic, name: "checkpoint", begins: `one begins with "\x89WEFC"`,
		shrink: "keep less in one world",
	}
)

func formOf(checkpoint bool) *Form {
	if checkpoint {
		return Checkpoint
	}
	return Scene
}

// mentioned reports whether data begins with the letters of the form's magic, even among mangled bytes.
func (form *Form) mentioned(data []byte) bool {
	return bytes.Contains(data[:min(len(data), 8)], []byte(form.magic[1:5]))
}

// IsBinary reports whether data begins as a binary file does, even a mangled one.
func IsBinary(data []byte) bool {
	return bytes.HasPrefix(data, []byte(Magic[:1])) || (Scene.mentioned(data) || Checkpoint.mentioned(data)) && !IsJSON(data)
}

// ErrCheckpoint is the error for a checkpoint, where a scene is wanted.
var ErrCheckpoint = errors.New("it is a checkpoint, not a scene; use scene.OpenCheckpoint or scene.LoadCheckpoint")

var errScene = errors.New("it is a scene, not a checkpoint; use scene.Open or scene.Load")

// StatedSize returns the size of the file that begins with head, if the form allows that. It looks at the first 32 bytes.
func (form *Form) StatedSize(head []byte) (int64, error) {
	switch {
	case form == Scene && bytes.HasPrefix(head, []byte(CheckpointMagic)):
		return 0, ErrCheckpoint
	case form == Checkpoint && (bytes.HasPrefix(head, []byte(Magic)) || IsJSON(head)):
		return 0, errScene
	case len(head) == 0 || !bytes.HasPrefix([]byte(form.magic), head[:min(len(head), len(form.magic))]):
		if Scene.mentioned(head) || Checkpoint.mentioned(head) {
			return 0, errors.New("it has been altered as if it were text; get it again, and treat .weft files as binary")
		}
		return 0, form.Stranger(head)
	case len(head) < HeaderSize:
		return 0, fmt.Errorf("it is cut short: its %d bytes are less than a header", len(head))
	case xxh3.Hash(head[:24]) != little.Uint64(head[24:]):
		return 0, errors.New("it is damaged: the header fails its checksum")
	}
	return int64(min(little.Uint64(head[16:]), 1<<62)), checkVersion(uint64(little.Uint32(head[8:])))
}

// CheckHeader returns an error unless head begins a file of the form and of the given size that this package can read.
func (form *Form) CheckHeader(head []byte, size int64) error {
	switch stated, err := form.StatedSize(head); {
	case err != nil:
		return err
	case stated > size:
		return fmt.Errorf("it is cut short: it has %d of its %d bytes", size, stated)
	case stated < size:
		return fmt.Errorf("it is damaged: %d bytes follow its end", size-stated)
	}
	return form.CheckSize(size)
}

// Stranger returns the error for a file of some other kind, given its first bytes.
func (form *Form) Stranger(head []byte) error {
	switch {
	case len(head) == 0:
		return errors.New("it is empty")
	case bytes.HasPrefix(head, []byte("version https://git-lfs")):
		return fmt.Errorf("it is a Git LFS pointer; fetch the %s itself with `git lfs pull`", form.name)
	}
	return fmt.Errorf("it is not a Weft %s: %s", form.name, form.begins)
}

// CheckSize returns an error if no file is that large.
func (form *Form) CheckSize(size int64) error {
	if size > MaxSize {
		return fmt.Errorf("its %d bytes are over the limit of %d; %s", size, MaxSize, form.shrink)
	}
	return nil
}

func checkVersion(v uint64) error {
	if v == 0 || v > Version {
		return fmt.Errorf("it is in format %d, and this program reads format %d; use a newer Weft", v, Version)
	}
	return nil
}
