package rules

import "github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"

// feature is a change to the server's rules. Its value is the first minor version that has it by default.
type feature int

// Most of these are named after their feature gates.
const (
	relaxedEnvironmentVariableValidation feature = 32
	relaxedDNSSearchValidation           feature = 33
	podLifecycleSleepActionAllowZero     feature = 33
	preferSameTrafficDistribution        feature = 34
	scaleTargetNeedsGroup                feature = 34
	// 1.34 drops a container's own restart policy, and 1.35 keeps it.
	containerRestartPolicy       feature = 34
	relaxedServiceNameValidation feature = 36
	strictIPCIDRValidation       feature = 36
	hpaScaleToZero               feature = 37

	// These are off in every release of the tables, so only a later one may have them.
	taintTolerationComparisonOperators feature = 38
	statefulSetRecreateStrategy        feature = 38
)

// isOn reports whether the release for which a value is inspected has the feature.
func (f feature) isOn(v *value) bool { return builtin.Target(v) >= int(f) }

// require refuses a value that only the feature allows.
func (f feature) require(v *value) {
	switch {
	case f.isOn(v):
	case f > builtin.Release:
		v.Reject("needs a feature gate that is off by default")
	default:
		v.Reject("%s", builtin.Lifetime{Introduced: int(f)}.Absence(builtin.Target(v)))
	}
}

// relaxes checks a value against a format that the feature has widened.
func (f feature) relaxes(v *value, old, now format) {
	if now.check(v); v.Text() != "" && now.allows(v.Text()) && !old.allows(v.Text()) {
		f.require(v)
	}
}

func serviceName(v *value) { relaxedServiceNameValidation.relaxes(v, dnsLabelFromLetter, dnsLabel) }

func variableName(v *value) { relaxedEnvironmentVariableValidation.relaxes(v, plainEnvName, envName) }
