package check

import (
	"strings"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// scalingRules are for autoscalers and disruption budgets.
func scalingRules() table {
	const metricTypes = "Resource ContainerResource Pods Object External"
	return table{
		"autoscaling.HorizontalPodAutoscalerSpec": {
			fields: fields{"minReplicas": positive, "maxReplicas": positive, "targetCPUUtilizationPercentage": positive},
			whole:  whole(notAbove("minReplicas", "maxReplicas"), targetHasAGroup),
		},
		"autoscaling.CrossVersionObjectReference": {fields: fields{"kind": pathSegment.test, "name": pathSegment.test}},
		"autoscaling.MetricSpec": {
			fields: fields{"type": oneOf(metricTypes)},
			whole: whole(
				exactlyWhen("resource", "type", "Resource"), exactlyWhen("containerResource", "type", "ContainerResource"),
				exactlyWhen("pods", "type", "Pods"), exactlyWhen("object", "type", "Object"), exactlyWhen("external", "type", "External")),
		},
		"autoscaling.ResourceMetricSource": {whole: whole(inTarget(exactlyOne("averageUtilization averageValue")))},
		"autoscaling.ContainerResourceMetricSource": {
			fields: fields{"container": dnsLabel.test},
			whole:  whole(inTarget(exactlyOne("averageUtilization averageValue"))),
		},
		"autoscaling.PodsMetricSource":     {whole: whole(inTarget(atLeastOne("averageValue")))},
		"autoscaling.ObjectMetricSource":   {whole: whole(inTarget(atLeastOne("value averageValue")))},
		"autoscaling.ExternalMetricSource": {whole: whole(inTarget(exactlyOne("value averageValue")))},
		"autoscaling.MetricIdentifier":     {fields: fields{"name": pathSegment.test}},
		"autoscaling.MetricTarget": {
			fields: fields{"type": oneOf("Utilization Value AverageValue"), "value": positiveQuantity, "averageValue": positiveQuantity, "averageUtilization": positive},
		},
		"autoscaling.HPAScalingRules": {fields: fields{"stabilizationWindowSeconds": between(0, 3600), "selectPolicy": oneOfExactly("Max Min Disabled")}},
		"autoscaling.HPAScalingPolicy": {
			fields: fields{"type": oneOf("Pods Percent"), "value": positive, "periodSeconds": between(1, 1800)},
		},
		"policy.PodDisruptionBudgetSpec": {
			fields: fields{"minAvailable": countOrPercent(100), "maxUnavailable": countOrPercent(100)},
			whole:  whole(atMostOne("minAvailable maxUnavailable")),
		},
	}
}

func inTarget(r rule) rule {
	return func(n *node) {
		if n.has("target") {
			r(n.get("target"))
		}
	}
}

func targetHasAGroup(n *node) {
	target := n.get("scaleTargetRef")
	hasGroup := strings.Contains(target.text("apiVersion"), "/") || tree.HoldsVariable(target.text("apiVersion"))
	if target.has() && target.isNot("kind", "ReplicationController") && !hasGroup {
		target.get("apiVersion").invalid("must name the target's group, as apps/v1 does")
	}
}
