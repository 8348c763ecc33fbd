package main

import (
	"math"
	"strconv"
	"strings"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// assignments reads the values of a flag that takes NAME=TEXT.
func assignments[T any](flag string, given []string, read func(text string) (T, error)) (map[string]T, error) {
	values := map[string]T{}
	for _, assignment := range given {
		name, text, found := strings.Cut(assignment, "=")
		name = strings.TrimSpace(name)
		if _, twice := values[name]; !found || twice {
			return nil, fault.Input("--%s %s: give a name, an equals sign and a value, once for each name", flag, assignment)
		}
		value, err := read(text)
		if err != nil {
			return nil, fault.Input("--%s %s: %w", flag, assignment, err)
		}
		values[name] = value
	}
	return values, nil
}

func readText(text string) (string, error) { return text, nil }

// readNumber takes a formula such as 2*pi.
func readNumber(text string) (float64, error) {
	formula, err := equation.ParseExpression(text, nil, nil)
	if err != nil {
		return 0, err
	}
	value, _ := formula.Constant() // it has no names to depend on
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, fault.Input("%s is not a finite number", text)
	}
	return value, nil
}

// readRange takes FROM:TO:POINTS, where any part may be left out, or one value.
func readRange(text string) (r deepmod.Range, err error) {
	parts := strings.Split(text, ":")
	if len(parts) == 1 {
		value, err := readNumber(text)
		return deepmod.Range{From: &value, To: &value, Points: 1}, err
	}
	for i, end := range []**float64{&r.From, &r.To} {
		if strings.TrimSpace(parts[i]) != "" {
			value, err := readNumber(parts[i])
			if *end = &value; err != nil {
				return r, err
			}
		}
	}
	if count := strings.TrimSpace(strings.Join(parts[2:], ":")); count != "" {
		if r.Points, err = strconv.Atoi(count); err != nil || r.Points < 2 {
			return r, fault.Input("give FROM:TO:POINTS, with a whole number of points from 2 up")
		}
	}
	return r, nil
}
