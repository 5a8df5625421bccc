// Package atomicfile replaces a file whole or not at all.
//
// The new contents are written beside the old file, synced, and renamed over
// it. On Unix a reader, or a crash of the program or the machine, therefore
// finds the old file or the new one. A crash may leave a stray .weft-*.tmp.
//
// On Windows the path never holds a half-written file either. But Windows does
// not promise that a rename is atomic and cannot sync a folder, so a power cut
// soon after may undo the change. The rename fails, and leaves the old file, if
// that is read-only or open elsewhere. The new file has its folder's access list.
package atomicfile

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
)

// ErrNotRegular is the error for a folder, a pipe or a device, which cannot be replaced.
var ErrNotRegular = errors.New("it is not a regular file; give the name of one")

// Write replaces the file at path, or creates it, with what write produces. It
// keeps an old file's permissions, but not its owner or its hard links. It
// follows symbolic links, also to a file that does not exist yet.
//
// If write panics or there is an error, the folder is as it was. The exception
// is an error that says that the file was written but its folder not synced.
// Errors leave it to the caller to name the path.
func Write(path string, write func(io.Writer) error) error {
	return replace(path, write, (*os.File).Sync)
}

// replace takes sync as an argument because a test cannot make a disk fail.
func replace(path string, write func(io.Writer) error, sync func(*os.File) error) error {
	old, err := os.Stat(path)
	mode := fs.FileMode(0o666)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return cause(err)
	case !old.Mode().IsRegular():
		return ErrNotRegular
	default:
		mode = old.Mode().Perm()
	}
	path, err = follow(path)
	if err != nil {
		return cause(err)
	}
	dir, _ := filepath.Split(path)
	f, err := os.OpenFile(fmt.Sprintf("%s.weft-%016x.tmp", dir, rand.Uint64()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return cause(err)
	}
	renamed := false
	defer func() {
		if !renamed { // the first error is the one to report
			_ = f.Close()
			_ = os.Remove(f.Name())
		}
	}()
	if old != nil {
		_ = f.Chmod(mode) // gives back what the umask took; some file systems have no permissions
	}
	buffer := bufio.NewWriter(f)
	err = write(buffer)
	if err == nil {
		err = cmp.Or(buffer.Flush(), sync(f), f.Close())
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok && e.Path == f.Name() {
		return e.Err
	}
	if err != nil {
		return err
	}
	if err := os.Rename(f.Name(), path); err != nil {
		return cause(err)
	}
	renamed = true
	if err := syncFolder(cmp.Or(dir, "."), sync); err != nil {
		return fmt.Errorf("it was written, but a crash may undo that, since its folder could not be synced: %w", cause(err))
	}
	return nil
}

// follow returns the end of a chain of symbolic links, which need not exist. It
// never cleans a path: after a link to a folder, ".." is not what it seems.
func follow(path string) (string, error) {
	const maxLinks = 255
	for range maxLinks {
		info, err := os.Lstat(path)
		if err != nil || info.Mode()&fs.ModeSymlink == 0 {
			return path, nil // any fault shows when the file is created
		}
		target, err := os.Readlink(path)
		if err != nil {
			return "", err
		}
		dir, _ := filepath.Split(path)
		switch {
		case filepath.IsAbs(target):
			dir = ""
		case target != "" && os.IsPathSeparator(target[0]): // on Windows, the root of the link's drive
			dir = filepath.VolumeName(dir)
		}
		path = dir + target
	}
	return "", errors.New("it leads through too many symbolic links")
}

// syncFolder makes a rename last. It is no error that the system cannot sync
// folders at all, or that this one may be written but not read.
func syncFolder(dir string, sync func(*os.File) error) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	d, err := os.Open(dir)
	if errors.Is(err, fs.ErrPermission) {
		return nil
	}
	if err != nil {
		return err
	}
	err = cmp.Or(sync(d), d.Close())
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		return nil
	}
	return err
}

// cause drops the operation and the paths from an error of package os.
func cause(err error) error { return cmp.Or(errors.Unwrap(err), err) }
