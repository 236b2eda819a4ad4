package check

import (
	"math"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/kube/reference"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

func workloadRules() table {
	counts := fields{"replicas": notNegative, "minReadySeconds": notNegative, "revisionHistoryLimit": notNegative, "progressDeadlineSeconds": notNegative}
	rollingOnly := whole(onlyWhen("rollingUpdate", "type", "", "RollingUpdate"))
	retention := oneOf("Retain Delete")
	zone := form{isTimeZone, "a time zone such as Europe/Berlin or Etc/UTC"}
	return table{
		"apps.DeploymentSpec":     {fields: counts, whole: whole(selectsItsPods, keepsPodsRunning, deadlineAfterReady)},
		"apps.ReplicaSetSpec":     {required: "template", fields: counts, whole: whole(selectsItsPods, keepsPodsRunning)},
		"apps.DaemonSetSpec":      {fields: counts, whole: whole(selectsItsPods, keepsPodsRunning)},
		"apps.DeploymentStrategy": {whole: rollingOnly},
		"apps.RollingUpdateDeployment": {
			fields: fields{"maxUnavailable": countOrPercent(100), "maxSurge": countOrPercent(math.MaxInt)},
			whole:  whole(rolloutCanStart),
		},
		"apps.RollingUpdateDaemonSet": {
			fields: fields{"maxUnavailable": countOrPercent(100), "maxSurge": countOrPercent(100)},
			whole:  whole(surgesOrReplaces),
		},
		"apps.StatefulSetSpec": {
			fields: fields{"replicas": notNegative, "minReadySeconds": notNegative, "serviceName": dnsLabel.test},
			whole: whole(selectsItsPods, keepsPodsRunning, func(n *node) {
				checkMounts(n.get("template").get("spec"), namesIn(n.get("volumeClaimTemplates"), "metadata", "name"))
			}),
		},
		"apps.StatefulSetUpdateStrategy":                       {whole: rollingOnly},
		"apps.RollingUpdateStatefulSetStrategy":                {fields: fields{"partition": notNegative}},
		"apps.StatefulSetOrdinals":                             {fields: fields{"start": notNegative}},
		"apps.StatefulSetPersistentVolumeClaimRetentionPolicy": {fields: fields{"whenDeleted": retention, "whenScaled": retention}},

		"batch.JobSpec": {
			fields: fields{
				"parallelism": notNegative, "completions": notNegative, "activeDeadlineSeconds": notNegative, "backoffLimit": notNegative,
				"ttlSecondsAfterFinished": notNegative, "backoffLimitPerIndex": notNegative, "maxFailedIndexes": notNegative,
			},
			whole: whole(podsEnd, onlyWhen("backoffLimitPerIndex maxFailedIndexes successPolicy", "completionMode", "Indexed"), indexedJobIsCounted),
		},
		"batch.PodFailurePolicyRule":                   {whole: whole(exactlyOne("onExitCodes onPodConditions"))},
		"batch.PodFailurePolicyOnPodConditionsPattern": {fields: fields{"type": labelKey.test, "status": oneOf("True False Unknown")}},
		"batch.CronJobSpec": {
			fields: fields{
				"schedule": schedule, "timeZone": zone.strict,
				"startingDeadlineSeconds": notNegative, "successfulJobsHistoryLimit": notNegative, "failedJobsHistoryLimit": notNegative,
			},
		},
	}
}

func selectsItsPods(n *node) {
	selector, podLabels := tree.At[tree.Map](n.value, "selector"), tree.At[tree.Map](n.value, "template", "metadata", "labels")
	switch {
	case selector == nil, !n.has("template"):
	case len(tree.At[tree.Map](selector, "matchLabels")) == 0 && !n.has("selector", "matchExpressions"):
		n.get("selector").invalid("needs matchLabels or matchExpressions")
	case !reference.Selects(selector, podLabels):
		n.get("template").get("metadata").get("labels").invalid("the selector %v must match the pods' labels, which are %v", report.Value{V: selector}, report.Value{V: podLabels})
	}
}

func keepsPodsRunning(n *node) {
	pod := n.get("template").get("spec")
	if pod.is("restartPolicy", "Never", "OnFailure") {
		pod.get("restartPolicy").invalid("must be Always in a %v", report.Words(n.walk.ref.Kind))
	}
	if pod.has("activeDeadlineSeconds") {
		pod.get("activeDeadlineSeconds").invalid("cannot be set in a %v", report.Words(n.walk.ref.Kind))
	}
}

func deadlineAfterReady(n *node) {
	ready, _ := n.integer("minReadySeconds")
	deadline, given := n.integer("progressDeadlineSeconds")
	if !given {
		deadline = 600
	}
	if deadline >= 0 && deadline <= ready {
		n.get("progressDeadlineSeconds").invalid("is %v, and must be more than minReadySeconds", report.Value{V: deadline})
	}
}

func isZero(n *node) bool { return tree.Same(n.value, int64(0)) || n.text() == "0%" }

func rolloutCanStart(n *node) {
	if isZero(n.get("maxUnavailable")) && isZero(n.get("maxSurge")) {
		n.invalid("maxUnavailable and maxSurge cannot both be 0")
	}
}

// surgesOrReplaces goes by the defaults, which are one unavailable and no surge.
func surgesOrReplaces(n *node) {
	surges := n.has("maxSurge") && !isZero(n.get("maxSurge"))
	if surges != isZero(n.get("maxUnavailable")) && !tree.HoldsVariable(n.text("maxSurge")) && !tree.HoldsVariable(n.text("maxUnavailable")) {
		n.invalid("exactly one of maxUnavailable, whose default is 1, and maxSurge, whose default is 0, must be 0")
	}
}

func podsEnd(n *node) {
	pod := n.get("template").get("spec")
	switch {
	case !kube.IsPodSpec(pod.value):
	case pod.is("restartPolicy", "", "Always"):
		pod.get("restartPolicy").invalid("must be Never or OnFailure in a Job")
	case n.has("podFailurePolicy") && pod.is("restartPolicy", "OnFailure"):
		pod.get("restartPolicy").invalid("must be Never in a Job that has a podFailurePolicy")
	}
}

// indexedJobIsCounted goes by the default: completions is 1 only if parallelism is not given either.
func indexedJobIsCounted(n *node) {
	if n.has("parallelism") || n.walk.ref.Kind == "CronJob" {
		neededWhen("completions", "completionMode", "Indexed")(n)
	}
}

func schedule(n *node, _ any) {
	text := n.text()
	if text == "" || tree.HoldsVariable(text) {
		return
	}
	if strings.Contains(text, "TZ") {
		n.invalid("cannot name a time zone; set timeZone")
	} else if _, err := cron.ParseStandard(text); err != nil {
		n.invalid(`must be five fields (minute, hour, day, month, weekday) such as "0 3 * * *", or a name such as @daily: %v`, err)
	}
}

func isTimeZone(name string) bool {
	_, err := time.LoadLocation(name)
	return err == nil && name != "" && !strings.EqualFold(name, "Local")
}
