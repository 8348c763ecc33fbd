package deepmod

import (
	"github.com/deepmod-go/deepmod/internal/gpu"
	"github.com/deepmod-go/deepmod/internal/gpu/cuda"
)

// The driver comes in here, so that a program on the lower packages alone stays linked statically.
func init() { gpu.Default.Load = cuda.Load }
