// Apirecord compares the module's exported API with the release's, and with the record in api.txt.
// From the repository's root:
//
//	go -C tools run ./apirecord          fails if they differ, and says whether that is a break
//	go -C tools run ./apirecord -write   rewrites api.txt, unless the API breaks the release's
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
)

const (
	libraryModule = "github.com/weft/weft"
	recordFile    = "api.txt"
)

func main() {
	write := flag.Bool("write", false, "rewrite "+recordFile)
	flag.Parse()
	if err := run(*write); err != nil {
		fmt.Fprintln(os.Stderr, "apirecord:", err)
		os.Exit(1)
	}
}

func run(write bool) error {
	lib, err := loadLibrary()
	if err != nil {
		return err
	}
	current := describe(libraryModule, lib.public).record
	if err := checkRelease(parse(releasedText), current); err != nil {
		return err
	}
	path := filepath.Join(lib.root, recordFile)
	if write {
		return os.WriteFile(path, []byte(current.String()), 0o666)
	}
	recorded, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return compare(parse(string(recorded)), current)
}
