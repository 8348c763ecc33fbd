package autodiff

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"
)

// A Share is one channel's part in a derivative.
type Share struct {
	Channel int
	Weight  float64
}

// Plan returns a batch whose series give some derivatives, each listed as its order
// along every input. Derivative i is the sum of the channels in mixes[i].
func Plan(points, inputs int, derivatives [][]int) (batch Batch, mixes [][]Share) {
	batch = Batch{Points: points, Series: make([]Series, inputs)}
	for input := range inputs {
		batch.Series[input].Direction = make([]float64, inputs)
		batch.Series[input].Direction[input] = 1
	}
	// Channels move while the series grow, so a share first holds its series.
	mixes = make([][]Share, len(derivatives))
	for i, orders := range derivatives {
		directions, weights := polarise(orders)
		for k, direction := range directions {
			at := slices.IndexFunc(batch.Series, func(s Series) bool { return slices.Equal(s.Direction, direction) })
			if at < 0 {
				at, batch.Series = len(batch.Series), append(batch.Series, Series{Direction: direction})
			}
			batch.Series[at].Order = max(batch.Series[at].Order, sum(orders))
			mixes[i] = append(mixes[i], Share{at, weights[k]})
		}
	}
	for i, mix := range mixes {
		for k, share := range mix {
			mix[k].Channel = batch.Channel(share.Channel, sum(derivatives[i]))
		}
	}
	return batch, mixes
}

func sum(orders []int) (total int) {
	for _, order := range orders {
		total += order
	}
	return total
}

// polarise writes a derivative as a sum of ones of the same order along straight lines.
// It takes as few of the plainest lines as will do: u_xy needs x, y and one diagonal.
func polarise(orders []int) (directions [][]float64, weights []float64) {
	var axes []int
	for input, order := range orders {
		if order > 0 {
			axes = append(axes, input)
		}
	}
	if len(axes) == 0 {
		axes = []int{0}
	}
	// Along d, the k-th derivative is the sum of k!/β!·d^β·∂^β over the β of that order.
	order, want := sum(orders), make([]int, len(axes))
	for a, input := range axes {
		want[a] = orders[input]
	}
	betas := slices.DeleteFunc(combin.Cartesian(slices.Repeat([]int{order + 1}, len(axes))), func(beta []int) bool { return sum(beta) != order })
	target := mat.NewVecDense(len(betas), nil)
	target.SetVec(slices.IndexFunc(betas, func(beta []int) bool { return slices.Equal(beta, want) }), 1)
	var columns []float64
	for _, line := range lines(len(axes), order) {
		direction := make([]float64, len(orders))
		for a, input := range axes {
			direction[input] = line[a]
		}
		for _, beta := range betas {
			share := math.Gamma(float64(order + 1))
			for a, power := range beta {
				share *= math.Pow(line[a], float64(power)) / math.Gamma(float64(power+1))
			}
			columns = append(columns, share)
		}
		directions = append(directions, direction)
		var solution, reached mat.VecDense
		design := mat.NewDense(len(directions), len(betas), columns).T()
		if len(directions) > len(betas) || solution.SolveVec(design, target) != nil || mat.Cond(design, 2) > 1e9 { // the others span this line
			directions, columns = directions[:len(directions)-1], columns[:len(columns)-len(betas)]
			continue
		}
		reached.MulVec(design, &solution)
		if weights = solution.RawVector().Data; floats.EqualApprox(reached.RawVector().Data, target.RawVector().Data, 1e-9) {
			break
		}
	}
	for k := len(weights) - 1; k >= 0; k-- {
		if math.Abs(weights[k]) < 1e-11 {
			directions, weights = slices.Delete(directions, k, k+1), slices.Delete(weights, k, k+1)
		}
	}
	return directions, weights
}

// lines lists enough directions among some axes to give any derivative of an order, the axes themselves first.
func lines(axes, order int) (all [][]float64) {
	slopes := []float64{0, 1, -1, 0.5, -0.5, 1.5, -1.5, 0.25, -0.25}[:order+1]
	for a := range axes {
		all = append(all, make([]float64, axes))
		all[a][a] = 1
	}
	picks := combin.Cartesian(slices.Repeat([]int{len(slopes)}, axes))
	slices.SortStableFunc(picks, func(a, b []int) int { return sum(a) - sum(b) })
	for _, pick := range picks {
		if first := slices.IndexFunc(pick, func(slope int) bool { return slope > 0 }); first >= 0 && pick[first] == 1 {
			line := make([]float64, axes)
			for a, slope := range pick {
				line[a] = slopes[slope]
			}
			all = append(all, line)
		}
	}
	return all
}
