package check

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/release-fn/release-fn/fn/internal/kube/image"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

func containerRules() table {
	variable := form{by(validation.IsRelaxedEnvVarName), "printable ASCII with no ="}
	header := form{by(validation.IsHTTPHeaderName), "the name of a header: letters, digits and -"}
	container := &rules{
		required: "name",
		fields:   fields{"name": dnsLabel.test, "image": imageReference, "restartPolicy": oneOfExactly("Always Never OnFailure")},
		whole:    whole(hasImage, unique("ports", "name"), probesFitTheContainer),
	}
	keyOfConfig := &rules{required: "name key", fields: fields{"name": dnsName.test, "key": configKey.test}}
	wholeConfig := &rules{required: "name", fields: fields{"name": dnsName.test}}
	return table{
		"core.Container": container, "core.EphemeralContainer": container,
		"core.ContainerPort": {
			required: "containerPort",
			fields:   fields{"name": portName.test, "containerPort": portNumber, "hostPort": unlessZero(portNumber)},
		},
		"core.ContainerResizePolicy": {
			required: "resourceName restartPolicy",
			fields:   fields{"resourceName": oneOf("cpu memory"), "restartPolicy": oneOf("NotRequired RestartContainer")},
		},
		"core.EnvVar":               {required: "name", fields: fields{"name": variable.test}, whole: whole(atMostOne("value valueFrom"))},
		"core.EnvVarSource":         {whole: whole(exactlyOne("fieldRef resourceFieldRef configMapKeyRef secretKeyRef fileKeyRef"))},
		"core.EnvFromSource":        {fields: fields{"prefix": variable.test}, whole: whole(exactlyOne("configMapRef secretRef"))},
		"core.ConfigMapKeySelector": keyOfConfig, "core.SecretKeySelector": keyOfConfig,
		"core.ConfigMapEnvSource": wholeConfig, "core.SecretEnvSource": wholeConfig,
		"core.ObjectFieldSelector":   {required: "fieldPath", fields: fields{"apiVersion": oneOf("v1"), "fieldPath": podField}},
		"core.ResourceFieldSelector": {required: "resource", fields: fields{"resource": resourceField, "divisor": divisor}},
		"core.ResourceRequirements":  {fields: fields{"limits": resourceList, "requests": resourceList}, whole: whole(requestsWithinLimits)},
		"core.VolumeMount": {
			fields: fields{"subPath": relativePath.test, "subPathExpr": relativePath.test, "recursiveReadOnly": oneOf("Disabled IfPossible Enabled")},
			whole:  whole(atMostOne("subPath subPathExpr")),
		},
		"core.Probe": {
			fields: fields{
				"initialDelaySeconds": notNegative, "timeoutSeconds": notNegative, "periodSeconds": notNegative,
				"successThreshold": notNegative, "failureThreshold": notNegative, "terminationGracePeriodSeconds": positive,
			},
			whole: whole(exactlyOne("exec httpGet tcpSocket grpc"), onceForLiveness),
		},
		"core.LifecycleHandler": {whole: whole(exactlyOne("exec httpGet tcpSocket sleep"))},
		"core.ExecAction":       {required: "command"},
		"core.HTTPGetAction":    {required: "port", fields: fields{"port": portOrName}},
		"core.HTTPHeader":       {required: "name", fields: fields{"name": header.test}},
		"core.TCPSocketAction":  {required: "port", fields: fields{"port": portOrName}},
		"core.GRPCAction":       {required: "port", fields: fields{"port": portNumber}},
		"core.SleepAction":      {fields: fields{"seconds": notNegative}},
		"core.SecurityContext":  {fields: fields{"runAsUser": userID, "runAsGroup": userID}, whole: whole(noEscalationIfPrivileged)},
		"core.SeccompProfile":   {required: "type", fields: fields{"localhostProfile": relativePath.test}, whole: whole(exactlyWhen("localhostProfile", "type", "Localhost"))},
		"core.AppArmorProfile":  {required: "type", whole: whole(exactlyWhen("localhostProfile", "type", "Localhost"))},
	}
}

