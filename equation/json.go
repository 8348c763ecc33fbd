package equation

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"math"
	"strings"

	"github.com/deepmod-go/deepmod/internal/fault"
)

// Unmarshalers read the terms and derivatives in any JSON, exactly as they were
// written; pass them to [json.WithUnmarshalers]. A term that calls a function
// which the scope lacks is still read, and its value is NaN.
func (s Scope) Unmarshalers() *json.Unmarshalers {
	names := reader{fields: s.Fields, coordinates: s.Coordinates, own: func(name string) *Function {
		if f := s.function(name); f != nil && f.validate() == nil {
			return f
		}
		unknown := func(float64) float64 { return math.NaN() }
		return &Function{Name: name, Value: unknown, Slope: unknown}
	}}
	return json.JoinUnmarshalers(fromText(names.spelledTerm), fromText(func(text string) (Derivative, error) {
		d, ok := names.derivative(text)
		if !ok {
			return d, fault.Input("%s is not a derivative of %s", quote(text), strings.Join(s.Fields, " or "))
		}
		return d, nil
	}))
}

func fromText[T any](read func(string) (T, error)) *json.Unmarshalers {
	return json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, value *T) (err error) {
		var text string
		if err = json.UnmarshalDecode(decoder, &text); err == nil {
			*value, err = read(text)
		}
		return err
	})
}

// spelledTerm is the inverse of [Term.String]. Unlike [ParseTerm], it multiplies nothing out.
func (r reader) spelledTerm(text string) (Term, error) {
	if len(text) > maxText {
		return Term{}, fault.Input("%s is too large for a term", quote(text))
	}
	var factors []Factor
	for _, part := range splitFactors("*" + text) {
		n, err := r.parse(part[1:])
		if err != nil {
			return Term{}, fault.Input("%s: %w", quote(text), err)
		}
		if n.is(1) {
			continue
		}
		power := 1
		if n.op == opPower {
			if whole, ok := n.operands[1].wholePower(); ok {
				n, power = n.operands[0], whole
			}
		}
		if part[0] == '/' {
			power = -power
		}
		factor, ok := factorOf(n, power)
		if !ok {
			return Term{}, fault.Input("%s is too large for a term", quote(text))
		}
		factors = append(factors, factor)
	}
	return Product(factors...), nil
}

// splitFactors cuts before each * and / outside brackets. The text starts with one.
func splitFactors(text string) (parts []string) {
	depth, start := 0, 0
	for i, r := range text {
		switch {
		case r == '(':
			depth++
		case r == ')':
			depth--
		case (r == '*' || r == '/') && depth == 0 && i > 0:
			parts, start = append(parts, text[start:i]), i
		}
	}
	return append(parts, text[start:])
}
