package judge

import (
	"github.com/deepmod-go/deepmod/library"
)

// Lengths are the numbers of terms in one equation that decide how it is taken.
type Lengths struct {
	// Short is the most that raise no doubt. From Long on, an uncertain equation is more
	// likely a series for something that the library lacks. Max is the most that it may have.
	Short, Long, Max int
}

// LengthsOf allows for a flow and a diffusion along each further coordinate, for a coupling, and for damping.
func LengthsOf(l library.Library) Lengths {
	short := 4
	if space := len(l.Space()); space > 0 {
		short += 2*(space-1) + min(len(l.States)-1, 1)
	}
	if l.SecondOrder() || len(l.Inputs) > 0 {
		short++
	}
	return Lengths{short, short + 2, short + 4}
}
