package deepmod_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/dataset"
)

func ExampleDiscover() {
	// Two warm spots spread out, and are read at 20 times and 30 places.
	var t, x, u []float64
	for i := range 600 {
		time, place := 1+float64(i/30)/10, float64(i%30)/3-5
		spot := func(centre float64) float64 {
			return math.Exp(-(place-centre)*(place-centre)/(2*time)) / math.Sqrt(time)
		}
		t, x, u = append(t, time), append(x, place), append(u, spot(-2)+0.5*spot(1.5))
	}
	data := &dataset.Dataset{
		Coordinates: []string{"t", "x"},
		Fields:      []string{"u"},
		Experiments: []dataset.Experiment{{Samples: []dataset.Samples{{At: [][]float64{t, x}, Values: u}}}},
	}

	result, err := deepmod.Discover(context.Background(), data, deepmod.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, term := range result.Equations[0].Terms {
		fmt.Printf("%s: %.2f %v\n", result.Verdict, term.Coefficient, term.Term)
	}
	// Output: found: 0.50 u_xx
}
