//go:build tablegen

package main

// The generator reads these modules as text and never compiles them. The imports keep their
// versions in go.mod, and their checksums in go.sum.
import (
	_ "k8s.io/api/core/v1"
	_ "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	_ "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"
)
