//go:build linux

package trial

import (
	"encoding/binary"
	"fmt"
	"io"
	"log"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"unsafe"
)

// An arena is some pages between two that cannot be touched.
type arena struct {
	bytes    []byte
	readOnly bool
}

const arenaSize = 1 << 20

var arenas []*arena

func (a *arena) setReadOnly(readOnly bool) {
	access := syscall.PROT_READ | syscall.PROT_WRITE
	if readOnly {
		access = syscall.PROT_READ
	}
	if a.readOnly != readOnly {
		must(syscall.Mprotect(a.bytes, access))
	}
	a.readOnly = readOnly
}

func must(err error) {
	if err != nil {
		log.Panic(err)
	}
}

// A maker makes the arguments of one call.
type maker struct {
	*rand.Rand
	rows     int
	wild     int // one number in so many is extreme
	used     int // arenas
	readOnly []*arena
	writable []reflect.Value // slices
}

// pointers has the addresses of the words of the arguments that are not numbers.
var pointers = map[uintptr]bool{}

func newMaker(r *rand.Rand, rows int) *maker {
	clear(pointers)
	return &maker{Rand: r, rows: rows, wild: []int{1, 4, 50, 1 << 30}[r.IntN(4)]}
}

func (m *maker) protect() {
	for _, a := range m.readOnly {
		a.setReadOnly(true)
	}
}

// slice returns n random elements at one end of an arena.
func (m *maker) slice(elem reflect.Type, n int, readOnly bool) reflect.Value {
	if m.used == len(arenas) {
		const guard = 1 << 16
		all, err := syscall.Mmap(-1, 0, arenaSize+2*guard, syscall.PROT_NONE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
		must(err)
		arenas = append(arenas, &arena{all[guard:][:arenaSize], true})
	}
	a := arenas[m.used]
	m.used++
	a.setReadOnly(false)
	if readOnly {
		m.readOnly = append(m.readOnly, a)
	}
	start := m.IntN(2) * (arenaSize - max(n*int(elem.Size()), elem.Align()))
	clear(a.bytes[start:][:n*int(elem.Size())])
	s := reflect.SliceAt(elem, unsafe.Pointer(&a.bytes[start]), n)
	for i := range n {
		m.fill(s.Index(i))
	}
	return s
}

func (m *maker) argument(name string, t reflect.Type) reflect.Value {
	is := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	switch {
	case t.Kind() == reflect.Pointer && m.IntN(50) == 0:
		return reflect.Zero(t)
	case t.Kind() == reflect.Pointer:
		return m.slice(t.Elem(), 1, is("table")).Index(0).Addr()
	case t.Kind() != reflect.Slice:
		v := reflect.New(t).Elem()
		m.fill(v)
		return v
	}
	n := m.rows
	switch {
	case is("table") || is("sink"):
		n = m.IntN(40)
	case is("out"):
		n = m.IntN(m.rows + 1)
	case m.IntN(30) == 0:
		n = max(n+m.IntN(24)-20, 0)
	}
	var s reflect.Value
	if i := slices.IndexFunc(m.writable, func(s reflect.Value) bool { return s.Type() == t }); i >= 0 && m.IntN(8) == 0 {
		s = m.writable[i] // overlap it
		s = s.Slice(min(m.IntN(3), s.Len()), s.Len())
	} else {
		s = m.slice(t.Elem(), n, is("in") || is("table")).Convert(t)
	}
	if is("out") {
		return s.Slice(0, min(m.IntN(3), s.Len()))
	}
	if !is("in") && !is("table") && len(m.writable) == 0 {
		m.writable = append(m.writable, s)
		return s.Slice(min(m.IntN(8)/7, s.Len()), s.Len())
	}
	return s
}

var (
	extremeFloats = []float64{
		math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1), 0.5, -0.5, 1.5, 2.5, math.Nextafter(0.5, 0),
		math.MaxFloat32, math.MaxFloat64, math.SmallestNonzeroFloat32, math.SmallestNonzeroFloat64,
		1 << 24, 1<<31 - 0.5, 1 << 31, -1 << 31, -1<<31 - 0.5, 1 << 32, 1<<52 - 0.5, 1 << 53, 1 << 63, -1 << 63, 1.5 * (1 << 63), 1 << 64,
	}
	target int
)

