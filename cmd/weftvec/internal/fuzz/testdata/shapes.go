package main

type Unit struct {
	Name   string
	Health int32
	Alive  bool
	Target *int
	Stats  [4]int16
	Speed  float64
}

//weft:vectorize
func copies(units []Unit) {
	for i, u := range units {
		if u.Alive {
			u.Health -= int32(u.Stats[u.Health&3])
			u.Stats[i%4]++
		}
		units[i] = u
	}
}

type Pixel struct{ R, G, B uint8 }

//weft:vectorize
func blur(to []Pixel, inFrom []Pixel, width uint8) {
	w := int(width % 5)
	for i := 0; i < len(to); i++ {
		left, right := inFrom[i], inFrom[i]
		if i >= w {
			left = inFrom[i-w]
		}
		if i+1 < len(inFrom) {
			right = inFrom[i+1]
		}
		to[i] = Pixel{uint8((int(left.R) + int(right.R)) / 2), left.G ^ right.G, "0123456789abcdef"[right.B>>4]}
	}
}

//weft:vectorize
func enabled(x []float32, tableOn *[12]uint64, out []int32) []int32 {
	for i := range x {
		if tableOn[i/64]&(1<<(i%64)) == 0 {
			continue
		}
		x[i] -= 1
		if x[i] < 0 {
			out = append(out, int32(i))
		}
	}
	return out
}

//weft:vectorize
func collects(inUnits []Unit, inIDs []uint64) (dead []uint64, all []float64) {
	all = make([]float64, 0, 4)
	for i := range inUnits {
		if inUnits[i].Health < 0 {
			dead = append(dead, inIDs[i])
		}
		all = append(all, inUnits[i].Speed*2)
		if inUnits[i].Alive {
			dead = append(dead, 0, uint64(i))
		}
	}
	return
}

//weft:vectorize
func fresh(inX []int32) (doubled []int32) {
	if len(inX) == 3 {
		return nil
	}
	doubled = make([]int32, len(inX))
	for i, x := range inX {
		doubled[i] = 2 * x
	}
	return doubled
}

//weft:vectorize
func search(inX []int32, wanted int32) (int, bool) {
	for i, x := range inX {
		if x != wanted || i < 20 {
			continue
		}
		return i, true
	}
	return -1, false
}

//weft:vectorize
func nearest(inX []float32, to float32) (best int, some, all bool) {
	least := float32(1e9)
	best, all = -1, true
	for i, x := range inX {
		some = some || x > 8
		all = all && x > -8
		if x < -6 {
			continue
		}
		if d := (x - to) * (x - to); d < least {
			least, best = d, i
		}
	}
	return
}

//weft:vectorize
func greatest(inX []int16) (most int16, at int) {
	for i, x := range inX {
		if x < most {
			continue
		}
		most, at = x, i
	}
	return
}

type Totals struct {
	Sum   [2]float64
	Count int
	Scale float64
}

//weft:vectorize
func (totals *Totals) add(inUnits []Unit) {
	for _, u := range inUnits {
		totals.Sum[0] += u.Speed * totals.Scale
		if u.Alive {
			totals.Sum[0] -= 0.1
			totals.Sum[1] += float64(u.Health)
			totals.Count++
		}
	}
}

//weft:vectorize
func passes(x, y []float64, tableSteps []float64) {
	y = y[:len(x)]
	var mean float64
	for _, v := range x {
		mean += v
	}
	mean /= float64(len(x))
	for _, step := range tableSteps {
		for i := range x {
			x[i] += (y[i] - mean) * step
		}
	}
}

type Range struct{ From, Count uint8 }

//weft:vectorize
func windows(sums []float32, inRanges []Range, tableValues []float32) {
	for i, r := range inRanges {
		from := min(int(r.From), len(tableValues))
		for j, v := range tableValues[from:min(from+int(r.Count), len(tableValues))] {
			sums[i] += v * float32(j)
		}
	}
}

//weft:vectorize
func escape(counts []uint16, inPoints [][2]float64) {
	for i, c := range inPoints {
		var x, y float64
		n := 0
		for x*x+y*y < 4 && n < 30 {
			x, y = x*x-y*y+c[0]/8, 2*x*y+c[1]/8
			n++
		}
		counts[i] = uint16(n)
	}
}

//weft:vectorize
func rotations(v [][3]int32) {
	for i := range v {
		a, b, c := v[i][0], v[i][1], v[i][2]
		for range len(v) % 7 {
			a, b, c = b, c, a
		}
		sorted := [3]int32{a, b, c}
		for j := 1; j < 3; j++ {
			for k := j; k > 0 && sorted[k] < sorted[k-1]; k-- {
				sorted[k], sorted[k-1] = sorted[k-1], sorted[k]
			}
		}
		v[i] = [3]int32{sorted[0] + a, sorted[1], sorted[2]}
	}
}

//weft:vectorize
func plots(inPoints [][2]int8, sinkGrid *[8][16]uint8, tableShades *[4][4]Pixel) {
	for _, p := range inPoints {
		if x, y := p[0], p[1]; x >= 0 && x < 16 && y >= 0 && y < 8 {
			sinkGrid[y][x] = tableShades[x&3][y&3].G
		}
	}
}

