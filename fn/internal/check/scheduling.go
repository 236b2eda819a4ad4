package check

func schedulingRules() table {
	weight := fields{"weight": between(1, 100)}
	return table{
		"core.Toleration": {
			fields: fields{"key": labelKey.test, "value": labelValue.test},
			whole: whole(
				onlyWhen("value", "operator", "", "Equal", "Gt", "Lt"), neededWhen("key", "operator", "", "Equal"),
				func(n *node) {
					if n.has("tolerationSeconds") && n.isNot("effect", "NoExecute") {
						n.get("tolerationSeconds").invalid("may be set only where effect is NoExecute")
					}
				}),
		},
		"core.NodeSelector": {required: "nodeSelectorTerms"},
		"core.NodeSelectorRequirement": {
			required: "key operator",
			fields:   fields{"key": labelKey.test},
			whole:    whole(exactlyWhen("values", "operator", "In", "NotIn", "Gt", "Lt"), nodeRequirementFits),
		},
		"core.PreferredSchedulingTerm": {required: "weight", fields: weight},
		"core.WeightedPodAffinityTerm": {required: "weight podAffinityTerm", fields: weight},
		"core.PodAffinityTerm": {
			required: "topologyKey",
			fields:   fields{"topologyKey": labelKey.test, "namespaces": dnsLabel.test, "matchLabelKeys": labelKey.test, "mismatchLabelKeys": labelKey.test},
			whole:    whole(keysNeedSelector),
		},
		"core.TopologySpreadConstraint": {
			required: "maxSkew topologyKey whenUnsatisfiable",
			fields:   fields{"maxSkew": positive, "minDomains": positive, "matchLabelKeys": labelKey.test},
			whole:    whole(onlyWhen("minDomains", "whenUnsatisfiable", "DoNotSchedule"), keysNeedSelector),
		},
		"scheduling.PriorityClass": {fields: fields{"value": between(-1<<31, 1_000_000_000)}},
	}
}

func nodeRequirementFits(n *node) {
	if n.is("operator", "Gt", "Lt") {
		atMost(1, "values")(n)
	}
	switch {
	case n.parent.key == "matchFields":
		oneOf("metadata.name")(n.get("key"), nil)
		atMost(1, "values")(n)
	case n.parent.parent.key != "preference":
		test(labelValue.test).check(n.get("values"), nil)
	}
}

func keysNeedSelector(n *node) {
	if n.has("matchLabelKeys") && !n.has("labelSelector") {
		n.get("matchLabelKeys").invalid("may be set only beside a labelSelector")
	}
}
