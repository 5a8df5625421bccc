package jobs_test

import (
	"fmt"
	"time"

	"github.com/weft/weft/jobs"
)

func ExamplePool_For() {
	pool := jobs.NewPool(0) // one worker a core
	defer pool.Close()

	squares := make([]int, 10_000)
	pool.For(len(squares), 256, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			squares[i] = i * i
		}
	})
	fmt.Println(squares[9999])
	// Output: 99980001
}

func ExampleJob() {
	pool := jobs.NewPool(0)
	defer pool.Close()

	heights := jobs.NewArray[int](pool, "heights", 1000)
	peaks := jobs.NewQueue[int](pool, "peaks")

	pool.Schedule(jobs.Job{
		Name:   "raise",
		Writes: []jobs.Container{heights},
		Items:  heights.Len(),
		Range: func(s *jobs.Scope, lo, hi int) {
			h := heights.Write(s)
			for i := lo; i < hi; i++ {
				h.Set(i, i%300)
			}
		},
	})
	survey := pool.Schedule(jobs.Job{ // reads what "raise" writes, so it runs after it
		Name:   "survey",
		Reads:  []jobs.Container{heights},
		Writes: []jobs.Container{peaks},
		Items:  heights.Len() - 1,
		Range: func(s *jobs.Scope, lo, hi int) {
			h := heights.Read(s)
			for i := lo; i < hi; i++ {
				if h.At(i) > h.At(i+1) {
					peaks.Push(s, i)
				}
			}
		},
	})
	survey.Wait()
	fmt.Println(peaks.Read(nil).Slice()) // nil: from outside any job
	// Output: [299 599 899]
}

func ExampleHandle() {
	pool := jobs.NewPool(0)
	defer pool.Close()

	route := jobs.NewValue[[]string](pool, "route", nil)
	search := pool.Schedule(jobs.Job{
		Name:       "find route",
		Writes:     []jobs.Container{route},
		Background: true,
		Run:        func(s *jobs.Scope) { *route.Write(s) = []string{"gate", "bridge", "keep"} },
	})
	for !search.Done() {
		drawFrame()
	}
	search.Wait() // returns at once, or raises the job's panic
	fmt.Println(route.Read(nil))
	// Output: [gate bridge keep]
}

func drawFrame() { time.Sleep(time.Millisecond) }

// doubling is a step that doubles numbers in parallel.
type doubling []int

func (d doubling) Begin(int) (items int) { return len(d) }

func (d doubling) Range(_, lo, hi int) {
	for i := lo; i < hi; i++ {
		d[i] *= 2
	}
}

func (doubling) End(int) {}

func ExampleGraph() {
	pool := jobs.NewPool(0)
	defer pool.Close()

	a, b := doubling{1, 2, 3}, doubling{10, 20}
	frame := jobs.NewGraph([]jobs.Step{
		{Name: "a", Work: a},
		{Name: "b", Work: b},
		{Name: "a again", Work: a, After: []int{0}},
	})
	for range 2 {
		pool.RunGraph(frame)
	}
	fmt.Println(a, b)
	// Output: [16 32 48] [40 80]
}

func ExampleQueue() {
	pool := jobs.NewPool(4)
	defer pool.Close()

	found := jobs.NewQueue[int](pool, "found")
	pool.Run(jobs.Job{
		Name:   "search",
		Writes: []jobs.Container{found},
		Items:  1000,
		Range: func(s *jobs.Scope, lo, hi int) {
			for i := lo; i < hi; i++ {
				if i%250 == 0 {
					found.Push(s, i)
				}
			}
		},
	})
	fmt.Println(found.Read(nil).Slice()) // in order, whichever worker found each
	// Output: [0 250 500 750]
}
