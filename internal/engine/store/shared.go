package store

import "github.com/weft/weft/internal/engine/mem"

// Value is one distinct value of a shared type.
type Value struct {
	Type *Type
	Data mem.Ptr // replaced, but never written
	Key  string  // equal for equal values of the type

	id      int32    // negative, so that it is no type's id
	tables  []*Table // the listed ones that have it
	retired Version
}

// Intern returns the Value that equals the one at p.
func (s *Store) Intern(t *Type, p mem.Ptr) *Value {
	s.key = t.Value.AppendKey(s.key[:0], p)
	if v := t.values[string(s.key)]; v != nil {
		// Values with one key can differ, as -0 does from 0. One that no entity has any more must not affect the result.
		if v.firstUser() == nil && !t.Value.Equal(v.Data, p) {
			v.Data = t.Value.Clone(p)
		}
		return v
	}
	s.values++
	v := &Value{Type: t, Data: t.Value.Clone(p), Key: string(s.key), id: -s.values, retired: t.retired}
	t.values[v.Key] = v
	return v
}

// ValueVersion rises with every structural change to the entities whose
// shared value of type t has the given key.
func (t *Type) ValueVersion(key []byte) Version {
	if v := t.values[string(key)]; v != nil {
		return newest(v.tables, v.retired)
	}
	return t.retired
}

// Values yields the values of a shared type that some entity has, each once,
// in the order of the tables.
func (t *Type) Values(yield func(*Value) bool) {
	for _, table := range t.Tables {
		v := table.Column(t).Shared
		if table.Len > 0 && v.firstUser() == table && !yield(v) {
			return
		}
	}
}

func (v *Value) firstUser() *Table {
	for _, t := range v.tables {
		if t.Len > 0 {
			return t
		}
	}
	return nil
}

// Lasting returns a copy of the value at p that is never written, and its key as a
// string. It does not allocate if some table has that value.
func (t *Type) Lasting(p mem.Ptr, key []byte) (mem.Ptr, string) {
	if v := t.values[string(key)]; v != nil {
		return v.Data, v.Key
	}
	return t.Value.Clone(p), string(key)
}

// TablesWith returns the listed tables whose shared value of type t has the given key, oldest first.
func (t *Type) TablesWith(key string) []*Table {
	if v := t.values[key]; v != nil {
		return v.tables
	}
	return nil
}

// HandOut returns the value at p in a form that is safe to copy out to a user. A shared value
// is deep-copied, so that the user cannot write to memory that all its entities share.
func (t *Type) HandOut(p mem.Ptr) mem.Ptr {
	if t.Kind == Shared && t.Value.Deep() {
		return t.Value.Clone(p)
	}
	return p
}
