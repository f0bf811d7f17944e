package helmchart

import "github.com/laminate-fn/laminate/function/internal/yaml/node"

// Release is a chart as a controller installs it. Its paths start at the top of a repository.
type Release struct {
	Name, Namespace string
	// Path is the chart's folder or archive. It is used unless Remote has a URL.
	Path   string
	Remote Remote
	// Defaults are merged, and take the place of the chart's values.yaml unless none of them exists.
	Defaults []Values
	// Values go over the chart's own, and the last wins.
	Values []Values
	// Set, SetString and SetLiteral have the arguments of helm's flags, which go over Values in this order.
	Set, SetString, SetLiteral []string
	// BuildMetadata replaces what follows "+" in the chart's version.
	BuildMetadata string
	// VersionFromArtifact is for an OCI artifact: the start of its digest becomes the build metadata,
	// and a tag that is a version must be the chart's.
	VersionFromArtifact bool
	// KubeVersion replaces the version of the cluster, and APIVersions add to its kinds.
	KubeVersion string
	APIVersions []string

	IncludeCRDs, SkipHooks, SkipTests, SkipSchemaValidation bool
}

// MediaType is that of the layer in which helm pushes a chart.
const MediaType = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"

// Remote is a chart in an HTTP or OCI repository.
type Remote struct {
	// URL starts with http://, https:// or oci://. With no Name, it is that of an OCI artifact.
	URL, Name string
	// The first of these that is set chooses the chart. Version may be a range, and is "*" by default.
	Digest, Tag, Version string
	// TagFilter is a regular expression for the tags that a range may choose from.
	TagFilter string
	// MediaType is that of the artifact's layer that holds the chart. With none, it is the first.
	MediaType string
	// PlainHTTP is set for a registry without TLS.
	PlainHTTP bool
}

// Values is one set of values: a tree, or else a file.
type Values struct {
	// Tree is a map. Its nodes that are marked as secret stay masked, wherever the chart prints them.
	Tree *node.Node
	// File starts at the top of the repository, or with InChart at the chart.
	File    string
	InChart bool
	// Optional forgives a missing File.
	Optional bool
	// At is the field that names File, for results.
	At *node.Node
}

// TemplateArguments returns what the release adds to the command line of a Chart.
func (r Release) TemplateArguments() []string {
	var args arguments
	args.value("--set", r.Set...)
	args.value("--set-string", r.SetString...)
	args.value("--set-literal", r.SetLiteral...)
	args.toggle("--skip-schema-validation", r.SkipSchemaValidation)
	return args
}
