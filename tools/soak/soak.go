package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
)

// A soak is a world, its model, and what the run has done so far.
type soak struct {
	model
	entities int
	dir      string // for scene files

	world    *ecs.World
	display  *display
	commands ecs.Commands
	everyone *everyone
	links    ecs.Related[follows]
	parents  ecs.Related[childOf]
	kinds    [kindCount]kind

	// director is outside the model, so that a rollback does not lead to the same rollback again.
	director    *ecs.Random
	checkpoints [4]*checkpoint

	frames, rollbacks, replays, scenes, moves, mishaps int
}

type checkpoint struct {
	snapshot ecs.Snapshot
	model    model
	hash     uint64
}

func newSoak(o options, dir string) *soak {
	w := ecs.NewWorld(ecs.Workers(o.workers), ecs.Seed(o.seed))
	addSystems(w)
	w.AddObserver("award", ecs.OnAdd[heavy](), &award{})
	return &soak{
		model:    model{random: *ecs.NewRandom(o.seed)},
		entities: o.entities,
		dir:      dir,
		world:    w,
		display:  addDisplay(w),
		commands: ecs.NewCommands(w),
		everyone: ecs.NewQuery[everyone](w),
		links:    ecs.NewRelated[follows](w),
		parents:  ecs.NewRelated[childOf](w),
		kinds:    newKinds(w),
		director: ecs.NewRandom(^o.seed),
	}
}

// step runs a frame, or something that involves several.
func (s *soak) step() (err error) {
	kept := &s.checkpoints[s.director.IntN(len(s.checkpoints))]
	switch choice := s.director.IntN(1000); {
	case choice < 20:
		*kept, err = s.checkpoint()
		return err
	case choice < 30 && *kept != nil:
		// Its random numbers were used once already; the future must differ.
		defer func(random ecs.Random) { s.random = random }(s.random)
		return s.rollBack(*kept)
	case choice < 40:
		return s.replay(1 + s.director.IntN(8))
	case choice < 45:
		return s.reload()
	case choice < 48:
		return s.moveOutAndBack()
	case choice < 58:
		return s.mishap()
	}
	return s.frame()
}

func (s *soak) frame() error {
	s.frames++
	var to ecs.Target = s.world
	if s.random.IntN(2) == 0 {
		to = s.commands
	}
	for range s.random.IntN(8) {
		s.change(to)
	}
	if err := s.commands.Playback(); err != nil {
		return err
	}
	return s.updateAndVerify()
}

func (s *soak) updateAndVerify() error {
	s.update(s.world.Tick())
	if err := s.world.Update(time.Second / 60); err != nil {
		return err
	}
	if err := s.verify(); err != nil {
		return err
	}
	if err := s.display.polled.compare(s.records); err != nil {
		return fmt.Errorf("the display, by Added and Removed: %w", err)
	}
	return nil
}

func (s *soak) checkpoint() (*checkpoint, error) {
	snapshot, err := s.world.Snapshot()
	return &checkpoint{snapshot, s.clone(), s.world.Hash()}, err
}

func (s *soak) rollBack(to *checkpoint) error {
	s.rollbacks++
	s.world.Restore(to.snapshot)
	s.model = to.model.clone()
	if err := s.verify(); err != nil {
		return fmt.Errorf("after a restore: %w", err)
	}
	if s.world.Hash() != to.hash {
		return errors.New("the hash after a restore is not that of the snapshot")
	}
	return nil
}

// replay runs the same frames twice, and expects the same world.
func (s *soak) replay(frames int) error {
	s.replays++
	start, err := s.checkpoint()
	if err != nil {
		return err
	}
	first, err := s.hashAfter(frames)
	if err != nil {
		return err
	}
	if err := s.rollBack(start); err != nil {
		return err
	}
	second, err := s.hashAfter(frames)
	if err == nil && second != first {
		return fmt.Errorf("a replay of %d frames gave another hash", frames)
	}
	return err
}

func (s *soak) hashAfter(frames int) (uint64, error) {
	for range frames {
		if err := s.frame(); err != nil {
			return 0, err
		}
	}
	return s.world.Hash(), nil
}

// reload replaces every entity with its copy from a scene.
func (s *soak) reload() error {
	s.scenes++
	s.frames++
	saved, dangling, err := scene.Capture(s.world, sceneTypes)
	if err != nil {
		return err
	}
	for _, d := range dangling {
		if s.world.Alive(d.To) {
			return fmt.Errorf("a scene of the whole world lacks what it refers to: %v", d)
		}
	}
	saved, err = s.reread(saved)
	if err != nil {
		return err
	}
	if s.director.IntN(4) == 0 {
		s.world.Reset(s.director.Uint64())
	} else {
		s.world.DestroyAll(s.everyone)
	}
	if err := s.load(saved); err != nil {
		return err
	}
	if err := s.updateAndVerify(); err != nil {
		return fmt.Errorf("after loading a scene: %w", err)
	}
	return nil
}

// load adds a scene to the world, in a way that leaves one whole copy.
func (s *soak) load(saved *scene.Scene) error {
	instance, err := saved.Load(s.world, sceneTypes)
	if err != nil {
		return err
	}
	switch s.director.IntN(3) {
	case 0:
		entities := instance.Entities()
		s.world.Destroy(entities[:s.director.IntN(len(entities)+1)]...)
		return instance.Reload(saved)
	case 1:
		instance.Unload()
		return instance.Load()
	}
	return nil
}

// moveOutAndBack takes every entity to another world and back.
func (s *soak) moveOutAndBack() error {
	s.moves++
	s.frames++
	// A world that is never updated retires its empty tables late, which would look like growth.
	abroad := ecs.NewWorld(ecs.Workers(1))
	defer abroad.Close()
	if _, err := abroad.Import(s.world, s.everyone.AppendEntities(nil)...); err != nil {
		return err
	}
	if _, err := s.world.Merge(abroad); err != nil {
		return err
	}
	return s.updateAndVerify()
}

// reread takes a scene through bytes, JSON or, less often as it waits for the disk, a file.
func (s *soak) reread(saved *scene.Scene) (*scene.Scene, error) {
	switch choice := s.director.IntN(16); {
	case choice == 0:
		path := filepath.Join(s.dir, "soak.weft")
		if err := saved.WriteFile(path); err != nil {
			return nil, err
		}
		return scene.Open(path)
	case choice < 4:
		data, err := saved.JSON()
		if err != nil {
			return nil, err
		}
		return scene.Parse(data)
	}
	return scene.Parse(saved.Bytes())
}
