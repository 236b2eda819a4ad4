package check

import (
	"strings"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

func metadataRules() table {
	return table{
		"meta.ObjectMeta": {fields: fields{
			"name": ofTheObject(objectName), "namespace": ofTheObject(objectNamespace), "generation": ofTheObject(notNegative),
			"finalizers": ofTheObject(labelKey.test), "labels": labels, "annotations": annotations,
		}},
		"meta.OwnerReference": {required: "apiVersion kind name uid"},
		"meta.LabelSelector":  {fields: fields{"matchLabels": labels}},
		"meta.LabelSelectorRequirement": {
			required: "key operator",
			fields:   fields{"key": labelKey.test, "operator": oneOf("In NotIn Exists DoesNotExist"), "values": labelValue.test},
			whole:    whole(exactlyWhen("values", "operator", "In", "NotIn")),
		},
	}
}

// ofTheObject limits a test to the object's own metadata, as opposed to a template's.
func ofTheObject(t test) test {
	return func(n *node, known any) {
		levels := 2
		if n.index > 0 {
			levels++
		}
		if n.walk.depth == allRules && len(n.path()) == levels {
			t(n, known)
		}
	}
}

func objectName(n *node, _ any) {
	ref, name, longest := n.walk.ref, dnsName, 0
	if _, builtin := kube.ForKind(ref.APIVersion, ref.Kind); builtin {
		switch ref.Kind {
		case "Service":
			name = serviceName
		case "Namespace", "StatefulSet":
			name = dnsLabel
		case "Job":
			longest = 63 // it becomes a label of its pods
		case "CronJob":
			longest = 52 // its Jobs' names are 11 longer
		case "Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding", "PodDisruptionBudget", "Event",
			"CertificateSigningRequest", "ClusterTrustBundle", "IPAddress", "CSIDriver", "LeaseCandidate":
			name = pathSegment
		}
	}
	name.test(n, nil)
	if longest > 0 && len(n.text()) > longest && !tree.HoldsVariable(n.value) {
		n.invalid("the name of a %v may have %d characters, and this has %d", report.Words(ref.Kind), longest, len(n.text()))
	}
}

// objectNamespace passes over a cluster-scoped kind, whose namespace the server drops.
func objectNamespace(n *node, known any) {
	group, _ := n.walk.ref.GroupVersion()
	switch {
	case kube.IsClusterScoped(group, n.walk.ref.Kind):
	case n.text() == "" && tree.At[string](known) != "":
		n.add(report.Broken, "this is now empty, so the object would go to whichever namespace is the default; to leave that to kubectl, remove the field")
	default:
		dnsLabel.test(n, nil)
	}
}

func annotations(n *node, known any) {
	const most = 256 << 10
	key := form{func(text string) bool { return isLabelKey(strings.ToLower(text)) }, labelKey.description}
	entriesOf(key, form{})(n, known)
	size := 0
	for name, v := range tree.At[tree.Map](n.value) {
		size += len(name) + len(tree.At[string](v))
		if krm.IsHostAnnotation(name) && !tree.Same(v, tree.Get(known, name)) {
			n.get(name).add("", "this annotation belongs to kustomize, kpt or Helm, and a mutation cannot set it")
		}
	}
	if size > most {
		n.invalid("the annotations may have %d bytes in all, and these have %d", most, size)
	}
}
