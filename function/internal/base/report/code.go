package report

import (
	"fmt"
	"slices"
)

// Code is the stable name of a kind of result. docs/reference/results.md gives each one's cause and cure.
type Code string

// Reading the input.
const (
	YAMLInvalid     Code = "yaml-invalid"
	SpecInvalid     Code = "spec-invalid"
	SpecDeprecated  Code = "spec-deprecated"
	ResourceInvalid Code = "resource-invalid"
	FileMissing     Code = "file-missing"
	FileUnreadable  Code = "file-unreadable"
	FileOutsideRoot Code = "file-outside-root"
	FileCarried     Code = "file-carried"
	FileOutdated    Code = "file-outdated"
	FileUnused      Code = "file-unused"
	LayerCycle      Code = "layer-cycle"
	LimitExceeded   Code = "limit-exceeded"
)

// Resolving the overlays.
const (
	ResourceDuplicate          Code = "resource-duplicate"
	PatchUnmatched             Code = "patch-unmatched"
	PatchAmbiguous             Code = "patch-ambiguous"
	PatchFailed                Code = "patch-failed"
	PatchLosesItems            Code = "patch-loses-items"
	DirectiveLeaked            Code = "directive-leaked"
	ReferenceAmbiguous         Code = "reference-ambiguous"
	KustomizeDiffers           Code = "kustomize-differs"
	ReplacementFollowed        Code = "replacement-followed"
	ReplacementUnmatched       Code = "replacement-unmatched"
	ReplacementSourceMissing   Code = "replacement-source-missing"
	ReplacementSourceAmbiguous Code = "replacement-source-ambiguous"
	ReplacementFieldMissing    Code = "replacement-field-missing"
	ReplacementCannotCreate    Code = "replacement-cannot-create"
	ReplacementFailed          Code = "replacement-failed"
	ReplacementStale           Code = "replacement-stale"
	SelectorInexact            Code = "selector-inexact"
	ValueShared                Code = "value-shared"
	ValueMissing               Code = "value-missing"
	ValueInvalid               Code = "value-invalid"
	ValueUnused                Code = "value-unused"
	ValueUnknown               Code = "value-unknown"
	NullLeaked                 Code = "null-leaked"
	ImageUnmatched             Code = "image-unmatched"
	ReplicasUnmatched          Code = "replicas-unmatched"
	VarUnresolved              Code = "var-unresolved"
	VarUnused                  Code = "var-unused"
	ResourceRejected           Code = "resource-rejected"
	PolicyWarning              Code = "policy-warning"
	ApplyRefused               Code = "apply-refused"
)

// Mistakes that build.
const (
	ReferenceStale    Code = "reference-stale"
	ReferenceBroken   Code = "reference-broken"
	ImageStale        Code = "image-stale"
	SelectorBroken    Code = "selector-broken"
	NamespaceMismatch Code = "namespace-mismatch"
	PatchSideEffect   Code = "patch-side-effect"
	PatchIneffective  Code = "patch-ineffective"
	ValueMisread      Code = "value-misread"
)

// Other programs and the network.
const (
	RemoteFailed   Code = "remote-failed"
	HelmFailed     Code = "helm-failed"
	PluginFailed   Code = "plugin-failed"
	PluginReported Code = "plugin-reported"
	NotEnabled     Code = "not-enabled"
)

// Across Flux and Argo CD objects.
const (
	ReferenceMissing Code = "reference-missing"
	DependencyCycle  Code = "dependency-cycle"
	ResourceConflict Code = "resource-conflict"
	ReleaseSkipped   Code = "release-skipped"
	ChartStale       Code = "chart-stale"
)

// FieldImmutable comes from comparing two builds.
const FieldImmutable Code = "field-immutable"

// The function and its hosts.
const (
	ConfigInvalid     Code = "config-invalid"
	EditIrreversible  Code = "edit-irreversible"
	EditNotRepeatable Code = "edit-not-repeatable" // nothing raises it, but stored configs may ignore it
	OutputConflict    Code = "output-conflict"
	OutputHidden      Code = "output-hidden"
	OutputSkipped     Code = "output-skipped"
	OutputUnowned     Code = "output-unowned"
	CommentsDropped   Code = "comments-dropped"
	SourcesReplaced   Code = "sources-replaced"
	SecretExposed     Code = "secret-exposed"
	SecretRendered    Code = "secret-rendered"
	InternalError     Code = "internal-error"
)

// Codes lists every code.
func Codes() []Code {
	return []Code{
		YAMLInvalid, SpecInvalid, SpecDeprecated, ResourceInvalid, FileMissing, FileUnreadable, FileOutsideRoot,
		FileCarried, FileOutdated, FileUnused, LayerCycle, LimitExceeded,
		ResourceDuplicate, PatchUnmatched, PatchAmbiguous, PatchFailed, PatchLosesItems, DirectiveLeaked,
		ReferenceAmbiguous, KustomizeDiffers, ReplacementFollowed, ReplacementUnmatched, ReplacementSourceMissing,
		ReplacementSourceAmbiguous, ReplacementFieldMissing, ReplacementCannotCreate,
		ReplacementFailed, ReplacementStale,
		SelectorInexact, ValueShared, NullLeaked, ImageUnmatched, ReplicasUnmatched, VarUnresolved, VarUnused,
		ValueMissing, ValueInvalid, ValueUnused, ValueUnknown,
		ResourceRejected, PolicyWarning, ApplyRefused,
		ReferenceStale, ReferenceBroken, ImageStale, SelectorBroken, NamespaceMismatch, PatchSideEffect, PatchIneffective, ValueMisread,
		RemoteFailed, HelmFailed, PluginFailed, PluginReported, NotEnabled,
		ReferenceMissing, DependencyCycle, ResourceConflict, ReleaseSkipped, ChartStale,
		FieldImmutable,
		ConfigInvalid, EditIrreversible, EditNotRepeatable, OutputConflict, OutputHidden, OutputSkipped, OutputUnowned,
		CommentsDropped, SourcesReplaced, SecretExposed, SecretRendered, InternalError,
	}
}

// ParseCode returns the code that a user named, or an error that offers the nearest one.
func ParseCode(name string) (Code, error) {
	if slices.Contains(Codes(), Code(name)) {
		return Code(name), nil
	}
	var known []string
	for _, code := range Codes() {
		known = append(known, string(code))
	}
	return "", WithGuess(fmt.Errorf("%q is not a result code", name), Nearest(name, known))
}
