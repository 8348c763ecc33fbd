package deepmod_test

import (
	"strings"
	"testing"

	"github.com/deepmod-go/deepmod"
)

func BenchmarkGrid(b *testing.B) {
	for _, c := range [][]string{
		{"ks-whole", "derivatives=weak", "data.samples=0", "data.noise=0"},
		{"ks-whole", "derivatives=weak", "data.samples=0", "data.noise=0.2"},
		{"ks-whole", "derivatives=weak", "data.samples=0", "data.noise=1"},
		{"ks-whole", "derivatives=polynomial", "data.samples=0", "data.noise=0.01"},
		{"ks-whole", "derivatives=central", "data.samples=0", "data.noise=0"},
		{"lorenz", "derivatives=weak"},
	} {
		data, options := load(b, c[0], c[1:]...)
		b.Run(strings.Join(c, ","), func(b *testing.B) {
			for b.Loop() {
				if _, err := deepmod.Discover(b.Context(), data, options); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
