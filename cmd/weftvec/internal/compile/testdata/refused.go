// Each comment that begins with "want" has the words of the error on its line.
package refused

import (
	"math"
	"os"
	"strings"

	"example.com/missing" // want could not import
)

type Row struct {
	X    float32
	N    int
	Name string
	Next *Row
	Any  any
	Big  [100]int8
}

//weft:vectorize
func sine(x []float64) {
	for i := range x {
		x[i] = math.Sin(x[i]) // want math.Sin cannot be compiled; its result is not the same on all platforms: use geom's Sin
	}
}

//weft:vectorize
func prefix(x []int) {
	for i := 1; i < len(x); i++ {
		x[i] += x[i-1] // want rows depend on each other; read from one slice and write to another
	}
}

//weft:vectorize
func running(x []int) {
	sum := 0
	for i := range x {
		sum += x[i] // want each row depends on the value that sum had in the row before; declare it inside the loop
		x[i] = sum
	}
}

//weft:vectorize
func filtered(x []float32) (level float32) {
	for _, v := range x {
		level = level*0.9 + v // want the value that level had
	}
	return level
}

//weft:vectorize
func product(x []float32) float32 {
	p := float32(1)
	for _, v := range x {
		p *= v // want the value that p had
	}
	return p
}

//weft:vectorize
func records(x []int) (count int) {
	best := 0
	for _, v := range x {
		if v > best {
			best = v // want the value that best had
			count++
		}
	}
	return count
}

//weft:vectorize
func notLess(x []float32) (best float32) {
	for _, v := range x {
		if !(v >= best) {
			best = v // want the value that best had
		}
	}
	return best
}

//weft:vectorize
func pairs(x []float32) (sum float32) {
	for _, a := range x {
		for _, b := range x {
			sum += a * b // want their order must be kept; sum into a variable of the row
		}
	}
	return sum
}

//weft:vectorize
func histogram(x []uint8, counts []int) {
	for _, v := range x {
		counts[v]++ // want at an index that is not the row's
	}
}

//weft:vectorize
func manyAppends(x []int, out []int) []int {
	for _, n := range x {
		for j := range n {
			out = append(out, j) // want an inner loop appends
		}
	}
	return out
}

//weft:vectorize
func lengthSoFar(x []int, out []int) []int {
	for i := range x {
		x[i] = len(out) // want also uses it in another way
		out = append(out, i)
	}
	return out
}

//weft:vectorize
func chase(rows []Row) {
	for i := range rows {
		rows[i].X = rows[i].Next.X // want a pointer or slice that is kept in an element; keep the data in one slice
	}
}

//weft:vectorize
func rename(rows []Row, from []Row) {
	for i := range rows {
		rows[i] = from[i] // want this stores a value of type string; twins store only numbers
	}
}

//weft:vectorize
func compareNames(rows []Row) {
	for i := range rows {
		if rows[i].Name == "a" { // want this uses a value of type string
			rows[i].N++
		}
	}
}

//weft:vectorize
func box(rows []Row) {
	for i := range rows {
		rows[i].Any = 3 // want this uses an interface
	}
}

//weft:vectorize
func either(a, b []int) {
	for i := range a {
		p := &a[i]
		if *p > 0 {
			p = &b[i] // want this changes a pointer
		}
		*p = 0
	}
}

//weft:vectorize
func wideChoice(rows []Row) {
	for i := range rows {
		rows[i].Big[rows[i].N]++ // want more than 64 numbers
	}
}

//weft:vectorize
func maps(x []int, m map[int]int) {
	for i := range x {
		x[i] = m[i] // want this uses a value of type map[int]int
	}
}

func factorial(n int) int {
	if n == 0 {
		return 1
	}
	return n * factorial(n-1) // want this call is recursive; write it as a loop
}

//weft:vectorize
func recursion(x []int) {
	for i := range x {
		x[i] = factorial(x[i])
	}
}

//weft:vectorize
func callback(x []int, f func(int) int) {
	for i := range x {
		x[i] = f(x[i]) // want this uses a value of type func(int) int
	}
}

//weft:vectorize
func library(x []int) {
	for i := range x {
		x[i] = strings.Count("a", "b") + os.Getpid() // want strings.Count cannot be compiled
	}
}

//weft:vectorize
func jumps(x []int) {
	for i := range x {
		goto end // want goto cannot be compiled
	end:
		x[i]++
	}
}

//weft:vectorize
func deferred(x []int) {
	defer clear(x) // want defer
}

//weft:vectorize
func noLoop(x []int) { x[0]++ } // want noLoop has no loop over rows

//weft:vectorize
func generic[T int | uint](x []T) {} // want a generic function cannot have a twin

//weft:vectorize
func typo(x []int) {
	for i := range x {
		x[i] = y // want undefined: y
	}
}

//weft:vectorize
func unknownImport(x []int) {
	for i := range x {
		x[i] = missing.Value
	}
}

var broken Undefined

//weft:vectorize
func usesBroken(x []int) {
	for i := range x {
		x[i] = broken // want the declaration of broken, or of its type, has an error
	}
}

//weft:vectorize
func taken(x []int) {
	for i := range x {
		x[i]++
	}
}

func takenVec() {} // want takenVec is the name of the twin of taken

//weft:vectorize
func tuned(x []int) {
	for i := range x {
		x[i] += tuning
	}
}

//weft:vectorise // want this comment is almost a mark; write exactly //weft:vectorize
func british() {}

//weft:vectorize
func noCounter(x []int, n int) {
	for n < len(x) { // want it declares no counter
		x[n]++
		n++
	}
}

//weft:vectorize
func unequal(x []int, n int) {
	for i := 0; i != n; i++ { // want its condition is not its counter
		x[i]++
	}
}

//weft:vectorize
func variableStep(x []int, n int) {
	for i := 0; i < len(x); i += n { // want its step is no constant
		x[i]++
	}
}

//weft:vectorize
func hugeStep(x []int, n int) {
	for i := 0; i < n; i += 5000 { // want its step is over 4096
		x[i]++
	}
}

//weft:vectorize
func skips(x []int, n int) {
	for i := 0; i < n; i++ { // want its body may change its counter
		i += x[i]
	}
}

//weft:vectorize
func shrinks(x []int, n int) {
	for i := 0; i < n; i++ { // want its bound may change
		n -= x[i]
	}
}

//weft:vectorize
func smallCounter(x []int, n int) {
	for i := int32(n); i >= 0; i-- { // want its counter is no int
		x[i]++
	}
}

//weft:vectorize
func wrongWay(x []int, n int) {
	for i := 0; i < n; i-- { // want does not step towards its bound
		x[i]++
	}
}

//weft:vectorize
func column(x []int, width int) {
	for i := range 100 {
		x[i*width]++ // want two rows may meet there; index with the counter, or a constant multiple
	}
}

//weft:vectorize
func nextShare(x []int) {
	for i := range 100 {
		x[2*i] += x[2*i+2] // want rows depend on each other
	}
}
