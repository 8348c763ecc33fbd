package equation

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/internal/kernel"
)

// An Expression is a formula in coordinates, fields and their derivatives.
// It is immutable; an [Evaluator] computes it.
type Expression struct {
	root *node
}

// A Variable is an input of an expression: the coordinate with the given name
// or, when that is empty, a derivative.
type Variable struct {
	Coordinate string
	Derivative Derivative
}

// Equal reports whether v and other are the same variable.
func (v Variable) Equal(other Variable) bool {
	return v.Coordinate == other.Coordinate && v.Derivative.Equal(other.Derivative)
}

// String spells the variable as x or u_xx.
func (v Variable) String() string {
	if v.Coordinate != "" {
		return v.Coordinate
	}
	return v.Derivative.String()
}

type operation int

const (
	opConstant operation = iota
	opVariable
	opAdd
	opMultiply
	opDivide
	opPower
	opCall
	opDerive // its operand is the derivative, worked out
)

// A node is a step of a formula. A name bound by let shares its node between
// uses, so a walk has to remember what it has seen, or take exponential time.
type node struct {
	op       operation
	operands []*node
	value    float64   // of opConstant
	variable Variable  // of opVariable
	function string    // of opCall
	own      *Function // of an opCall that is not built in
	// An opDerive is spelled as inner, differentiated along some coordinates.
	inner *node
	along []string
}

func constant(value float64) *node { return &node{op: opConstant, value: value} }

func (n *node) is(value float64) bool { return n.op == opConstant && n.value == value }

func variable(v Variable) *node { return &node{op: opVariable, variable: v} }

func call(name string, argument *node) *node {
	return fold(&node{op: opCall, operands: []*node{argument}, function: name})
}

func binary(op operation, a, b *node) *node {
	return fold(&node{op: op, operands: []*node{a, b}})
}

func negate(a *node) *node { return binary(opMultiply, constant(-1), a) }

// fold replaces a step whose operands are all constants with its value.
func fold(n *node) *node {
	var operands [2][]float64
	for i, operand := range n.operands {
		if operand.op != opConstant {
			return n
		}
		operands[i] = []float64{operand.value}
	}
	var result [1]float64
	n.apply(result[:], operands[0], operands[1])
	return constant(result[0])
}

// apply computes the step at every point, from the values of its operands.
func (n *node) apply(dst, a, b []float64) {
	switch n.op {
	case opAdd:
		floats.AddTo(dst, a, b)
	case opMultiply:
		kernel.Times(dst, a, b)
	case opDivide:
		floats.DivTo(dst, a, b)
	case opPower:
		if power, ok := n.operands[1].wholePower(); ok && power >= 1 {
			// Many times faster than math.Pow, in a simulation's inner loop.
			if power == 1 {
				copy(dst, a)
			}
			for product := a; power > 1; product, power = dst, power-1 {
				kernel.Times(dst, product, a)
			}
			return
		}
		for i := range dst {
			dst[i] = math.Pow(a[i], b[i])
		}
	case opCall:
		function := builtIns[n.function].value
		if n.own != nil {
			function = n.own.Value
		}
		for i := range dst {
			dst[i] = function(a[i])
		}
	case opDerive:
		copy(dst, a)
	case opConstant, opVariable:
	}
}

// wholePower returns the node's value if it is a whole number up to maxPower.
func (n *node) wholePower() (int, bool) {
	if n.op != opConstant || n.value < 0 || n.value > maxPower || n.value != math.Trunc(n.value) {
		return 0, false
	}
	return int(n.value), true
}

// steps lists each node once, after its operands.
func (n *node) steps() []*node {
	var order []*node
	seen := map[*node]bool{}
	var visit func(*node)
	visit = func(n *node) {
		if seen[n] {
			return
		}
		seen[n] = true
		for _, operand := range n.operands {
			visit(operand)
		}
		order = append(order, n)
	}
	visit(n)
	return order
}

// Variables lists the expression's inputs, each once.
func (e *Expression) Variables() []Variable {
	var variables []Variable
	for _, n := range e.root.steps() {
		if n.op == opVariable && !slices.ContainsFunc(variables, n.variable.Equal) {
			variables = append(variables, n.variable)
		}
	}
	return variables
}

// Constant returns the value of an expression that has no variables.
func (e *Expression) Constant() (float64, bool) {
	return e.root.value, e.root.op == opConstant
}
