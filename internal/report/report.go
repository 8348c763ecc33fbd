// Package report makes a run's page: one HTML file that needs nothing else, and its figures as SVG.
package report

import (
	"bytes"
	"cmp"
	"html/template"
	"os"
	"path/filepath"
	"slices"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/internal/atomicfile"
	"github.com/deepmod-go/deepmod/internal/chart"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

// The names of the page and of its figures' folder, in a run's folder.
const (
	PageName      = "report.html"
	FiguresFolder = "report-figures"
)

// A Run is a finished discovery.
type Run struct {
	*deepmod.Result
	Data    *dataset.Dataset
	History []deepmod.Progress
	// Threads caps the cores that draw. Zero means no cap.
	Threads int

	extents extents
}

// A Report is the contents of a run's page, and of its figures' files by their names.
type Report struct {
	Page    []byte
	Figures map[string][]byte
}

// A figure is a chart with its place in the page.
type figure struct {
	chart.Figure
	Name, Caption string
	// Drawn has the markup of each panel.
	Drawn []string
}

// newFigure spreads columns of panels over the width of a page. It is nil if there are none.
func newFigure(name string, columns int, height float64, panels []*chart.Panel, caption string) *figure {
	if len(panels) == 0 {
		return nil
	}
	return &figure{Figure: chart.PageWide(panels, columns, height), Name: name + ".svg", Caption: caption}
}

// present leaves out the figures that there was nothing to draw for.
func present(figures ...*figure) []*figure {
	return slices.DeleteFunc(figures, func(f *figure) bool { return f == nil })
}

// Make draws a run's figures and sets its page.
func Make(run Run) (Report, error) {
	pool := parallel.NewPool(run.Threads)
	defer pool.Close()
	run.extents = extentsOf(run.Data, pool)
	p := page{Run: run, PathFigures: present(run.pathFigure()), HistoryFigures: present(run.historyFigure())}
	p.DataFigures, p.LeftOut = run.dataFigures()
	figures := slices.Concat(p.DataFigures, p.PathFigures, p.HistoryFigures)
	drawAll(figures, pool)

	report := Report{Figures: map[string][]byte{}}
	for _, f := range figures {
		report.Figures[f.Name] = f.SVG(f.Drawn)
	}
	// Parsed here, so that the commands that make no report do not wait for it.
	layout, err := template.New("page.html").Funcs(functions).ParseFS(assets, "page.html", "style.css")
	if err != nil {
		return Report{}, err
	}
	var html bytes.Buffer
	err = layout.Execute(&html, p)
	report.Page = html.Bytes()
	return report, err
}

func drawAll(figures []*figure, pool *parallel.Pool) {
	var tasks []func()
	for _, f := range figures {
		f.Drawn = make([]string, len(f.Panels))
		for i := range f.Panels {
			tasks = append(tasks, func() { f.Drawn[i] = f.PanelSVG(i) })
		}
	}
	pool.Run(len(tasks), func(_, task int) { tasks[task]() })
}

// Save writes the report into a run's folder. Each file appears whole or not at all.
func (r Report) Save(folder string) error {
	if err := os.MkdirAll(filepath.Join(folder, FiguresFolder), 0o777); err != nil {
		return err
	}
	files := map[string][]byte{PageName: r.Page}
	for name, content := range r.Figures {
		files[filepath.Join(FiguresFolder, name)] = content
	}
	// Side by side, they wait for the disk only once.
	failures := make(chan error, len(files))
	for name, content := range files {
		go func() { failures <- atomicfile.Write(filepath.Join(folder, name), content) }()
	}
	var err error
	for range files {
		err = cmp.Or(err, <-failures)
	}
	return err
}
