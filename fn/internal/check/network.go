package check

import (
	"net/netip"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

func networkRules() table {
	isHost := func(text string) bool { return isDNSName(strings.TrimPrefix(text, "*.")) }
	host := form{func(text string) bool { return isHost(text) && !isIP(text) }, "a host such as shop.example.com or *.example.com, in lower case, with no scheme or port"}
	return table{
		"networking.Ingress":               {required: "spec", whole: whole(hasOneClass)},
		"networking.IngressSpec":           {fields: fields{"ingressClassName": dnsName.strict}, whole: whole(atLeastOne("defaultBackend rules"))},
		"networking.IngressRule":           {fields: fields{"host": host.test}},
		"networking.IngressTLS":            {fields: fields{"hosts": form{isHost, host.description}.test, "secretName": dnsName.test}},
		"networking.HTTPIngressPath":       {required: "pathType backend", whole: whole(pathFitsItsType)},
		"networking.IngressBackend":        {whole: whole(exactlyOne("service resource"))},
		"networking.IngressServiceBackend": {required: "port", fields: fields{"name": serviceName.test}},
		"networking.ServiceBackendPort":    {fields: fields{"name": portName.test, "number": portNumber}, whole: whole(exactlyOne("name number"))},

		"networking.NetworkPolicySpec": {whole: whole(atMost(2, "policyTypes"))},
		"networking.NetworkPolicyPort": {fields: fields{"port": portOrName, "endPort": portNumber}, whole: whole(notAbove("port", "endPort"), rangeStartsAtANumber)},
		"networking.NetworkPolicyPeer": {whole: whole(
			atLeastOne("podSelector namespaceSelector ipBlock"), atMostOne("ipBlock podSelector"), atMostOne("ipBlock namespaceSelector"))},
		"networking.IPBlock": {fields: fields{"cidr": cidr.test, "except": cidr.test}, whole: whole(exceptionsAreInside)},
	}
}

func hasOneClass(n *node) {
	annotation, field := n.text("metadata", "annotations", "kubernetes.io/ingress.class"), n.text("spec", "ingressClassName")
	if annotation != "" && field != "" && annotation != field && !tree.HoldsVariable(annotation+field) {
		n.get("spec").get("ingressClassName").invalid("must equal the annotation kubernetes.io/ingress.class, which is %v; change or remove that", report.Value{V: annotation})
	}
}

func pathFitsItsType(n *node) {
	path := n.text("path")
	isPlain := n.is("pathType", "Exact", "Prefix")
	switch {
	case tree.HoldsVariable(path):
	case !strings.HasPrefix(path, "/") && (isPlain || path != ""):
		n.get("path").invalid("must start with /")
	case isPlain && (strings.Contains(path, "//") || strings.Contains(path+"/", "/./") || climbs(path) || strings.Contains(strings.ToLower(path), "%2f")):
		n.get("path").invalid("must have no //, no part that is . or .., and no %%2F")
	}
}

func rangeStartsAtANumber(n *node) {
	_, isNumber := n.integer("port")
	if n.has("endPort") && !isNumber && !tree.HoldsVariable(n.text("port")) {
		n.get("endPort").invalid("may be set only beside a port that is a number")
	}
}

func exceptionsAreInside(n *node) {
	block, err := netip.ParsePrefix(n.text("cidr"))
	for exception := range n.get("except").elements {
		part, partErr := netip.ParsePrefix(exception.text())
		if err == nil && partErr == nil && (!block.Contains(part.Addr()) || part.Bits() <= block.Bits()) {
			exception.invalid("must be a smaller range inside %v", n.get("cidr").shown())
		}
	}
}
