package report

// Code is the stable name of a kind of result. docs/results.md gives each one's cause and cure.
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
	DirectiveLeaked            Code = "directive-leaked"
	ReferenceAmbiguous         Code = "reference-ambiguous"
	ReplacementFollowed        Code = "replacement-followed"
	ReplacementUnmatched       Code = "replacement-unmatched"
	ReplacementSourceMissing   Code = "replacement-source-missing"
	ReplacementSourceAmbiguous Code = "replacement-source-ambiguous"
	ReplacementFieldMissing    Code = "replacement-field-missing"
	ReplacementCannotCreate    Code = "replacement-cannot-create"
	ReplacementFailed          Code = "replacement-failed"
	SelectorInexact            Code = "selector-inexact"
	ImageUnmatched             Code = "image-unmatched"
	ReplicasUnmatched          Code = "replicas-unmatched"
	VarUnresolved              Code = "var-unresolved"
	VarUnused                  Code = "var-unused"
)

// Other programs and the network.
const (
	RemoteFailed   Code = "remote-failed"
	HelmFailed     Code = "helm-failed"
	PluginFailed   Code = "plugin-failed"
	PluginReported Code = "plugin-reported"
	NotEnabled     Code = "not-enabled"
)

// The function and its hosts.
const (
	ConfigInvalid  Code = "config-invalid"
	OutputConflict Code = "output-conflict"
	SecretRendered Code = "secret-rendered"
	InternalError  Code = "internal-error"
)
