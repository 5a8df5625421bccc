package main

import "math"

//weft:vectorize
func downwards(units []Unit, inX []float32, out []int) (_ []int, sum float32, last int) {
	for i := len(units) - 1; i >= 0; i-- {
		units[i].Speed += float64(inX[i])
		units[i].Alive = !units[i].Alive
		sum += inX[i]
		if units[i].Health < 0 {
			out = append(out, i)
			last = i
		}
	}
	return out, sum, last
}

//weft:vectorize
func reversed(to []Pixel, inFrom []Pixel) {
	for i := range to {
		to[len(to)-1-i] = inFrom[i]
	}
}

//weft:vectorize
func stereo(samples []float32, gain float32) {
	for i := 0; i+1 < len(samples); i += 2 {
		samples[i], samples[i+1] = samples[i+1]*gain, samples[i]
	}
}

//weft:vectorize
func strided(x []int16, inY []int64) {
	for i := range len(x) / 3 {
		x[3*i+2] += x[i*3] + int16(inY[2*i]-inY[2*i+3])
	}
}

//weft:vectorize
func everyOther(units []Unit) {
	for i := len(units) - 1; i > 0; i -= 2 {
		units[i].Stats[units[i-1].Health&3] = int16(i)
	}
}

//weft:vectorize
func inclusive(x []uint8, from int8) {
	for i := int(from); i <= len(x)-1; i++ {
		x[i] += uint8(i)
	}
}

// These counters may wrap around, and then go on.

//weft:vectorize
func wrapsUp(first, slack uint8) (total int) {
	start := math.MaxInt - int(first)
	for i := start; i <= math.MaxInt-int(slack%4); i += 3 {
		if i-start > 300 {
			break
		}
		total += i >> 3
	}
	return total
}

//weft:vectorize
func wrapsDown(first, slack uint8) (total int) {
	start := math.MinInt + int(first)
	for i := start; i-1 > math.MinInt+int(slack%4); i -= 3 {
		if start-i > 300 {
			break
		}
		total += i >> 3
	}
	return total
}

//weft:vectorize
func fading(x []float32, n int8) {
	for range n & 3 {
		for i := len(x) - 1; i >= 0; i-- {
			x[i] *= 0.5
		}
	}
}

//weft:vectorize
func spelled(x []int32) {
	n := -len(x)
	for i := 0; (i + 1) < -n; i = i + 2 {
		x[i] += x[i+1]
	}
}

//weft:vectorize
func pairs(inX []int32, outPairs []int32) []int32 {
	found := outPairs[:0:min(len(outPairs), 3)]
	for i := range inX {
		if inX[i]&7 == 0 {
			found = append(found, -1, inX[i])
		}
	}
	return found
}

func pickOf(table [4]int32, k int32) int32 { return table[k&3] }

//weft:vectorize
func smallTable(x []int32, inK []uint8, table [4]int32, three [3]int16) {
	for i := range x {
		x[i] = pickOf(table, x[i]) + table[inK[i]&3] + int32(three[inK[i]%3])
	}
}
