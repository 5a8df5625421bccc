package sim

// slots holds items at indices that last until they are removed. A free slot
// holds the zero value.
type slots[T any] struct {
	items []T
	free  []int32
}

func (s *slots[T]) len() int { return len(s.items) - len(s.free) }

func (s *slots[T]) add() int32 {
	if n := len(s.free) - 1; n >= 0 {
		i := s.free[n]
		s.free = s.free[:n]
		return i
	}
	s.items = append(s.items, *new(T))
	return int32(len(s.items) - 1)
}

func (s *slots[T]) remove(i int32) {
	s.items[i] = *new(T)
	s.free = append(s.free, i)
}

func (s *slots[T]) copyFrom(from *slots[T]) {
	clear(s.items[min(len(from.items), len(s.items)):]) // let go of meshes
	s.items = append(s.items[:0], from.items...)
	s.free = append(s.free[:0], from.free...)
}
