package main

import (
	"reflect"
	"slices"
	"strconv"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
)

// A stamp stands for a component's whole value, which is derived from it. So the model keeps one
// number, and any damage to a string, slice or map shows.
type stamp = uint32

// Every entity has an identity, which outlasts its handle.
type identity struct {
	Serial uint64
	Echo   stamp // of its tracked component, copied under a change filter
}

type (
	plain struct{ Stamp stamp }
	tag   struct{}
	heavy struct {
		Stamp stamp
		Text  string
		List  []stamp
		Table map[stamp]bool
	}
	switched struct {
		ecs.Enableable
		Stamp stamp
	}
	shared struct {
		ecs.Shared
		Stamp stamp
		Text  string
	}
	element struct {
		ecs.Element
		ecs.Enableable
		Stamp stamp
		Text  string
	}
	perChunk struct {
		ecs.PerChunk
		Rows int32
	}
	cleanup struct {
		ecs.Cleanup
		Stamp stamp
	}
	tracked struct {
		ecs.Tracked
		Stamp stamp
	}
	follows struct {
		ecs.Relation `ecs:"exclusive"`
	}
	childOf struct {
		ecs.Relation `ecs:"exclusive,cascade"`
	}
	badge struct{ Number, Luck uint64 }
)

var sceneTypes = scene.Types{
	"soak.identity": identity{}, "soak.plain": plain{}, "soak.tag": tag{}, "soak.heavy": heavy{},
	"soak.switched": switched{}, "soak.shared": shared{}, "soak.element": element{},
	"soak.perChunk": perChunk{}, "soak.cleanup": cleanup{}, "soak.tracked": tracked{}, "soak.follows": follows{},
	"soak.childOf": childOf{}, "soak.badge": scene.Type{Value: badge{}, Transient: true},
}

const (
	plainKind = iota
	tagKind
	heavyKind
	switchedKind
	sharedKind
	elementKind
	perChunkKind
	cleanupKind
	trackedKind
	kindCount
)

// A kind is the operations on one component type, with the type erased.
type kind struct {
	name       string
	enableable bool
	value      func(stamp) any // as World.Spawn takes it
	zero       any             // as Change.Remove takes it
	having     ecs.Querier

	add        func(ecs.Target, []ecs.Entity, stamp)
	addAll     func(ecs.Target, ecs.Querier, stamp) // nil for a buffer
	remove     func(ecs.Target, []ecs.Entity)
	removeAll  func(ecs.Target, ecs.Querier)
	setEnabled func(ecs.Target, ecs.Entity, bool)

	has, isEnabled func(*ecs.World, ecs.Entity) bool
	holds          func(ecs.Entity, stamp) bool
}

func newKinds(w *ecs.World) [kindCount]kind {
	return [...]kind{
		plainKind:    valueKind(w, func(s stamp) plain { return plain{s} }),
		tagKind:      valueKind(w, func(stamp) tag { return tag{} }),
		heavyKind:    heavyValueKind(w),
		switchedKind: valueKind(w, func(s stamp) switched { return switched{Stamp: s} }).switchable(),
		sharedKind:   valueKind(w, func(s stamp) shared { return shared{Stamp: s % 50, Text: text(s % 50)} }),
		elementKind:  bufferKind(w).switchable(),
		perChunkKind: chunkKind(w),
		cleanupKind:  valueKind(w, func(s stamp) cleanup { return cleanup{Stamp: s} }),
		trackedKind:  valueKind(w, func(s stamp) tracked { return tracked{Stamp: s} }),
	}
}

func text(s stamp) string { return strconv.FormatUint(uint64(s), 7) }

type having[T any] struct {
	ecs.Query
	_ ecs.With[T]
}

func (k kind) switchable() kind {
	k.enableable = true
	return k
}

// newKind fills in all but holds.
func newKind[T any](w *ecs.World, value func(stamp) T) kind {
	return kind{
		name:   reflect.TypeFor[T]().Name(),
		value:  func(s stamp) any { return value(s) },
		zero:   *new(T),
		having: ecs.NewQuery[having[T]](w),
		add: func(to ecs.Target, entities []ecs.Entity, s stamp) {
			if len(entities) == 1 {
				ecs.Add(to, entities[0], value(s))
			} else {
				ecs.AddMany(to, entities, value(s))
			}
		},
		addAll: func(to ecs.Target, q ecs.Querier, s stamp) { ecs.AddAll(to, q, value(s)) },
		remove: func(to ecs.Target, entities []ecs.Entity) {
			if len(entities) == 1 {
				ecs.Remove[T](to, entities[0])
			} else {
				ecs.RemoveMany[T](to, entities)
			}
		},
		removeAll:  ecs.RemoveAll[T],
		setEnabled: ecs.SetEnabled[T],
		has:        ecs.Has[T],
		isEnabled:  ecs.IsEnabled[T],
	}
}

func valueKind[T comparable](w *ecs.World, value func(stamp) T) kind {
	k := newKind(w, value)
	k.holds = func(e ecs.Entity, s stamp) bool {
		got, _ := ecs.Get[T](w, e)
		return got == value(s)
	}
	return k
}

func heavyValueKind(w *ecs.World) kind {
	k := newKind(w, func(s stamp) heavy { return heavy{s, text(s), []stamp{s, ^s}, map[stamp]bool{s: true}} })
	k.holds = func(e ecs.Entity, s stamp) bool {
		got, _ := ecs.Get[heavy](w, e)
		return got.Stamp == s && got.Text == text(s) && slices.Equal(got.List, []stamp{s, ^s}) && len(got.Table) == 1 && got.Table[s]
	}
	return k
}

// chunkKind has no value to compare: the world zeroes a chunk's as it sees fit.
func chunkKind(w *ecs.World) kind {
	k := newKind(w, func(stamp) perChunk { return perChunk{} })
	k.holds = func(ecs.Entity, stamp) bool { return true }
	return k
}

// bufferKind has lists that are empty, inline and on the heap.
func bufferKind(w *ecs.World) kind {
	elements := func(s stamp) []element { return slices.Repeat([]element{{Stamp: s, Text: text(s)}}, int(s%6)) }
	k := newKind(w, func(stamp) element { return element{} })
	k.value = func(s stamp) any { return elements(s) }
	k.addAll = nil
	k.add = func(to ecs.Target, entities []ecs.Entity, s stamp) {
		list := elements(s)
		for _, e := range entities {
			ecs.SetBuffer(to, e, list[:len(list)/2]...)
			ecs.Append(to, e, list[len(list)/2:]...)
		}
	}
	k.holds = func(e ecs.Entity, s stamp) bool { return slices.Equal(ecs.Elements[element](w, e), elements(s)) }
	return k
}