// hasImage also catches what a misspelt name leads to: a new container that has only the fields of the patch.
func hasImage(n *node) {
	if n.has("image") {
		return
	}
	var others []string
	for other := range n.parent.elements {
		if other.index != n.index && len(others) < 1000 {
			others = append(others, other.text("name"))
		}
	}
	var hint string
	if others != nil {
		hint = "; the others are " + report.List(others) + schema.Suggest(n.text("name"), others)
	}
	n.get("image").invalid("the container has no image%v", hint)
}

// imageReference passes what other tools fill in: Istio's auto, ko's packages and variables.
func imageReference(n *node, _ any) {
	text := n.text()
	switch {
	case text == "", tree.HoldsVariable(text), strings.HasPrefix(text, "ko://"), image.IsValid(text):
	case strings.TrimSpace(text) != text && n.walk.ref.Kind == "Pod":
		n.invalid("must have no space around it, and is %v", n.shown())
	default:
		n.add(report.Broken, "must be an image such as registry.example.com/shop/web:1.4, in lower case up to its tag, not %v", n.shown())
	}
}

func probesFitTheContainer(n *node) {
	for _, probe := range []string{"livenessProbe", "readinessProbe", "startupProbe"} {
		if n.has(probe) {
			callsAPortOf(n, n.get(probe))
		}
	}
	if n.has("lifecycle") {
		callsAPortOf(n, n.get("lifecycle").get("postStart"))
		callsAPortOf(n, n.get("lifecycle").get("preStop"))
	}
	if n.parent.key == "initContainers" {
		onlyWhen("livenessProbe readinessProbe startupProbe lifecycle", "restartPolicy", "Always")(n)
	}
}

// callsAPortOf has a probe or a hook name only a port that its container has.
func callsAPortOf(container, handler *node) {
	for _, action := range []string{"httpGet", "tcpSocket"} {
		name := handler.text(action, "port")
		if name == "" || !isPortName(name) {
			continue
		}
		var names []string
		for port := range container.get("ports").elements {
			names = append(names, port.text("name"))
		}
		if !slices.Contains(names, name) {
			handler.get(action).get("port").add(report.Broken, "the container has no port named %q; it has [%v]%v",
				name, report.List(slices.DeleteFunc(names, isEmpty)), schema.Suggest(name, names))
		}
	}
}

func onceForLiveness(n *node) {
	threshold, _ := n.integer("successThreshold")
	if n.key != "readinessProbe" && threshold > 1 {
		n.get("successThreshold").invalid("must be 1 in a %v", report.Words(n.key))
	}
	if n.key == "readinessProbe" && n.has("terminationGracePeriodSeconds") {
		n.get("terminationGracePeriodSeconds").invalid("may be set only in a livenessProbe or startupProbe")
	}
}

func noEscalationIfPrivileged(n *node) {
	isAdmin := slices.ContainsFunc(n.get("capabilities").get("add").list(), func(v any) bool { return tree.Same(v, "CAP_SYS_ADMIN") })
	if tree.Same(n.get("allowPrivilegeEscalation").value, false) && (tree.At[bool](n.value, "privileged") || isAdmin) {
		n.get("allowPrivilegeEscalation").invalid("cannot be false in a container that is privileged or has CAP_SYS_ADMIN")
	}
}

