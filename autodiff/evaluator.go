package autodiff

import (
	"fmt"

	"gorgonia.org/gorgonia"
)

// An Evaluator computes the nodes of a Gorgonia graph on demand, on the calling
// goroutine, and reuses their memory. Gorgonia's own machine changes threads
// and allocates on every run, which costs as much as a small network's step.
// The zero value is ready to use.
type Evaluator struct {
	steps map[*gorgonia.Node]*step
	run   int
}

type step struct {
	node     *gorgonia.Node
	children []*step
	inputs   []gorgonia.Value
	value    gorgonia.Value
	run      int // when value was computed
}

// Reset forgets the values computed so far. Call it when an input has changed.
func (e *Evaluator) Reset() { e.run++ }

// Value computes a node, and those that it needs and that are not yet computed.
// The value is good until the node is computed again.
func (e *Evaluator) Value(node *gorgonia.Node) (gorgonia.Value, error) {
	s := e.stepOf(node)
	err := s.compute(e.run)
	return s.value, err
}

func (e *Evaluator) stepOf(node *gorgonia.Node) *step {
	if s, ok := e.steps[node]; ok {
		return s
	}
	s := &step{node: node, run: -1}
	for children := node.Graph().From(node.ID()); children.Next(); {
		s.children = append(s.children, e.stepOf(children.Node().(*gorgonia.Node)))
	}
	s.inputs = make([]gorgonia.Value, len(s.children))
	if e.steps == nil {
		e.steps = map[*gorgonia.Node]*step{}
	}
	e.steps[node] = s
	return s
}

func (s *step) compute(run int) error {
	if s.run == run {
		return nil
	}
	s.run = run
	if len(s.children) == 0 {
		s.value = s.node.Value()
		return nil
	}
	for i, child := range s.children {
		if err := child.compute(run); err != nil {
			return err
		}
		s.inputs[i] = child.value
	}
	var err error
	if op, ok := s.node.Op().(gorgonia.UsePreallocDoer); ok && s.value != nil && !s.node.IsScalar() {
		s.value, err = op.UsePreallocDo(s.value, s.inputs...)
	} else {
		s.value, err = s.node.Op().Do(s.inputs...)
	}
	if err != nil {
		return fmt.Errorf("computing %v: %w", s.node.Op(), err)
	}
	return nil
}
