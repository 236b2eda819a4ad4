package check

import (
	"strings"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

func serviceRules() table {
	clusterIP := form{func(text string) bool { return text == "None" || isIP(text) }, "None or an IP address"}
	external := form{func(text string) bool { return isDNSName(strings.TrimSuffix(text, ".")) }, dnsName.description}
	return table{
		"core.Service": {required: "spec"},
		"core.ServiceSpec": {
			fields: fields{
				"selector": labels, "clusterIP": clusterIP.test, "clusterIPs": clusterIP.test, "externalIPs": ipAddress.test,
				"loadBalancerSourceRanges": cidr.test, "loadBalancerClass": labelKey.strict, "healthCheckNodePort": unlessZero(portNumber),
				"trafficDistribution": oneOfExactly("PreferClose PreferSameZone PreferSameNode"),
			},
			whole: whole(
				onlyWhen("loadBalancerSourceRanges loadBalancerClass allocateLoadBalancerNodePorts healthCheckNodePort", "type", "LoadBalancer"),
				onlyWhen("clusterIP clusterIPs ipFamilies ipFamilyPolicy", "type", "", "ClusterIP", "NodePort", "LoadBalancer"),
				neededWhen("externalName", "type", "ExternalName"), onlyWhen("healthCheckNodePort", "externalTrafficPolicy", "Local"),
				unique("ports", "name"), portsFitTheService, reachOfTheService,
				func(n *node) {
					if n.is("type", "ExternalName") {
						external.test(n.get("externalName"), nil)
					}
				}),
		},
		"core.ServicePort": {
			required: "port",
			fields: fields{
				"name": dnsLabel.test, "port": portNumber, "targetPort": unlessZero(portOrName),
				"nodePort": unlessZero(portNumber), "appProtocol": labelKey.strict,
			},
		},
		"core.ClientIPConfig":  {fields: fields{"timeoutSeconds": between(1, 86400)}},
		"core.EndpointAddress": {required: "ip", fields: fields{"ip": ipAddress.test}},
		"core.EndpointPort":    {required: "port", fields: fields{"name": dnsLabel.test, "port": portNumber}},
	}
}

func portsFitTheService(n *node) {
	ports := n.get("ports")
	if !ports.has() && n.isNot("clusterIP", "None") && n.isNot("type", "ExternalName") {
		ports.invalid("a Service needs a port, unless its clusterIP is None or its type is ExternalName")
	}
	for port := range ports.elements {
		if len(ports.list()) > 1 && !port.has("name") {
			port.get("name").invalid("each port needs a name, where a Service has several")
		}
		nodePort, _ := port.integer("nodePort")
		if nodePort != 0 && n.is("type", "", "ClusterIP") {
			port.get("nodePort").invalid("may be set only where type is NodePort or LoadBalancer")
		}
	}
}

func reachOfTheService(n *node) {
	if !n.has("externalIPs") {
		onlyWhen("externalTrafficPolicy", "type", "NodePort", "LoadBalancer")(n)
	}
	if tree.Same(n.get("clusterIP").value, "None") && n.is("type", "NodePort", "LoadBalancer") {
		n.get("clusterIP").invalid("may be None only where type is ClusterIP")
	}
}