// podField tests what the downward API can give: to a file only metadata, and to a variable no whole map.
func podField(n *node, _ any) {
	for _, prefix := range []string{"metadata.labels['", "metadata.annotations['"} {
		key, found := strings.CutPrefix(n.text(), prefix)
		if found && strings.HasSuffix(key, "']") && labelKey.takes(strings.ToLower(strings.TrimSuffix(key, "']"))) {
			return
		}
	}
	values := "metadata.name metadata.namespace metadata.uid metadata.labels metadata.annotations"
	if n.parent.parent.key == "valueFrom" {
		values = "metadata.name metadata.namespace metadata.uid metadata.labels['KEY'] metadata.annotations['KEY'] " +
			"spec.nodeName spec.serviceAccountName status.hostIP status.hostIPs status.podIP status.podIPs"
	}
	oneOf(values)(n, nil)
}

func resourceField(n *node, _ any) {
	if !strings.Contains(n.text(), ".hugepages-") {
		oneOf("limits.cpu limits.memory limits.ephemeral-storage requests.cpu requests.memory requests.ephemeral-storage")(n, nil)
	}
}

func divisor(n *node, _ any) {
	values := "0 1 1k 1M 1G 1T 1P 1E 1Ki 1Mi 1Gi 1Ti 1Pi 1Ei"
	if strings.HasSuffix(n.parent.text("resource"), ".cpu") {
		values = "0 1m 1"
	}
	q, ok := QuantityOf(n.value)
	if ok && !slices.Contains(strings.Fields(values), q.String()) {
		n.invalid("must be one of %v, not %v", inWords(values), n.shown())
	}
}

func resourceList(n *node, _ any) {
	standard := []string{"cpu", "memory", "ephemeral-storage"}
	for entry := range n.entries {
		notNegativeQuantity(entry, nil)
		q, ok := QuantityOf(entry.value)
		isWhole := !ok || q.MilliValue()%1000 == 0
		isExtended := strings.Contains(entry.key, "/")
		switch {
		case tree.HoldsVariable(entry.key), strings.HasPrefix(entry.key, "hugepages-"), entry.key == "cpu":
		case isExtended && !isLabelKey(entry.key), !isExtended && !slices.Contains(standard, entry.key):
			entry.misplaced(report.Invalid, "a resource is cpu, memory, ephemeral-storage, hugepages-SIZE or a name with a domain%v", schema.Suggest(entry.key, standard))
		case isExtended && !isWhole:
			entry.invalid("must be a whole number, not %v", entry.shown())
		case !isExtended:
			wholeBytes(entry, nil)
		}
	}
}

// wholeBytes finds 512m where 512Mi is meant.
func wholeBytes(n *node, _ any) {
	if !strings.HasSuffix(n.text(), "m") {
		return
	}
	q, ok := QuantityOf(n.value)
	if ok && (q.MilliValue()%1000 != 0 || q.Value() < 1<<20 && q.Sign() > 0) {
		n.add(report.Broken, "%v is in thousandths of a byte%v", n.shown(), suggestQuantity(n.text()))
	}
}

// bytesAmong tests the amounts of memory and storage in a list of resources, such as a quota's limits.memory.
func bytesAmong(n *node, _ any) {
	for entry := range n.entries {
		if strings.HasSuffix(entry.key, "memory") || strings.HasSuffix(entry.key, "storage") {
			wholeBytes(entry, nil)
		}
	}
}

func requestsWithinLimits(n *node) {
	if !n.has("requests") {
		return
	}
	for entry := range n.get("requests").entries {
		request, _ := QuantityOf(entry.value)
		limitNode := n.get("limits").get(entry.key)
		limit, isLimited := QuantityOf(limitNode.value)
		isExact := strings.HasPrefix(entry.key, "hugepages-") || strings.Contains(entry.key, "/") && !strings.Contains(entry.key, "kubernetes.io/")
		switch {
		case tree.HoldsVariable(entry.value), tree.HoldsVariable(limitNode.value):
		case isExact && (!isLimited || request.Cmp(limit) != 0):
			entry.invalid("a request of this resource needs a limit that is equal to it")
		case isLimited && request.Cmp(limit) > 0:
			entry.invalid("the request %v is more than the limit %v", entry.shown(), limitNode.shown())
		}
	}
}
