package equation

import (
	"strconv"
	"strings"
)

// maxSpelling is the longest formula that a term may hold, in bytes. Parts that were
// named with let are written out, so a short text can have an enormous spelling.
const maxSpelling = 400

// How tightly each kind of formula holds together.
const (
	bindsAsSum = iota
	bindsAsProduct
	bindsAsPower
	bindsAsName
	bindsAsNothing // and so always gets brackets
)

// String spells the expression with no spaces, as u/(1+u). A very long one is cut short.
func (e *Expression) String() string { return e.root.spelling(bindsAsSum) }

// spelling has brackets unless the formula binds at least as tightly as needed.
func (n *node) spelling(needed int) string {
	var text strings.Builder
	n.write(&text, needed)
	return text.String()
}

func (n *node) binding() int {
	switch {
	case n.op == opAdd || n.isNegative():
		return bindsAsSum
	case n.op == opMultiply || n.op == opDivide:
		return bindsAsProduct
	case n.op == opPower:
		return bindsAsPower
	}
	return bindsAsName
}

// isNegative reports whether the spelling starts with a minus sign of its own.
func (n *node) isNegative() bool {
	return n.op == opConstant && n.value < 0 || n.op == opMultiply && n.operands[0].is(-1)
}

func (n *node) write(text *strings.Builder, needed int) {
	if text.Len() > maxSpelling {
		return
	}
	if n.binding() < needed {
		text.WriteString("(")
		defer text.WriteString(")")
	}
	infix := func(left int, operator string, right int) {
		n.operands[0].write(text, left)
		text.WriteString(operator)
		n.operands[1].write(text, right)
	}
	switch {
	case n.op == opConstant:
		text.WriteString(strconv.FormatFloat(n.value, 'g', -1, 64))
	case n.op == opVariable:
		text.WriteString(n.variable.String())
	case n.isNegative():
		text.WriteString("-")
		n.operands[1].write(text, bindsAsProduct)
	case n.op == opAdd && n.operands[1].isNegative():
		infix(bindsAsSum, "", bindsAsSum)
	case n.op == opAdd:
		infix(bindsAsSum, "+", bindsAsProduct)
	case n.op == opMultiply:
		infix(bindsAsProduct, "*", bindsAsPower)
	case n.op == opDivide:
		infix(bindsAsProduct, "/", bindsAsPower)
	case n.op == opPower:
		infix(bindsAsName, "^", bindsAsName)
	case n.op == opCall:
		text.WriteString(n.function)
		n.operands[0].write(text, bindsAsNothing)
	case n.op == opDerive:
		n.inner.write(text, bindsAsNothing)
		text.WriteString("_" + strings.Join(n.along, ""))
	}
}
