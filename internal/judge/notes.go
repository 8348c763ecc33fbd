package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/sparsity"
)

// Notes says what is out of the ordinary in a fit on a library, given the library that was tried first.
func Notes(first, l library.Library, fit sparsity.Fit) (notes []string) {
	if l.SecondOrder() && !first.SecondOrder() {
		notes = append(notes, "No equation of first order in time explains the data, so the second order was tried.")
	}
	mask := l.Only(fit.Support)
	if grown := mask.Where(func(c library.Column) bool { return c.Among > 0 }); len(grown) > 0 {
		notes = append(notes, fmt.Sprintf("The library did not explain the data as well without %s, which it grew.", Spell(mask.Only(grown).Terms())))
	}
	if len(fit.Clipped) > 0 {
		notes = append(notes, fmt.Sprintf("The data would give the other sign to %s, so the coefficient is held at 0.", Spell(l.Only(fit.Clipped).Terms())))
	}
	return notes
}

// Correlated is the note on noise that near readings share, so that some number of them count for one.
func Correlated(reach float64) string {
	return fmt.Sprintf("Near readings share their noise, and about %.0f count for one. The errors allow for it.", max(reach, 2))
}

// Spell lists terms for a sentence, each once.
func Spell(terms []equation.Term) string { return strings.Join(distinctNames(terms), ", ") }

func distinctNames(terms []equation.Term) (names []string) {
	for _, term := range terms {
		if name := term.String(); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
