package check

import (
	"strings"

	"github.com/release-fn/release-fn/fn/internal/report"
)

const rbacGroup = "rbac.authorization.k8s.io"

// accessRules are for RBAC and for admission webhooks.
func accessRules() table {
	qualified := form{func(text string) bool { return isDNSName(text) && strings.Count(text, ".") >= 2 }, "a DNS name of at least three parts"}
	https := form{func(text string) bool { return strings.HasPrefix(text, "https://") }, "an https URL"}
	absolute := form{func(text string) bool { return strings.HasPrefix(text, "/") }, "a path that starts with /"}
	named := form{func(text string) bool { return text != "" }, "a name or *"}
	webhook := &rules{
		required: "name clientConfig sideEffects admissionReviewVersions",
		fields:   fields{"name": qualified.test, "timeoutSeconds": between(1, 30), "sideEffects": oneOf("None NoneOnDryRun"), "admissionReviewVersions": serviceName.test},
	}
	return table{
		"rbac.PolicyRule":      {whole: whole(ruleNamesWhatItIsFor)},
		"rbac.AggregationRule": {required: "clusterRoleSelectors"},
		"rbac.RoleRef":         {fields: fields{"apiGroup": oneOf(rbacGroup), "kind": roleKind, "name": pathSegment.test}},
		"rbac.Subject":         {fields: fields{"kind": oneOf("ServiceAccount User Group")}, whole: whole(subjectFitsItsKind)},

		"admissionregistration.ValidatingWebhook": webhook, "admissionregistration.MutatingWebhook": webhook,
		"admissionregistration.WebhookClientConfig": {fields: fields{"url": https.strict}, whole: whole(exactlyOne("url service"))},
		"admissionregistration.ServiceReference":    {required: "name namespace", fields: fields{"port": portNumber, "path": absolute.test}},
		"admissionregistration.RuleWithOperations":  {required: "operations apiGroups apiVersions resources", fields: fields{"apiVersions": named.test, "resources": named.test}},
	}
}

func ruleNamesWhatItIsFor(n *node) {
	switch {
	case !n.has("nonResourceURLs"):
		for _, key := range []string{"apiGroups", "resources"} {
			if !n.has(key) {
				n.get(key).invalid(`a rule needs apiGroups and resources, or nonResourceURLs; the core group is ""`)
			}
		}
	case n.walk.ref.Kind == "Role":
		n.get("nonResourceURLs").invalid("may be set only in a ClusterRole")
	case setAmong(n, "apiGroups resources resourceNames") != nil:
		n.get("nonResourceURLs").invalid("needs a rule of its own, with no resources")
	}
}

func roleKind(n *node, _ any) {
	if n.walk.ref.Kind == "RoleBinding" {
		oneOf("Role ClusterRole")(n, nil)
	} else {
		oneOf("ClusterRole")(n, nil)
	}
}

func subjectFitsItsKind(n *node) {
	if n.is("kind", "User", "Group") {
		oneOf(rbacGroup)(n.get("apiGroup"), nil)
	}
	if !n.is("kind", "ServiceAccount") {
		return
	}
	dnsName.test(n.get("name"), nil)
	if n.isNot("apiGroup", "") {
		n.get("apiGroup").invalid("must be empty for a ServiceAccount")
	}
	if n.walk.ref.Kind == "ClusterRoleBinding" && !n.has("namespace") {
		n.get("namespace").add(report.Invalid, "a ServiceAccount needs its namespace in a ClusterRoleBinding")
	}
}
