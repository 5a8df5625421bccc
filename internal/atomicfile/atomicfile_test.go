//go:build unix

package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

// besideOldFile moves to a folder that holds only "file".
func besideOldFile(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("file", []byte("old"), 0o666))
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("%s holds %.20q (%v), want %q", path, got, err, want)
	}
}

func wantOnlyFile(t *testing.T, want string) {
	t.Helper()
	wantFile(t, "file", want)
	if files, err := os.ReadDir("."); len(files) != 1 {
		t.Errorf("the folder holds %v (%v)", files, err)
	}
}

func TestOldFileStaysUntilTheNewIsSynced(t *testing.T) {
	besideOldFile(t)
	var seen []string
	must(t, replace("file", text("new"), func(f *os.File) error {
		atPath, err := os.ReadFile("file")
		synced, _ := os.ReadFile(f.Name()) // nothing, for the folder
		seen = append(seen, string(atPath)+"/"+string(synced))
		return err
	}))
	if want := []string{"old/new", "new/"}; !slices.Equal(seen, want) {
		t.Errorf("the syncs saw %q, want %q", seen, want)
	}
	wantOnlyFile(t, "new")
}

func TestFailureLeavesTheFolderAsItWas(t *testing.T) {
	besideOldFile(t)
	own := &fs.PathError{Op: "open", Path: "source", Err: fs.ErrNotExist}
	err := Write("file", func(w io.Writer) error { return errors.Join(text(strings.Repeat("x", 10000))(w), own) })
	if !errors.Is(err, own) {
		t.Errorf("got %v, want the writer's own error", err)
	}
	wantOnlyFile(t, "old")

	err = replace("file", text("new"), func(f *os.File) error { return &fs.PathError{Op: "sync", Path: f.Name(), Err: syscall.EIO} })
	if !errors.Is(err, syscall.EIO) || strings.Contains(err.Error(), ".tmp") {
		t.Errorf("got %v, want the cause without the temporary name", err)
	}
	wantOnlyFile(t, "old")

	defer func() {
		if v := recover(); v != "boom" {
			t.Errorf("recovered %v", v)
		}
		wantOnlyFile(t, "old")
	}()
	must(t, Write("file", func(io.Writer) error { panic("boom") }))
}

func TestFailedSyncOfTheFolderIsReported(t *testing.T) {
	for fault, reported := range map[error]bool{syscall.EIO: true, syscall.EINVAL: false, syscall.ENOTSUP: false} {
		besideOldFile(t)
		err := replace("file", text("new"), func(f *os.File) error {
			if f.Name() == "." {
				return fault
			}
			return nil
		})
		told := errors.Is(err, fault) && strings.Contains(err.Error(), "was written")
		if told != reported || !reported && err != nil {
			t.Errorf("%v gave %v", fault, err)
		}
		wantOnlyFile(t, "new")
	}
}

func TestPermissions(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o027))
	t.Chdir(t.TempDir())
	for i, want := range []fs.FileMode{0o640, 0o600, 0o777, 0o444} {
		if i > 0 { // the first is that of a new file
			must(t, os.Chmod("file", want))
		}
		must(t, Write("file", text("new")))
		info, err := os.Stat("file")
		must(t, err)
		if info.Mode() != want {
			t.Errorf("the mode is %v, want %v", info.Mode(), want)
		}
	}
}

func TestLinksAreFollowedAndKept(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	must(t, os.MkdirAll("deep/down", 0o777))
	must(t, os.Symlink("deep/down", "short"))
	must(t, os.Symlink("../file", "short/relative"))
	must(t, os.Symlink(dir+"/short/relative", "absolute"))
	for _, contents := range []string{"created", "replaced"} {
		must(t, Write("absolute", text(contents)))
		wantFile(t, "deep/file", contents)
		wantFile(t, "absolute", contents)
	}
}

func TestWhatCannotBeReplacedIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("folder", 0o777))
	must(t, os.Symlink("loop", "loop"))
	must(t, os.Symlink("no/such", "astray"))
	for path, want := range map[string]error{"folder": ErrNotRegular, "loop": syscall.ELOOP, "astray": fs.ErrNotExist, "no/such": fs.ErrNotExist} {
		if err := Write(path, text("new")); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", path, err, want)
		}
	}
}
