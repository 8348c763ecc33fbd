package equation

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
)

// maxText is the longest formula that is parsed, in bytes.
const maxText = 20_000

// A reader turns text into a formula, given the names that it may use.
type reader struct {
	fields, coordinates []string
	bound               map[string]*node
	// own finds a function that is not built in. It may be nil, and may return nil.
	own func(name string) *Function
}

// mark starts each name that the parser sees, so that it takes no field, such as in or nil, for a word of its own.
const mark = "$"

var (
	numberOrName = regexp.MustCompile(`\d[\w.]*|[\pL_$][\pL\p{Nd}_$]*`)
	markedLet    = regexp.MustCompile(`\$(let\s+\$)`)
)

// forParser rewrites a formula in the parser's own language.
func forParser(text string) string {
	text = numberOrName.ReplaceAllStringFunc(text, func(word string) string {
		if '0' <= word[0] && word[0] <= '9' {
			return word
		}
		return mark + word
	})
	// It knows no derivative of a bracket, and reads this as a member of it.
	return strings.ReplaceAll(markedLet.ReplaceAllString(text, "$1"), ")"+mark+"_", ")._")
}

func (r reader) parse(text string) (*node, error) {
	switch {
	case len(text) > maxText:
		return nil, fmt.Errorf("a formula is limited to %d bytes", maxText)
	case strings.TrimSpace(text) == "":
		return nil, errors.New("the formula is empty")
	case strings.Contains(text, "//"), strings.Contains(text, "/*"):
		// The parser would take the rest for a comment, and read u//2 as u.
		return nil, errors.New("// and /* are not operators")
	}
	tree, err := parser.Parse(forParser(text))
	if syntax, ok := errors.AsType[*file.Error](err); ok {
		// Its full text spans several lines.
		return nil, errors.New(strings.Join(strings.Fields(strings.ReplaceAll(syntax.Message, mark, "")), " "))
	} else if err != nil {
		return nil, err
	}
	return r.convert(tree.Node)
}

var errUnsupported = errors.New("a formula may hold only numbers, names, functions and + - * / ^")

