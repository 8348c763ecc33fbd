package linalg

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/deepmod-go/deepmod/internal/parallel"
)

func random(rows, columns int) Matrix {
	m, rng := NewMatrix(rows, columns), rand.New(rand.NewPCG(uint64(rows), uint64(columns)))
	for i := range rows {
		for j := range m.Row(i) {
			m.Row(i)[j] = rng.NormFloat64()
		}
	}
	return m
}

func dense(m Matrix) *mat.Dense {
	d := mat.NewDense(m.Rows, m.Columns, nil)
	for i := range m.Rows {
		d.SetRow(i, m.Row(i))
	}
	return d
}

// gonumRidge solves the normal equations, for a design and targets stored by rows.
func gonumRidge(t *testing.T, design, targets Matrix, penalty func(j int) float64) mat.Matrix {
	t.Helper()
	var normal, right, solution mat.Dense
	normal.Mul(dense(design), dense(design).T())
	for j := range design.Rows {
		normal.Set(j, j, normal.At(j, j)+penalty(j))
	}
	right.Mul(dense(design), dense(targets).T())
	if err := solution.Solve(&normal, &right); err != nil {
		t.Fatal(err)
	}
	return solution.T()
}

func TestRegressionAgreesWithGonum(t *testing.T) {
	pool := parallel.NewPool(3)
	defer pool.Close()
	var regression Regression
	for _, size := range [][3]int{{205, 14, 900}, {1, 1, 5}, {17, 30, 11}, {96, 3, 384}} {
		n, a := size[0], random(size[0]+size[1], size[2])
		design, targets := a.RowRange(0, n), a.RowRange(n, a.Rows)
		regression.Reset(a.Rows)
		split := a.Columns / 16 * 8
		err := cmp.Or(regression.Add(t.Context(), a.ColumnRange(0, split), pool), regression.Add(t.Context(), a.ColumnRange(split, a.Columns), pool))
		got, _ := regression.Fit(n, 0.5, pool)
		want := gonumRidge(t, design, targets, func(int) float64 { return 0.5 })
		if err != nil || !mat.EqualApprox(dense(got), want, 1e-9) {
			t.Fatalf("size %v: wrong coefficients (%v)", size, err)
		}
		var residual mat.Dense
		residual.Mul(want, dense(design))
		residual.Sub(dense(targets), &residual)
		if Subtract(targets, got, design, pool); !mat.EqualApprox(dense(targets), &residual, 1e-9) {
			t.Errorf("size %v: wrong residuals", size)
		}
	}
}

func TestRegressionStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := new(Regression).Add(ctx, random(5, 9), nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestRidgePenalisesUnitColumns(t *testing.T) {
	a, gram := random(7, 30), NewMatrix(7, 7)
	floats.Scale(1e3, a.Row(2))
	Gram(gram, a)
	got := Ridge(gram, func(j int) float64 { return 0.1 * float64(j) })
	want := gonumRidge(t, a.RowRange(0, 6), a.RowRange(6, 7), func(j int) float64 { return 0.1 * float64(j) * floats.Dot(a.Row(j), a.Row(j)) })
	if !floats.EqualApprox(got, mat.Row(nil, 0, want), 1e-10) {
		t.Errorf("got %v, want %v", got, mat.Row(nil, 0, want))
	}
}

func TestOrthonormaliseAgreesWithQR(t *testing.T) {
	m := random(6, 6)
	var qr mat.QR
	qr.Factorize(dense(m).T())
	var q, products mat.Dense
	qr.QTo(&q)
	Orthonormalise(m)
	products.Mul(dense(m), &q)
	products.MulElem(&products, &products) // the signs are free
	if !mat.EqualApprox(&products, mat.NewDiagDense(6, []float64{1, 1, 1, 1, 1, 1}), 1e-12) {
		t.Errorf("the bases differ:\n%v", mat.Formatted(&products))
	}
}

func TestBandSolvesAsGonumDoes(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for _, size := range [][2]int{{1, 3}, {37, 4}, {300, 21}, {211, 100}, {90, 200}} {
		n, width := size[0], size[1]
		band, dense, y := NewBand(n, width), mat.NewSymDense(n, nil), NewMatrix(3, n)
		for i := range n {
			for j := max(i-width, 0); j <= i; j++ {
				if band.Row(i)[j] = rng.Float64() - 0.5; i == j {
					band.Row(i)[j] += float64(width)
				}
				dense.SetSym(i, j, band.Row(i)[j])
			}
			y.Row(2)[i] = rng.NormFloat64()
		}
		var want mat.VecDense
		if err := want.SolveVec(dense, mat.NewVecDense(n, y.Row(2))); err != nil {
			t.Fatal(err)
		}
		band.Factorise(0)
		band.Whiten(y)
		if band.Substitute(y); !mat.EqualApprox(mat.NewVecDense(n, y.Row(2)), &want, 1e-12) {
			t.Errorf("%d rows with a width of %d are solved wrongly", n, width)
		}
	}
}

func TestTriangleKeepsInnerProducts(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for _, rows := range []int{7, 230} {
		m, want, got := NewMatrix(rows, 300), NewMatrix(rows, rows), NewMatrix(rows, rows)
		for i := range rows - 1 {
			for j := range m.Row(i) {
				m.Row(i)[j] = rng.NormFloat64() / 20
			}
		}
		copy(m.Row(3), m.Row(1))
		Gram(want, m)
		Gram(got, Triangle(m, nil))
		for i := range rows {
			if !floats.EqualApprox(got.Row(i)[:i+1], want.Row(i)[:i+1], 1e-10) {
				t.Fatalf("row %d of %d differs", i, rows)
			}
		}
	}
}