//weft:vectorize
func divisions(v []struct {
	A, B int64
	C, D uint64
	E, F int32
	G, H uint32
	I, J int8
},
) {
	for i := range v {
		r := &v[i]
		if r.B != 0 && r.D != 0 && r.F != 0 && r.H != 0 && r.J != 0 {
			r.A, r.B, r.C, r.D = r.A/r.B, r.A%r.B, r.C/r.D, r.C%r.D
			r.E, r.F, r.G, r.H, r.I, r.J = r.E/r.F, r.E%r.F, r.G/r.H, r.G%r.H, r.I/r.J, r.I%r.J
		}
	}
}

// The twin's own variables and imports must not be confused with these.
var twin, unsafe, frame, lanes = 1, 2, 3, 4

//weft:vectorize
func names(math, count []int, usable, i int) {
	for stop := range math {
		math[stop] = count[stop]*twin + unsafe*usable - frame*i + lanes
	}
}

//weft:vectorize
func compacts(inX []float32, rows []int32, values []Pixel) (n int32) {
	for i, x := range inX {
		if x < 0 {
			rows[n] = int32(i)
			values[n] = Pixel{R: uint8(-x)}
			n++
		}
	}
	return n
}

//weft:vectorize
func array(block *[40]float32, skip uint8) {
	x := block[skip%8:]
	for i := range x {
		x[i] *= x[i]
	}
}

type Quad struct{ A, B, C, D float32 }

type Quads struct {
	Near, Far Quad
	List      [4]int32
}

// wholes has assignments of whole structs, and others that only look like them.
//
//weft:vectorize
func wholes(rows []Quads, inFrom []Quad) {
	for i := range rows {
		r, q := &rows[i], inFrom[i]
		switch r.List[0] & 7 {
		case 0:
			r.Near, r.Far = r.Far, r.Near
		case 1:
			r.Near = inFrom[i]
			r.List = [4]int32{}
		case 2:
			old := r.Near
			r.Near.B++
			r.Far = old
		case 3:
			r.Far = Quad{r.Near.A, r.Near.C, r.Near.B, r.Near.D}
		case 4:
			r.Far = Quad{r.Near.A, r.Near.B, r.Near.C, inFrom[i].D}
		case 5:
			r.Far = Quad{D: q.D}
		case 6:
			near := r.Near
			r.Far = near
			r.Near.A = near.B
		default:
			*r = Quads{}
		}
	}
}

type Spark struct {
	At   [3]float32
	Life float32
	Kind uint8
}

// Nearly all rows pass, and out may be the front of sparks.
//
//weft:vectorize
func survivors(sparks, out, outAged []Spark) ([]Spark, []Spark) {
	for i := range sparks {
		if sparks[i].Kind == 0 {
			continue
		}
		out = append(out, sparks[i])
		if s := sparks[i]; s.Life != 1 {
			outAged = append(outAged, Spark{[3]float32{s.At[2], s.At[0], s.At[1]}, s.Life - 1, s.Kind})
		}
	}
	return out, outAged
}

// The kernel only chooses the rows, so it is not used if the first ones nearly all pass.
//
//weft:vectorize
func filter(inSparks, out []Spark, least uint8) []Spark {
	for i, s := range inSparks {
		if s.Kind == 9 && i > 200 {
			break
		}
		if s.Kind >= least {
			out = append(out, s)
		}
	}
	return out
}

// Rows have very different rounds, so the kernel is used only if the first ones do not.
//
//weft:vectorize
func leastFactors(inNumbers []uint8, factors []uint32) {
	for i, n := range inNumbers {
		factor := uint32(2)
		for factor < uint32(n) && uint32(n)%factor != 0 {
			factor++
		}
		factors[i] = factor
	}
}

// seen, odd and large gain at most one in a row, so they need no more than 32 bits in a kernel.
//
//weft:vectorize
func counted(inX []int32, seen *uint64) (odd, large, twice, inner int) {
	large = 1<<32 - 3
	for _, x := range inX {
		*seen++
		if x&1 == 0 {
			twice++
		} else if odd++; 1000/x+100/x+10/x < 5 {
			large++
		}
		if x > 0 {
			twice++
		}
		for range x & 3 {
			inner++
		}
	}
	return
}

type Set [4]uint64

func (s Set) Has(i int) bool { return s[i/64]>>(i%64)&1 != 0 }

type Sets struct {
	On, Off Set
	Weights [2][3]float32
}

// Copies of a parameter's arrays, of which one changes.
//
//weft:vectorize
func copiedSets(x []float32, sets Sets) {
	on, flipped := sets.On, sets.Off
	flipped[1] = ^flipped[1]
	for i := range x {
		if weights := sets.Weights[i&1]; on.Has(i) && !sets.Off.Has(i) || flipped.Has(i) {
			x[i] *= weights[i%3]
		}
	}
}

//weft:vectorize
func mostlyIdle(sparks []Spark, ages []int32, tableLives []float32) {
	for i := range sparks {
		if ages[i] != 3 {
			continue
		}
		s := &sparks[i]
		s.At = [3]float32{s.At[1] / s.Life, s.At[2] / s.Life, s.At[0] / s.Life}
		if s.Kind > 7 {
			s.Life, ages[i] = tableLives[s.Kind%2], 0
		}
	}
}
