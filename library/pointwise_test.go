package library

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
)

func TestCentralDifferencesAreExactForQuadratics(t *testing.T) {
	coordinates := []string{"t", "x", "y"}
	terms, err := equation.Scope{Fields: []string{"u"}, Coordinates: coordinates}.Terms("t", "x", "y", "u", "u_t", "u_y", "u_xx", "u*u_xy", "u_y")
	if err != nil {
		t.Fatal(err)
	}
	field := func(t, x, y float64) float64 { return t*t*y + x*x*y*y }
	rapid.Check(t, func(r *rapid.T) {
		g := dataset.Grid{Fields: make([][]float64, 1)}
		for _, name := range coordinates {
			axis, bend := make([]float64, rapid.IntRange(3, 14).Draw(r, name)), rapid.SampledFrom([]float64{0, 0.02}).Draw(r, "bend")
			for i := range axis {
				axis[i] = 0.1*float64(i) + bend*math.Sin(float64(i))
			}
			g.Axes = append(g.Axes, axis)
		}
		for _, t := range g.Axes[0] {
			for _, x := range g.Axes[1] {
				for _, y := range g.Axes[2] {
					g.Fields[0] = append(g.Fields[0], field(t, x, y))
				}
			}
		}
		p := Pointwise{Fields: []string{"u"}, Coordinates: coordinates, Scheme: Central, MaxPoints: rapid.SampledFrom([]int{0, 50}).Draw(r, "points")}
		theta, err := p.Evaluate(g, terms)
		if err != nil {
			r.Fatal(err)
		}
		for i := range theta.Columns {
			var got []float64
			for j := range terms {
				got = append(got, theta.Row(j)[i])
			}
			t, x, y := got[0], got[1], got[2]
			u, slope := field(t, x, y), t*t+2*x*x*y
			if want := []float64{t, x, y, u, 2 * t * y, slope, 2 * y * y, u * 4 * x * y, slope}; !floats.EqualApprox(got, want, 1e-10) {
				r.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}
