package export

import (
	"embed"
	"fmt"
	"strings"
	"text/template"
)

//go:embed templates
var templateFiles embed.FS

func render(file string, data any) (string, error) {
	t, err := template.New(file).Funcs(template.FuncMap{
		"join": func(names []string) string { return strings.Join(names, ", ") },
		// Both languages write a list of numbers so.
		"numbers": func(numbers []int) string { return strings.ReplaceAll(fmt.Sprint(numbers), " ", ", ") },
		"next":    func(i int) int { return i + 1 },
	}).ParseFS(templateFiles, "templates/"+file)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = t.Execute(&text, data)
	return text.String(), err
}
