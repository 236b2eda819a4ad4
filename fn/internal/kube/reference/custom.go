package reference

import "github.com/release-fn/release-fn/fn/internal/tree"

const gatewayGroup = "gateway.networking.k8s.io"

// customRules are for the references of well-known custom resources that do not state their kind.
func customRules(group, kind string) []rule {
	switch {
	case group == gatewayGroup:
		return []rule{
			{"spec", field{key: "gatewayClassName", group: gatewayGroup, kind: "GatewayClass"}.read},
			{"spec/listeners/tls/certificateRefs", secretRef.readIfNoKind},
			{"spec/parentRefs", field{key: "name", group: gatewayGroup, kind: "Gateway", namespaceKey: "namespace"}.readIfNoKind},
			{"spec/rules/backendRefs", field{key: "name", kind: "Service", namespaceKey: "namespace", port: "port"}.readIfNoKind},
		}
	case group == "argoproj.io" && kind == "Rollout":
		return rolloutRules()
	case group == "argoproj.io" && kind == "Experiment":
		return []rule{{"spec/analyses", (*finder).analysisTemplate}}
	case group == "keda.sh":
		return []rule{
			{"spec/scaleTargetRef", field{key: "name", group: "apps", kind: "Deployment"}.readIfNoKind},
			{"spec/triggers/authenticationRef", field{key: "name", group: group, kind: "TriggerAuthentication"}.readIfNoKind},
			{"spec/secretTargetRef", usedSecret.read}, {"spec/configMapTargetRef", usedConfigMap.read},
		}
	case group == "cert-manager.io" && kind == "Certificate":
		return []rule{
			{"spec", field{key: "secretName", kind: "Secret", optional: true}.read},
			{"spec/issuerRef", field{key: "name", group: group, kind: "Issuer"}.readIfNoKind},
		}
	case group == "cert-manager.io" && kind == "Issuer":
		return []rule{{"spec/ca", field{key: "secretName", kind: "Secret"}.read}}
	case group == "monitoring.coreos.com":
		return monitoringRules(kind)
	}
	return nil
}

func monitoringRules(kind string) (rules []rule) {
	mounted := []rule{{"spec/secrets", listed("Secret")}, {"spec/configMaps", listed("ConfigMap")}}
	switch kind {
	case "Prometheus":
		return append(mounted,
			rule{"spec/alerting/alertmanagers", field{key: "name", kind: "Service", namespaceKey: "namespace", port: "port"}.read},
			rule{"spec/additionalScrapeConfigs", usedSecret.read})
	case "Alertmanager":
		return append(mounted, rule{"spec", field{key: "configSecret", kind: "Secret"}.read})
	case "ServiceMonitor", "PodMonitor":
		for _, endpoint := range []string{"spec/endpoints/", "spec/podMetricsEndpoints/"} {
			for _, path := range []string{"bearerTokenSecret", "basicAuth/username", "basicAuth/password", "authorization/credentials",
				"tlsConfig/keySecret", "tlsConfig/ca/secret", "tlsConfig/cert/secret"} {
				rules = append(rules, rule{endpoint + path, usedSecret.read})
			}
			rules = append(rules, rule{endpoint + "tlsConfig/ca/configMap", usedConfigMap.read})
		}
	}
	return rules
}

// listed reads a name that is an element of a list.
func listed(kind string) func(*finder, any) {
	return func(f *finder, v any) {
		if name := tree.At[string](v); name != "" {
			f.found = append(f.found, Reference{Path: f.path.Child(), Kind: kind, Name: name})
		}
	}
}

func rolloutRules() []rule {
	const routing = "spec/strategy/canary/trafficRouting/"
	service := func(key string) func(*finder, any) { return field{key: key, kind: "Service"}.read }
	ingress := func(key string) func(*finder, any) {
		return field{key: key, group: "networking.k8s.io", kind: "Ingress"}.read
	}
	istio := func(kind string) func(*finder, any) {
		return field{key: "name", group: "networking.istio.io", kind: kind}.read
	}
	rules := []rule{
		{"spec/strategy/blueGreen", service("activeService")}, {"spec/strategy/blueGreen", service("previewService")},
		{"spec/strategy/canary", service("stableService")}, {"spec/strategy/canary", service("canaryService")},
		{routing + "alb", service("rootService")}, {routing + "alb", ingress("ingress")}, {routing + "nginx", ingress("stableIngress")},
		{routing + "istio/virtualService", istio("VirtualService")}, {routing + "istio/virtualServices", istio("VirtualService")},
		{routing + "istio/destinationRule", istio("DestinationRule")},
		{"spec/strategy/canary/steps/experiment/analyses", (*finder).analysisTemplate},
	}
	for _, analysis := range []string{"canary/analysis", "canary/steps/analysis", "blueGreen/prePromotionAnalysis", "blueGreen/postPromotionAnalysis"} {
		rules = append(rules, rule{"spec/strategy/" + analysis + "/templates", (*finder).analysisTemplate})
	}
	return rules
}

func (f *finder) analysisTemplate(v any) {
	kind := "AnalysisTemplate"
	if tree.Get(v, "clusterScope") == true {
		kind = "ClusterAnalysisTemplate"
	}
	field{key: "templateName", group: "argoproj.io", kind: kind}.read(f, v)
}
