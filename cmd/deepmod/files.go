package main

import (
	"os"
	"path/filepath"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/internal/report"
)

const checkpointName = "deepmod.checkpoint"

// outputs are the names that a run writes in its folder, beside its checkpoint.
var outputs = []string{deepmod.ResultFile, deepmod.FieldsFile, report.PageName, report.FiguresFolder}

func exists(path ...string) bool {
	_, err := os.Lstat(filepath.Join(path...))
	return err == nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
