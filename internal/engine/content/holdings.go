package content

import (
	"fmt"
	"reflect"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// Jobs calls see with the struct of each job and observer that takes part in
// snapshots, and a name for it that is the same in every run.
func (w *World) Jobs(see func(name string, job reflect.Value)) {
	uses := map[string]int{}
	for _, u := range w.units() {
		for _, j := range u.jobs {
			if j.Owner.Holder != nil {
				uses[u.Path]++
				see(fmt.Sprintf("%s %d", u.Path, uses[u.Path]), reflect.ValueOf(j.Owner.Holder).Elem())
			}
		}
	}
}

// Holdings calls see with all that the world holds of the types that pick
// accepts, as slices: resources, components and the values of links.
func (w *World) Holdings(pick func(reflect.Type) bool, see func(reflect.Value)) {
	show := func(t reflect.Type, p mem.Ptr, n int) { see(reflect.SliceAt(t, p, n)) }
	for _, r := range w.core().Resources {
		if v := reflect.ValueOf(r.Value); pick(v.Type().Elem()) {
			show(v.Type().Elem(), v.UnsafePointer(), 1)
		}
	}
	for _, t := range w.store().Tables {
		for _, col := range t.Components() {
			if rt := col.Type.Value.Type; pick(rt) {
				eachRow(t, col, func(p mem.Ptr, n int) { show(rt, p, n) })
			}
		}
	}
	for _, links := range w.links() {
		if rt := links.Type.Value.Type; pick(rt) {
			for _, at := range links.All() {
				show(rt, links.Data(at), 1)
			}
		}
	}
}

// eachRow calls see with the values of each row of a column, or of each chunk if its rows have none of their own.
func eachRow(t *store.Table, col *store.Column, see func(mem.Ptr, int)) {
	for chunk := range t.Chunks {
		rows := int(t.Chunks[chunk].Len)
		if col.Stride == 0 {
			rows = min(rows, 1)
		}
		for row := range rows {
			see(col.Values(chunk, row))
		}
	}
}
