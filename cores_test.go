package deepmod_test

import (
	"fmt"
	"testing"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

// BenchmarkCores makes discoveries on one core, and reports their serial share and the speed-ups that their tasks allow.
func BenchmarkCores(b *testing.B) {
	for _, name := range []string{"lorenz", "ks", "wave", "fitzhugh-nagumo", "advection-diffusion-2d", "three-solitons", "two-diffusions"} {
		b.Run(name, func(b *testing.B) {
			data, options := load(b, name)
			options.Threads = 1
			for b.Loop() {
				forecast := parallel.Record(func() {
					if _, err := deepmod.Discover(b.Context(), data, options); err != nil {
						b.Fatal(err)
					}
				})
				b.ReportMetric(100*float64(forecast.Serial)/float64(forecast.Whole), "%-serial")
				for _, cores := range []int{2, 16, 64} {
					b.ReportMetric(float64(forecast.Whole)/float64(forecast.On(cores)), fmt.Sprint("x-on-", cores))
				}
			}
		})
	}
}
