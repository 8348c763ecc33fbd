package equation

import "slices"

// blockSize is how many points an evaluator takes at a time, so that its
// memory stays in the cache however many points there are.
const blockSize = 256

// An Evaluator computes an expression at many points, and allocates nothing
// while it does. It is not safe for concurrent use.
type Evaluator struct {
	steps []evaluatorStep
	// single has each step's value, where there is only one point.
	single []float64
}

type evaluatorStep struct {
	node     *node
	op       operation // the node's, at hand for an ODE's sake
	operands [2]int    // earlier steps
	input    int       // of a variable
	values   []float64 // at the points of the current block
}

// Evaluator compiles the expression.
func (e *Expression) Evaluator() *Evaluator {
	variables := e.Variables()
	index := map[*node]int{}
	var steps []evaluatorStep
	var single []float64
	for i, n := range e.root.steps() {
		index[n] = i
		step := evaluatorStep{node: n, op: n.op}
		if n.op == opVariable {
			step.input = slices.IndexFunc(variables, n.variable.Equal)
		} else {
			step.values = slices.Repeat([]float64{n.value}, blockSize)
		}
		for k, operand := range n.operands {
			step.operands[k] = index[operand]
		}
		steps, single = append(steps, step), append(single, n.value)
	}
	return &Evaluator{steps, single}
}

// Eval fills dst with the expression's values. inputs[v][i] is the value at
// point i of entry v of [Expression.Variables].
func (e *Evaluator) Eval(dst []float64, inputs [][]float64) {
	if len(dst) == 1 {
		dst[0] = e.first(inputs)
		return
	}
	for from := 0; from < len(dst); from += blockSize {
		to := min(from+blockSize, len(dst))
		for i := range e.steps {
			step := &e.steps[i]
			if step.op == opVariable {
				step.values = inputs[step.input][from:to]
				continue
			}
			step.values = step.values[:to-from]
			step.node.apply(step.values, e.steps[step.operands[0]].values, e.steps[step.operands[1]].values)
		}
		copy(dst[from:to], e.steps[len(e.steps)-1].values)
	}
}

// first computes the first point alone. That is all that an ODE has, and a loop for each step would be most of its time.
func (e *Evaluator) first(inputs [][]float64) float64 {
	values := e.single
	for i := range e.steps {
		switch step := &e.steps[i]; step.op {
		case opConstant:
		case opVariable:
			values[i] = inputs[step.input][0]
		case opAdd:
			values[i] = values[step.operands[0]] + values[step.operands[1]]
		case opMultiply:
			values[i] = values[step.operands[0]] * values[step.operands[1]]
		case opDivide, opPower, opCall, opDerive:
			step.node.apply(values[i:][:1], values[step.operands[0]:][:1], values[step.operands[1]:][:1])
		}
	}
	return values[len(values)-1]
}
