package main

import (
	"fmt"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/internal/report"
)

// saveReport writes a run's page and its figures.
func saveReport(folder string, p problem, result *deepmod.Result, history []deepmod.Progress) error {
	made, err := report.Make(report.Run{Result: result, Data: p.data, History: history, Threads: p.options.Threads})
	if err == nil {
		err = made.Save(folder)
	}
	if err != nil {
		return fmt.Errorf("the report was not saved: %w", err)
	}
	return nil
}

// saveFields writes what simulate and export need of a run.
func saveFields(folder string, result *deepmod.Result) error {
	if err := result.SaveFields(folder); err != nil {
		return fmt.Errorf("the fitted fields were not saved: %w", err)
	}
	return nil
}
