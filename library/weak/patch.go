package weak

import (
	"slices"

	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/internal/parallel"
	"github.com/deepmod-go/deepmod/library/spectrum"
	"github.com/deepmod-go/deepmod/library/stencil"
)

// A patch is a part of a grid, with test functions of its own.
type patch struct {
	layout
	// from and to bound its points along each axis of the whole grid.
	from, to []int
	tests    int
	// integrals has a value for each form and test function.
	integrals [][]float64
	bumps     weights

	// The noise is followed at a few points of each cell. gather is bumps at
	// those points, and spread is its transpose.
	gather, spread weights
	points         int
	// amplitudes has, for each form and channel, a value at each of those points, or nil.
	amplitudes [][][]float64
	channels   []source
	covariance linalg.Band
}

// weights has a stencil for each axis and each order of derivative.
type weights [][]stencil.Stencil

func (w weights) of(orders []int) []stencil.Stencil {
	stencils := make([]stencil.Stencil, len(orders))
	for axis, order := range orders {
		stencils[axis] = w[axis][order]
	}
	return stencils
}

// inherit takes over the test functions of the same patch in another library, and the integrals of the forms that both have.
func (p *patch) inherit(old *patch, oldForms, forms []form) {
	p.bumps, p.integrals = old.bumps, make([][]float64, len(forms))
	for j, f := range forms {
		if same := slices.IndexFunc(oldForms, f.equal); same >= 0 {
			p.integrals[j] = old.integrals[same]
		}
	}
}

// integrate works out the integrals that the patch lacks.
func (p *patch) integrate(forms []form, noises []spectrum.Noise, pool *parallel.Pool) {
	noise := make([]variances, len(noises))
	for field, n := range noises {
		noise[field] = variancesOf(n, func() []float64 { return p.smoothed(field, slices.Repeat([]int{1}, len(p.rulers))) })
	}
	if p.bumps == nil {
		for axis, r := range p.rulers {
			p.bumps = append(p.bumps, r.stencils(p.grid.Axes[axis]))
		}
		p.integrals = make([][]float64, len(forms))
	}
	// Forms share their function, and most of them the costly pass along time.
	var groups [][]int
	for j, f := range forms {
		if p.integrals[j] != nil {
			continue
		}
		if g := slices.IndexFunc(groups, func(group []int) bool { return forms[group[0]].function.equal(f.function) }); g >= 0 {
			groups[g] = append(groups[g], j)
		} else {
			groups = append(groups, []int{j})
		}
	}
	pool.Run(len(groups), func(_, g int) {
		alongTime, inner := make([][]float64, len(p.bumps[0])), p.grid.Stride(0)
		for _, j := range groups[g] {
			if order := forms[j].orders[0]; alongTime[order] == nil {
				alongTime[order] = make([]float64, len(p.bumps[0][order].Rows)*inner)
			}
		}
		p.sumAlongTime(alongTime, forms[groups[g][0]].function, noise)
		for _, j := range groups[g] {
			stencils := p.bumps.of(forms[j].orders)[1:]
			for slab := range slices.Chunk(alongTime[forms[j].orders[0]], inner) {
				p.integrals[j] = append(p.integrals[j], stencil.Apply(slab, stencils...)...)
			}
		}
	})
	p.tests = len(p.integrals[0])
}

// sumAlongTime integrates a function for each order in time that has room in sums. It takes a few times at once.
func (p *patch) sumAlongTime(sums [][]float64, f function, noise []variances) {
	const slabPoints = 1 << 14
	inner, times := p.grid.Stride(0), len(p.grid.Axes[0])
	if f.slope != nil && f.slope.echo {
		return
	}
	var values []float64
	at := p.integrand(f)
	own := make([]variances, len(noise))
	for from, step := 0, max(slabPoints/inner, 1); from < times; from += step {
		to := min(from+step, times)
		for field, v := range noise {
			own[field] = v[min(from*inner, len(v)-1):min(to*inner, len(v))]
		}
		values = at(values, p.grid.Part(0, from, to), own)
		for order, sum := range sums {
			if sum != nil {
				p.bumps[0][order].Accumulate(sum, values, from, inner)
			}
		}
	}
}
