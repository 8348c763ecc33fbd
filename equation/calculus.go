package equation

import (
	"slices"
)

// Partial returns the derivative with respect to one variable, with the others held.
func (e *Expression) Partial(v Variable) *Expression {
	return &Expression{differentiate(e.root, func(other Variable) *node {
		if other.Equal(v) {
			return constant(1)
		}
		return nil
	})}
}

// Along returns the derivative along a coordinate, on which the fields depend.
func (e *Expression) Along(coordinate string) *Expression {
	return &Expression{differentiate(e.root, func(v Variable) *node {
		switch v.Coordinate {
		case coordinate:
			return constant(1)
		case "":
			return variable(Variable{Derivative: v.Derivative.Further(coordinate)})
		}
		return nil
	})}
}

// differentiate applies the chain rule, given each variable's derivative. Nil stands for zero.
func differentiate(root *node, leaf func(Variable) *node) *node {
	slopes := map[*node]*node{}
	for _, n := range root.steps() {
		var a, b, da, db *node
		if len(n.operands) > 0 {
			a, b = n.operands[0], n.operands[len(n.operands)-1]
			da, db = slopes[a], slopes[b]
		}
		switch n.op {
		case opVariable:
			slopes[n] = leaf(n.variable)
		case opAdd:
			slopes[n] = addNodes(da, db)
		case opMultiply:
			slopes[n] = addNodes(multiplyNodes(da, b), multiplyNodes(a, db))
		case opDivide:
			if top := addNodes(da, multiplyNodes(negate(n), db)); top != nil {
				slopes[n] = binary(opDivide, top, b)
			}
		case opPower:
			lower := a
			if !b.is(2) {
				lower = binary(opPower, a, binary(opAdd, b, constant(-1)))
			}
			slopes[n] = addNodes(multiplyNodes(multiplyNodes(b, lower), da), multiplyNodes(multiplyNodes(n, call("log", a)), db))
		case opCall:
			slopes[n] = multiplyNodes(n.outerSlope(), da)
		case opDerive:
			slopes[n] = da
		case opConstant:
		}
	}
	if slopes[root] == nil {
		return constant(0)
	}
	return slopes[root]
}

// outerSlope returns the derivative of a call with respect to its argument.
func (n *node) outerSlope() *node {
	if n.own != nil {
		return n.own.derivative().of(n.operands[0])
	}
	slope, _ := reader{bound: map[string]*node{"x": n.operands[0]}}.parse(builtIns[n.function].slope) // the table is tested
	return slope
}

// addNodes takes nil for zero.
func addNodes(a, b *node) *node {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return binary(opAdd, a, b)
}

// multiplyNodes takes nil for zero, and leaves out factors of 1.
func multiplyNodes(a, b *node) *node {
	switch {
	case a == nil || b == nil || a.is(0) || b.is(0):
		return nil
	case a.is(1):
		return b
	case b.is(1):
		return a
	}
	return binary(opMultiply, a, b)
}

// Substitute returns the expression with a formula in the place of a field, and
// that formula's derivatives in the place of the field's.
func (e *Expression) Substitute(field string, formula *Expression) *Expression {
	copies := map[*node]*node{}
	for _, n := range e.root.steps() {
		switch {
		case n.op == opVariable && n.variable.Derivative.Field == field:
			derived := formula
			for _, coordinate := range n.variable.Derivative.Along {
				derived = derived.Along(coordinate)
			}
			copies[n] = derived.root
		case n.op == opDerive:
			copies[n] = copies[n.operands[0]]
		case len(n.operands) == 0:
			copies[n] = n
		default:
			changed := *n
			changed.operands = slices.Clone(n.operands)
			for i, operand := range n.operands {
				changed.operands[i] = copies[operand]
			}
			copies[n] = fold(&changed)
		}
	}
	return &Expression{copies[e.root]}
}

// Differentiated takes apart a derivative that was written as one, such as (u^2)_xx.
// It returns nil for any other expression.
func (e *Expression) Differentiated() (inner *Expression, along []string) {
	if e.root.op != opDerive {
		return nil, nil
	}
	return &Expression{e.root.inner}, e.root.along
}
