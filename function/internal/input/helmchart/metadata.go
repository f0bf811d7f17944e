package helmchart

import (
	"path"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Metadata is what laminate needs of a Chart.yaml.
type Metadata struct {
	Name    string `yaml:"name"`
	Version string `yaml:"version"`
	// Dependencies are those of the lock file, if there is one.
	Dependencies []Dependency `yaml:"dependencies"`
}

// Dependency is a chart that another needs.
type Dependency struct {
	Name       string `yaml:"name"`
	Version    string `yaml:"version"`
	Repository string `yaml:"repository"`
}

// ReadMetadata takes a function that returns a file of the chart, or nothing if it is missing.
func ReadMetadata(read func(name string) []byte) (Metadata, error) {
	var metadata Metadata
	if err := yaml.Unmarshal(read("Chart.yaml"), &metadata); err != nil {
		return Metadata{}, err
	}
	for _, name := range []string{"requirements.yaml", "requirements.lock", "Chart.lock"} {
		var later Metadata
		if err := yaml.Unmarshal(read(name), &later); err == nil && later.Dependencies != nil {
			metadata.Dependencies = later.Dependencies // helm reports a file that is broken
		}
	}
	return metadata, nil
}

// Folder returns where a dependency of the chart in a folder is, unless it is in a chart repository.
func (d Dependency) Folder(chart string) (string, bool) {
	if d.Repository == "" {
		return path.Join(chart, "charts", d.Name), true
	}
	folder, isLocal := strings.CutPrefix(d.Repository, "file://")
	return path.Join(chart, folder), isLocal
}
