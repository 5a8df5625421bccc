package store

// edges caches the tables that differ from one table by one type or shared
// value. It is an open-addressed hash table; type ids start at 1, so key 0 is free.
type edges struct {
	slots []edge
	count int
}

type edge struct {
	key int32
	to  *Table
}

func (x *edges) find(key int32) *Table {
	for i := int(key); len(x.slots) > 0; i++ {
		e := &x.slots[i&(len(x.slots)-1)]
		if e.key == 0 || e.key == key && e.to.retired {
			break
		}
		if e.key == key {
			return e.to
		}
	}
	return nil
}

func (x *edges) insert(key int32, to *Table) {
	if 2*x.count >= len(x.slots) {
		old := x.slots
		*x = edges{slots: make([]edge, max(2*len(old), 4))}
		for _, e := range old {
			if e.key != 0 {
				x.insert(e.key, e.to)
			}
		}
	}
	i := int(key)
	for at := x.slots[i&(len(x.slots)-1)].key; at != 0 && at != key; at = x.slots[i&(len(x.slots)-1)].key {
		i++
	}
	e := &x.slots[i&(len(x.slots)-1)]
	if e.key == 0 {
		x.count++
	}
	*e = edge{key, to}
}

// Toggle returns the table that is like t, but lacks typ if t has it and has
// it if t does not. A shared type can only be taken away so.
func (s *Store) Toggle(t *Table, typ *Type) *Table {
	if to := t.edges.find(typ.ID); to != nil {
		return to
	}
	return s.connect(t, typ, nil)
}

// Step is an edge that a loop of like changes can take without looking anything up.
type Step struct {
	From, To *Table
	Gained   *Column // of To, if it has one more
}

// Learn sets t.Gain or t.Loss to the step from a table, and reports whether
// there is a plain one: that table does not linger, and lacks or has t as has says.
func (s *Store) Learn(t *Type, from *Table, has bool) bool {
	if t.Has(Special|Tracked) || from.Has(Lingering) || (from.Column(t) != nil) != has {
		return false
	}
	if to := s.Toggle(from, t); has {
		t.Loss = Step{from, to, nil}
	} else {
		t.Gain = Step{from, to, to.Column(t)}
	}
	return true
}

// WithValue returns the table that is like t, but has the shared value v.
func (s *Store) WithValue(t *Table, v *Value) *Table {
	if to := t.edges.find(v.id); to != nil {
		return to
	}
	return s.connect(t, v.Type, v)
}

func (s *Store) connect(t *Table, typ *Type, v *Value) *Table {
	types, values := t.Signature(func(other *Type) bool { return other != typ })
	key := typ.ID
	if v != nil {
		key = v.id
		values = append(values, v)
	}
	if v != nil || t.Column(typ) == nil {
		types = append(types, typ)
	}
	to := s.Table(types, values)
	if v == nil || len(v.tables) > 0 { // many a shared value is given only once
		t.edges.insert(key, to)
	}
	return to
}

// Signature returns the types of t that keep accepts, and their shared values.
func (t *Table) Signature(keep func(*Type) bool) (types []*Type, values []*Value) {
	types = make([]*Type, 0, len(t.Cols)+1)
	for i := range t.Cols {
		if c := &t.Cols[i]; keep(c.Type) {
			types = append(types, c.Type)
			if c.Shared != nil {
				values = append(values, c.Shared)
			}
		}
	}
	return types, values
}

// Keys of the edges that change several types at once. No type has such an id.
const (
	remainsKey  = 1<<31 - 1
	instanceKey = 1<<31 - 2
)

// Remains returns where the entities of t go when they are destroyed: to the
// table of their cleanup components, or nowhere, which is nil.
func (s *Store) Remains(t *Table) *Table {
	if !t.Has(Entangled) {
		return nil
	}
	to := t.edges.find(remainsKey)
	if to == nil {
		types, values := t.Signature(func(typ *Type) bool { return typ.Has(Cleanup) })
		to = s.Table(append(types, s.Types.Destroyed), values)
		t.edges.insert(remainsKey, to)
	}
	return to.orNowhere()
}

// Without returns where the entities of t go when they lose typ, which they have.
func (s *Store) Without(t *Table, typ *Type) *Table { return s.Toggle(t, typ).orNowhere() }

// orNowhere returns nil for the table of destroyed entities with nothing left to clean up.
func (t *Table) orNowhere() *Table {
	if t.Traits&Lingering != 0 && len(t.Cols) == 1 {
		return nil
	}
	return t
}

// Instance returns the table for copies of the entities of t.
func (s *Store) Instance(t *Table) *Table {
	to := t.edges.find(instanceKey)
	if to == nil {
		to = s.Table(t.Signature(func(typ *Type) bool { return !typ.Has(Cleanup) && typ != s.Types.Prefab }))
		t.edges.insert(instanceKey, to)
	}
	return to
}
