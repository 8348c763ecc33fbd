# GoReleaser's config: https://goreleaser.com. CONTRIBUTING.md says how to release.
version: 2
project_name: deepmod

builds:
  - main: ./cmd/deepmod
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    # Go stamps the version from the tag, as go install does.
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, CHANGELOG.md, CITATION.cff, docs, cluster, configs/schema.json, configs/measured]

# CHANGELOG.md is written by hand.
changelog:
  disable: true
