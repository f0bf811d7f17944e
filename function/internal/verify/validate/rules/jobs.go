package rules

import (
	"strings"

	"github.com/robfig/cron/v3"

	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
)

func jobRules() builtin.Rules {
	return builtin.Rules{
		"batch/v1.Job":     job,
		"batch/v1.JobSpec": jobSpec,
		"batch/v1.CronJob": cronJob,
		"batch/v1.PodFailurePolicyRule": func(v *value) {
			if v.Get("onPodConditions").IsZero() {
				v.Get("onExitCodes").Require("the rule has no onPodConditions")
			} else {
				v.AtMostOne("onExitCodes", "onPodConditions")
			}
		},
	}
}

func job(v *value) {
	spec, name := v.Get("spec"), v.Get("metadata", "name")
	manual, selector := spec.Get("manualSelector"), spec.Get("selector")
	if manual.Node.Bool() {
		if !selector.IsSet() {
			selector.Missing("manualSelector is on").Because(manual)
		}
		hasLabels(spec.Get("template", "metadata", "labels"), selector.Get("matchLabels"))
		return
	}
	if len(name.Text()) > labelValue.longest {
		name.Reject("must have at most %d characters, as it becomes a label of the pods", labelValue.longest).Because(manual)
	}
	for label := range selector.Get("matchLabels").Fields() {
		if !strings.HasSuffix(label.Key, "job-name") {
			label.RejectField("is not allowed without manualSelector: true").Because(manual)
		}
	}
	for label := range spec.Get("template", "metadata", "labels").Fields() {
		if (label.Key == "job-name" || label.Key == "batch.kubernetes.io/job-name") && name.IsSet() && !label.Is(name.Text()) {
			label.Reject("must be the Job's name").Because(name, manual)
		}
	}
}

func jobSpec(spec *value) {
	notNegative(spec, "parallelism", "completions", "activeDeadlineSeconds", "backoffLimit",
		"ttlSecondsAfterFinished", "backoffLimitPerIndex", "maxFailedIndexes")
	domainPrefixedPath(spec.Get("managedBy"))

	restart := spec.Get("template", "spec", "restartPolicy")
	restart.Require("a Job needs OnFailure or Never")
	restart.OneOf("OnFailure", "Never")
	if policy := spec.Get("podFailurePolicy"); policy.IsSet() && restart.Is("OnFailure") {
		restart.Reject("must be Never with a podFailurePolicy").Because(policy)
	}
	if mode := spec.Get("completionMode"); mode.Is("", "NonIndexed") {
		for _, key := range []string{"backoffLimitPerIndex", "maxFailedIndexes", "successPolicy"} {
			spec.Get(key).Forbid("unless completionMode is Indexed").Because(mode)
		}
	}
}

func cronJob(v *value) {
	const longestName = 52 // each Job adds 11 characters
	if name := v.Get("metadata", "name"); len(name.Text()) > longestName {
		name.Reject("must have at most %d characters", longestName)
	}
	spec := v.Get("spec")
	notNegative(spec, "startingDeadlineSeconds", "successfulJobsHistoryLimit", "failedJobsHistoryLimit")
	spec.Get("jobTemplate", "spec", "selector").Forbid("in a CronJob, whose Jobs get their own")
	if manual := spec.Get("jobTemplate", "spec", "manualSelector"); manual.Node.Bool() {
		manual.Forbid("in a CronJob")
	}
	if zone := spec.Get("timeZone"); zone.IsSet() && !looksLikeTimeZone(zone.Text()) {
		zone.Reject("must name a time zone, such as Etc/UTC")
	}
	schedule := spec.Get("schedule")
	if strings.Contains(schedule.Text(), "TZ") {
		schedule.Reject("must not name a time zone").Suggestion = "set spec.timeZone instead"
	} else if _, err := cron.ParseStandard(schedule.Text()); err != nil && !schedule.IsZero() {
		schedule.Reject("must be five cron fields within their ranges, or a word such as @daily")
	}
}

// looksLikeTimeZone does not look the name up, since results must not depend on the machine's zones.
func looksLikeTimeZone(name string) bool {
	const longestPart = 14
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || len(part) > longestPart || strings.ContainsAny(part, " :") {
			return false
		}
	}
	return !strings.EqualFold(name, "Local")
}
