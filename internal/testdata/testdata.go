// Package testdata finds other people's data files, which are not ours to ship
// and so live in ../shared, beside the module.
package testdata

import (
	"os"
	"path/filepath"
	"testing"
)

// Path returns the full path of a file such as "data/paper/KS_u.npy". Without
// the file it skips the test, or fails it when the CI variable is set.
func Path(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(moduleRoot(t), "..", "shared", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		if os.Getenv("CI") != "" {
			t.Fatalf("CI needs the shared data: %v", err)
		}
		t.Skipf("no shared data: %v", err)
	}
	return path
}

func moduleRoot(t testing.TB) string {
	t.Helper()
	if workingDirErr != nil {
		t.Fatal(workingDirErr)
	}
	for dir := workingDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatalf("no go.mod above %s", workingDir)
	return ""
}

// Read at start, because a test may change directory.
var workingDir, workingDirErr = os.Getwd()
