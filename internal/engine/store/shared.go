package store

import "github.com/weft/weft/internal/engine/mem"

// Value is one distinct value of a shared type.
type Value struct {
	Type *Type
	Data mem.Ptr // never written
	Key  string  // equal for equal values of the type

	id      int32    // negative, so that it is no type's id
	tables  []*Table // the listed ones that have it
	retired Version
}

// Intern returns the Value that equals the one at p.
func (s *Store) Intern(t *Type, p mem.Ptr) *Value {
	s.key = t.Value.AppendKey(s.key[:0], p)
	if v := t.values[string(s.key)]; v != nil {
		return v
	}
	s.values++
	v := &Value{Type: t, Data: t.Value.New(1), Key: string(s.key), id: -s.values, retired: t.retired}
	t.Value.Copy(v.Data, p)
	t.Value.Unshare(v.Data, 1)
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

// Key returns key as a string, without allocating if some table has that value.
func (t *Type) Key(key []byte) string {
	if v := t.values[string(key)]; v != nil {
		return v.Key
	}
	return string(key)
}
