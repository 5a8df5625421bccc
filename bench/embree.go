package main

import (
	"cmp"
	_ "embed"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
)

//go:embed peers/embree.c
var embreeSource string

// An embree is Embree on one thread, in a process of its own that times itself.
// It answers one request at a time, so its runs can alternate with ours.
type embree struct {
	name string // with the version
	b    *bench
	dir  string
	cmd  *exec.Cmd
	in   io.WriteCloser
	out  io.Reader
}

// The requests, as numbered in peers/embree.c.
const (
	embreeVersion uint32 = iota
	embreeLoad           // followed by three arrays; counts the scenes before it
	embreeBuild          // builds a scene's BVH anew
	embreeAny            // casts a scene's rays, and counts those that hit
	embreeClosest        // likewise, and sums their distances
)

type embreeReply struct{ NS, Count, Distance float64 }

// startEmbree compiles and starts the peer. If that cannot be done here, it
// says so and returns nil.
func startEmbree(b *bench) *embree {
	dir, err := os.MkdirTemp("", "weft-embree")
	b.must(err)
	e := &embree{b: b, dir: dir, cmd: exec.Command(filepath.Join(dir, "embree"))}
	if err := compileEmbree(e.cmd.Path); err != nil {
		b.note("no comparison with Embree: install it and a C compiler, and set EMBREE_DIR if it has a prefix of its own (%v)", err)
		b.must(os.RemoveAll(dir))
		return nil
	}
	e.cmd.Stderr = b.log
	e.in, err = e.cmd.StdinPipe()
	b.must(err)
	e.out, err = e.cmd.StdoutPipe()
	b.must(err)
	b.must(e.cmd.Start())
	v := int(e.ask(embreeVersion, 0).Count)
	e.name = fmt.Sprintf("Embree %d.%d.%d", v/10000, v/100%100, v%100)
	return e
}

func compileEmbree(program string) (err error) {
	args := []string{"-O2", "-o", program, "-x", "c", "-"}
	if prefix := cmp.Or(os.Getenv("EMBREE_DIR"), os.Getenv("CONDA_PREFIX")); prefix != "" {
		lib := filepath.Join(prefix, "lib")
		args = append(args, "-I"+filepath.Join(prefix, "include"), "-L"+lib, "-Wl,-rpath,"+lib)
	}
	for _, library := range []string{"-lembree4", "-lembree3"} {
		cc := exec.Command(cmp.Or(os.Getenv("CC"), "cc"), append(args, library)...)
		cc.Stdin = strings.NewReader(embreeSource)
		out, ccErr := cc.CombinedOutput()
		if ccErr == nil {
			return nil
		}
		first, _, _ := strings.Cut(string(out), "\n")
		err = fmt.Errorf("%w: %s", ccErr, first)
	}
	return err
}

// load hands over a mesh and the rays to cast at it, and returns the scene's number.
func (e *embree) load(vertices []geom.Vec3, indices []uint32, rays []collide.Ray) uint32 {
	return uint32(e.ask(embreeLoad, 0, uint32(len(vertices)), vertices, uint32(len(indices)), indices, uint32(len(rays)), rays).Count)
}

func (e *embree) ask(request, scene uint32, data ...any) (reply embreeReply) {
	for _, v := range append([]any{[]uint32{request, scene}}, data...) {
		e.b.must(binary.Write(e.in, binary.NativeEndian, v))
	}
	e.b.must(binary.Read(e.out, binary.NativeEndian, &reply))
	return reply
}

// close ends the peer, if there is one.
func (e *embree) close() {
	if e != nil {
		e.b.must(cmp.Or(e.in.Close(), e.cmd.Wait(), os.RemoveAll(e.dir)))
	}
}
