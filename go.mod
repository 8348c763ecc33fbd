module github.com/deepmod-go/deepmod

go 1.27
