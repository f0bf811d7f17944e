// Package object holds facts about Kubernetes objects that are no part of kustomize.
package object
