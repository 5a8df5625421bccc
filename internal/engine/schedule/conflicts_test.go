package schedule

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

// closure returns for each job whether it waits for each other, by any path.
func closure(after [][]int) [][]bool {
	waits := make([][]bool, len(after))
	for i := range after {
		waits[i] = make([]bool, len(after))
		for _, k := range after[i] {
			waits[i][k] = true
			for x := range k {
				waits[i][x] = waits[i][x] || waits[k][x]
			}
		}
	}
	return waits
}

// randomJobs returns jobs with claims, and with fields that point into one array.
func randomJobs(r *rand.Rand) []*Job {
	jobs := make([]*Job, 1+r.IntN(1<<r.IntN(8)+20))
	memory := make([]byte, 8*len(jobs)+16)
	for i := range jobs {
		job := &Job{}
		for range r.IntN(4) {
			at, readOnly := r.IntN(len(memory)-16), r.IntN(2) == 0
			switch op := r.IntN(40); {
			case op == 0:
				job.Fields.AddReference("func", reflect.ValueOf(func() {}), readOnly)
			case op < 8:
				job.Fields.AddSelf("self", reflect.ValueOf((*[4]byte)(memory[at:])))
			case op < 20:
				job.Claims = append(job.Claims, Claim{Key: r.IntN(len(jobs)), Writes: !readOnly})
			default:
				job.Fields.AddReference("slice", reflect.ValueOf(memory[at&^3:][:4*r.IntN(4)]), readOnly)
			}
		}
		jobs[i] = job
	}
	return jobs
}

func TestTheMatrixHasThePairsThatHaveAReason(t *testing.T) {
	for seed := range uint64(40) {
		jobs := randomJobs(rand.New(rand.NewPCG(seed, 1)))
		var c conflicts
		c.findFixed(jobs)
		for i, to := range jobs {
			var want []int
			for k, from := range jobs[:i] {
				if len(fixedReasons(from, to)) > 0 {
					want = append(want, k)
				}
			}
			if got := c.before(i); !slices.Equal(got, want) {
				t.Fatalf("seed %d: job %d waits for %v, want %v", seed, i, got, want)
			}
		}
	}
}

func TestTheNearestEdgesGiveTheSameOrderAndNoneIsSpare(t *testing.T) {
	for seed := range uint64(40) {
		jobs := randomJobs(rand.New(rand.NewPCG(seed, 2)))
		var c conflicts
		c.findFixed(jobs)
		all, nearest := make([][]int, len(jobs)), c.nearest()
		for i := range all {
			all[i] = c.before(i)
		}
		waits := closure(all)
		if !slices.EqualFunc(closure(nearest), waits, slices.Equal) {
			t.Fatalf("seed %d: the order differs", seed)
		}
		for i, edges := range nearest {
			for _, k := range edges {
				if slices.ContainsFunc(edges, func(other int) bool { return waits[other][k] }) {
					t.Fatalf("seed %d: the edge from %d to %d is implied", seed, k, i)
				}
			}
		}
	}
}