func (m *maker) fill(v reflect.Value) {
	v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem() // even if it is not exported
	wild := m.IntN(m.wild) == 0
	switch {
	case v.Kind() == reflect.Bool:
		v.SetBool(m.IntN(2) == 0)
	case v.CanFloat():
		v.SetFloat(m.float(wild))
	case v.CanInt():
		v.SetInt(int64(m.integer(wild, v.Type().Bits())) - 4)
	case v.CanUint():
		v.SetUint(m.integer(wild, v.Type().Bits()))
	case v.Kind() == reflect.Array:
		for i := range v.Len() {
			m.fill(v.Index(i))
		}
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			m.fill(field)
		}
	default:
		for offset := uintptr(0); offset < v.Type().Size(); offset += 8 {
			pointers[v.UnsafeAddr()+offset] = true
		}
		m.fillReference(v)
	}
}

func (m *maker) fillReference(v reflect.Value) {
	switch {
	case v.Kind() == reflect.String:
		v.SetString("some text"[m.IntN(9):])
	case v.Type() == reflect.TypeOf(&target):
		v.Set(reflect.ValueOf(&target))
	case v.Kind() == reflect.Slice:
		v.Set(m.slice(v.Type().Elem(), m.IntN(20), false))
	case v.Kind() == reflect.Pointer:
		v.Set(m.slice(v.Type().Elem(), 1, false).Index(0).Addr())
	}
}

func (m *maker) float(wild bool) float64 {
	switch {
	case !wild:
		return float64(m.IntN(33)-16)/2 + float64(m.IntN(2))*m.Float64()
	case m.IntN(2) == 0:
		return extremeFloats[m.IntN(len(extremeFloats))]
	}
	return math.Ldexp(m.Float64()-0.5, m.IntN(100)-30)
}

func (m *maker) integer(wild bool, bits int) uint64 {
	switch {
	case !wild:
		return m.Uint64N(16)
	case m.IntN(2) == 0:
		return uint64(m.IntN(3))<<(bits-1) + m.Uint64N(8) - 2
	case m.IntN(3) == 0: // on or near a tie between two floats
		return m.Uint64N(1<<25)<<m.IntN(40) + m.Uint64N(3) - 1
	}
	return m.Uint64() >> m.IntN(64)
}

// A describer writes the numbers in a value, with all NaNs alike.
type describer struct {
	io.Writer
	verbose bool
}

func (d describer) value(name string, v reflect.Value) {
	within := func(format string, part any) string {
		if !d.verbose {
			return ""
		}
		return name + fmt.Sprintf(format, part)
	}
	var bits uint64
	switch kind := v.Kind(); {
	case kind == reflect.Slice || kind == reflect.Array:
		for i := range v.Len() {
			d.value(within("[%d]", i), v.Index(i))
		}
		return
	case kind == reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i).Name; field != "_" {
				d.value(within(".%s", field), v.Field(i))
			}
		}
		return
	case kind == reflect.Pointer && !v.IsNil():
		d.value(name, v.Elem())
		return
	case kind == reflect.String:
		bits = uint64(v.Len())
	case kind == reflect.Bool && v.Bool():
		bits = 1
	case v.CanFloat() && math.IsNaN(v.Float()):
		bits = 1
	case v.CanFloat():
		bits = math.Float64bits(v.Float())
	case v.CanInt():
		bits = uint64(v.Int())
	case v.CanUint():
		bits = v.Uint()
	}
	if d.verbose {
		fmt.Fprintln(d, name, v)
	} else {
		_, err := d.Write(binary.LittleEndian.AppendUint64(scratch[:0], bits))
		must(err)
	}
}

var scratch [8]byte