func (r reader) convert(syntax ast.Node) (*node, error) {
	n, err := r.convertStep(syntax)
	if err == nil && n.op == opConstant && !finite(n.value) {
		return nil, errors.New("a part of it is not a finite number")
	}
	return n, err
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func (r reader) convertStep(syntax ast.Node) (*node, error) {
	switch syntax := syntax.(type) {
	case *ast.IntegerNode:
		return constant(float64(syntax.Value)), nil
	case *ast.FloatNode:
		return constant(syntax.Value), nil
	case *ast.IdentifierNode:
		return r.lookUp(strings.TrimPrefix(syntax.Value, mark))
	case *ast.UnaryNode:
		return r.convertUnary(syntax)
	case *ast.BinaryNode:
		return r.convertBinary(syntax)
	case *ast.CallNode:
		if name, ok := syntax.Callee.(*ast.IdentifierNode); ok {
			return r.convertCall(strings.TrimPrefix(name.Value, mark), syntax.Arguments)
		}
	case *ast.MemberNode:
		return r.convertDerivative(syntax)
	case *ast.VariableDeclaratorNode:
		value, err := r.convert(syntax.Value)
		if err != nil {
			return nil, err
		}
		outer := r.bound
		r.bound = map[string]*node{}
		maps.Copy(r.bound, outer)
		r.bound[strings.TrimPrefix(syntax.Name, mark)] = value
		return r.convert(syntax.Expr)
	}
	return nil, errUnsupported
}

func (r reader) convertUnary(syntax *ast.UnaryNode) (*node, error) {
	operand, err := r.convert(syntax.Node)
	switch {
	case err != nil:
		return nil, err
	case syntax.Operator == "+":
		return operand, nil
	case syntax.Operator == "-":
		return negate(operand), nil
	}
	return nil, errUnsupported
}

var operators = map[string]operation{
	"+": opAdd, "-": opAdd, "*": opMultiply, "/": opDivide, "^": opPower, "**": opPower,
}

func (r reader) convertBinary(syntax *ast.BinaryNode) (*node, error) {
	op, ok := operators[syntax.Operator]
	if !ok {
		return nil, errUnsupported
	}
	left, err := r.convert(syntax.Left)
	if err != nil {
		return nil, err
	}
	right, err := r.convert(syntax.Right)
	if err != nil {
		return nil, err
	}
	if syntax.Operator == "-" {
		right = negate(right)
	}
	return binary(op, left, right), nil
}

func (r reader) convertCall(name string, arguments []ast.Node) (*node, error) {
	var own *Function
	if builtIns[name].value == nil && r.own != nil {
		own = r.own(name)
	}
	if builtIns[name].value == nil && own == nil {
		return nil, fmt.Errorf("unknown function %q; the functions are %s", name, strings.Join(BuiltInFunctions(), ", "))
	}
	if len(arguments) != 1 {
		return nil, fmt.Errorf("%s takes one argument", name)
	}
	argument, err := r.convert(arguments[0])
	if err != nil {
		return nil, err
	}
	if own != nil {
		return own.of(argument), nil
	}
	return call(name, argument), nil
}

func (r reader) convertDerivative(syntax *ast.MemberNode) (*node, error) {
	const maxSteps = 2000 // each derivative multiplies a formula's size
	name, ok := syntax.Property.(*ast.StringNode)
	if !ok || !strings.HasPrefix(name.Value, "_") {
		return nil, errUnsupported
	}
	along := r.splitCoordinates(name.Value[1:])
	if along == nil {
		return nil, fmt.Errorf("%q is no derivative along %s", name.Value, strings.Join(r.coordinates, ", "))
	}
	inner, err := r.convert(syntax.Node)
	if err != nil {
		return nil, err
	}
	slices.Sort(along)
	derived := &Expression{inner}
	for _, coordinate := range along {
		if derived = derived.Along(coordinate); len(derived.root.steps()) > maxSteps || len(along) > maxPower {
			return nil, errors.New("a derivative in it is too large to work out")
		}
	}
	return fold(&node{op: opDerive, operands: []*node{derived.root}, inner: inner, along: along}), nil
}

func (r reader) lookUp(name string) (*node, error) {
	if n, ok := r.bound[name]; ok {
		return n, nil
	}
	if slices.Contains(r.coordinates, name) {
		return variable(Variable{Coordinate: name}), nil
	}
	if derivative, ok := r.derivative(name); ok {
		return variable(Variable{Derivative: derivative}), nil
	}
	if name == "pi" {
		return constant(math.Pi), nil
	}
	known := slices.Concat(r.fields, r.coordinates, []string{"pi"})
	return nil, fmt.Errorf("unknown name %q; the names here are %s", name, strings.Join(known, ", "))
}

// derivative reads u or u_xxt. A field's own name may hold an underscore.
func (r reader) derivative(name string) (Derivative, bool) {
	if slices.Contains(r.fields, name) {
		return Derivative{Field: name}, true
	}
	for _, field := range r.fields {
		if suffix, ok := strings.CutPrefix(name, field+"_"); ok {
			if along := r.splitCoordinates(suffix); along != nil {
				slices.Sort(along)
				return Derivative{Field: field, Along: along}, true
			}
		}
	}
	return Derivative{}, false
}

// splitCoordinates cuts text into coordinates' names, taking the longest that
// fits each time. It returns nil if something else is in the way.
func (r reader) splitCoordinates(text string) []string {
	var along []string
	for text != "" {
		longest := ""
		for _, coordinate := range r.coordinates {
			if len(coordinate) > len(longest) && strings.HasPrefix(text, coordinate) {
				longest = coordinate
			}
		}
		if longest == "" {
			return nil
		}
		along = append(along, longest)
		text = text[len(longest):]
	}
	return along
}
