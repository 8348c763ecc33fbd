package reproduce

import (
	"context"
	"fmt"
	"math"
	"math/cmplx"
	"path/filepath"

	"gonum.org/v1/gonum/mat"

	"github.com/deepmod-go/deepmod/configs"
	"github.com/deepmod-go/deepmod/dataset/datafile"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/library/stencil"
)

// twoSolitons is the solution of KdV in the paper's appendix D.1.
func twoSolitons(t, x complex128) complex128 {
	const c1, c2 = 5, 2
	r1, r2 := cmplx.Sqrt(c1), cmplx.Sqrt(c2)
	a, b := r1*(x-c1*t)/2, r2*(x-c2*t)/2
	below := (r1-r2)*cmplx.Cosh(a+b) + (r1+r2)*cmplx.Cosh(a-b)
	return 2 * (c1 - c2) * (c1*cmplx.Cosh(b)*cmplx.Cosh(b) + c2*cmplx.Sinh(a)*cmplx.Sinh(a)) / (below * below)
}

// differentiate uses Cauchy's integral, which is exact to rounding on a circle well inside the nearest pole.
func differentiate(f func(step complex128) complex128, order int, radius float64) float64 {
	const points = 24
	sum := 0i
	for i := range points {
		angle := 2 * math.Pi * float64(i) / points
		sum += f(cmplx.Rect(radius, angle)) * cmplx.Rect(1, -angle*float64(order))
	}
	return real(sum) / points * math.Gamma(float64(order+1)) / math.Pow(radius, float64(order))
}

// kdvLibrary has the 12 exact terms of Figure 1.
func kdvLibrary() *regression {
	const places, times, degree, order = 40, 50, 2, 3
	terms := library.Products("u", "x", degree, order)
	theta, target := mat.NewDense(places*times, len(terms), nil), mat.NewVecDense(places*times, nil)
	for i := range places * times {
		t, x := complex(-1+3*float64(i%times)/(times-1), 0), complex(-5+17*float64(i/times)/(places-1), 0)
		target.SetVec(i, differentiate(func(step complex128) complex128 { return twoSolitons(t+step, x) }, 1, 0.04))
		var jet [order + 1]float64
		for k := range jet {
			jet[k] = differentiate(func(step complex128) complex128 { return twoSolitons(t, x+step) }, k, 0.2)
		}
		for j, term := range terms {
			value := 1.0
			for _, f := range term.Factors {
				value *= math.Pow(jet[len(f.Derivative.Along)], float64(f.Power))
			}
			theta.Set(i, j, value)
		}
	}
	return (&regression{x: theta, y: target, names: namesOf(terms)}).withTruth("u*u_x", "u_xxx")
}

// ksLibrary is PDE-FIND's library of the whole Kuramoto-Sivashinsky record, on our own solution.
// With noise, each derivative is that of a polynomial fit to 40 points along its own axis, and u is not smoothed.
func (l *Lab) ksLibrary(ctx context.Context, noise float64) (*regression, error) {
	if l.ks[noise] != nil {
		return l.ks[noise], nil
	}
	config, err := configs.Load("ks-whole", []string{"data.samples=0", fmt.Sprint("data.noise=", noise), fmt.Sprint("seed=", l.Seed)})
	if err != nil {
		return nil, err
	}
	data, _, err := config.Dataset(ctx)
	if err != nil {
		return nil, err
	}
	terms := library.Products(data.Fields[0], data.Coordinates[1], 5, 5)
	evaluator := library.Pointwise{Fields: data.Fields, Coordinates: data.Coordinates, Scheme: library.Central}
	if noise > 0 {
		evaluator.Scheme = func(_, order int) stencil.Window {
			if order == 0 {
				return stencil.Window{}
			}
			return stencil.Window{Before: 20, After: 19, Degree: 6}
		}
	}
	grids, _ := data.Grids() // a simulation fills its grid
	theta, err := evaluator.Evaluate(grids[0], append(terms, equation.Product(equation.Factor{Derivative: equation.D("u", equation.Time, 1), Power: 1})))
	if err != nil {
		return nil, err
	}
	x, y := linalg.Design(theta)
	l.ks[noise] = (&regression{x: x, y: y, names: namesOf(terms)}).withTruth("u*u_x", "u_xx", "u_xxxx")
	return l.ks[noise], nil
}

const needsAuthors = "The Burgers library is the authors' own. Give --authors the folder with theta_IHT_burgers.npy and dt_IHT_burgers.npy: " +
	"pure_sparse_regression_based/data in github.com/georgestod/sparsistent_model_disco."

// readBurgers reads the library of Maddu et al., and leaves out its constant as the paper does.
func readBurgers(folder string) (*regression, error) {
	const rows, degree, order = 19116, 3, 4
	x, _, err := datafile.ReadMatrix(filepath.Join(folder, "theta_IHT_burgers.npy"))
	if err != nil {
		return nil, err
	}
	y, _, err := datafile.ReadMatrix(filepath.Join(folder, "dt_IHT_burgers.npy"))
	if err != nil {
		return nil, err
	}
	// Its columns run through the powers first.
	var terms []equation.Term
	for k := range order + 1 {
		for p := range degree + 1 {
			terms = append(terms, equation.Product(equation.Factor{Derivative: equation.D("u", "x", 0), Power: p}, equation.Factor{Derivative: equation.D("u", "x", k), Power: min(k, 1)}))
		}
	}
	if n, p := x.Dims(); n != rows || p != len(terms) || y.RawMatrix().Rows != rows {
		return nil, fault.Input("%s: the authors' library is %d x %d, with a target for each row", folder, rows, len(terms))
	}
	return (&regression{x: x.Slice(0, rows, 1, len(terms)), y: y.ColView(0), names: namesOf(terms[1:])}).withTruth("u*u_x", "u_xx"), nil
}
