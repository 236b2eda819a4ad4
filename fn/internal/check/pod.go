package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

func podRules() table {
	search := form{func(text string) bool {
		return text == "." || isDNSName(strings.ReplaceAll(strings.TrimSuffix(text, "."), "_", "a"))
	}, dnsName.description}
	sysctl := form{func(text string) bool { return isDNSName(strings.NewReplacer("_", "-", "/", ".").Replace(text)) }, "the name of a sysctl, such as net.core.somaxconn"}
	return table{
		"core.Pod":             {required: "spec"},
		"core.PodTemplateSpec": {required: "spec", whole: whole(noEphemeralContainers)},
		"core.PodSpec": {
			required: "containers",
			fields: fields{
				"serviceAccountName": dnsName.test, "nodeName": dnsName.test, "priorityClassName": dnsName.test, "runtimeClassName": dnsName.strict,
				"hostname": dnsLabel.test, "subdomain": dnsLabel.test, "nodeSelector": labels, "activeDeadlineSeconds": between(1, 1<<31-1),
			},
			whole: whole(namesOfContainersDiffer, mountsFindVolumes, hostPortsFit, neededWhen("dnsConfig", "dnsPolicy", "None"), podSettingsAgree),
		},
		"core.PodSecurityContext": {fields: fields{
			"runAsUser": userID, "runAsGroup": userID, "fsGroup": userID, "supplementalGroups": userID, "seLinuxChangePolicy": oneOfExactly("MountOption Recursive"),
		}, whole: whole(unique("sysctls", "name"))},
		"core.Sysctl":             {required: "name", fields: fields{"name": sysctl.test}},
		"core.PodOS":              {required: "name", fields: fields{"name": oneOf("linux windows")}},
		"core.HostAlias":          {fields: fields{"ip": ipAddress.test, "hostnames": dnsName.test}},
		"core.PodDNSConfig":       {fields: fields{"nameservers": ipAddress.test, "searches": search.test}, whole: whole(atMost(3, "nameservers"), atMost(32, "searches"))},
		"core.PodDNSConfigOption": {required: "name"},
		"core.PodReadinessGate":   {required: "conditionType", fields: fields{"conditionType": labelKey.test}},
		"core.PodSchedulingGate":  {required: "name", fields: fields{"name": labelKey.test}},
		"core.PodResourceClaim":   {required: "name", fields: fields{"name": dnsLabel.test}, whole: whole(exactlyOne("resourceClaimName resourceClaimTemplateName"))},
	}
}

func atMost(most int, list string) rule {
	return func(n *node) {
		if len(tree.At[[]any](n.value, list)) > most {
			n.get(list).invalid("may have at most %d elements", most)
		}
	}
}

func noEphemeralContainers(n *node) {
	if n.has("spec", "ephemeralContainers") {
		n.get("spec").get("ephemeralContainers").invalid("can only be added to a running pod")
	}
}

// containers yields the init containers and the containers of a pod spec.
func (n *node) containers(yield func(*node) bool) {
	for _, list := range [...]string{"initContainers", "containers"} {
		for container := range n.get(list).elements {
			if !yield(container) {
				return
			}
		}
	}
}

// namesOfContainersDiffer is for the two lists together. Each one by itself is a list with a key.
func namesOfContainersDiffer(n *node) {
	if !n.has("initContainers") {
		return
	}
	taken := namesIn(n.get("containers"), "name")
	for container := range n.get("initContainers").elements {
		if taken[container.text("name")] {
			container.get("name").invalid("another container is named %q", container.text("name"))
		}
	}
}

func namesIn(list *node, keys ...string) map[string]bool {
	names := map[string]bool{}
	for element := range list.elements {
		names[element.text(keys...)] = true
	}
	return names
}

// mountsFindVolumes leaves the pod spec of a StatefulSet to a rule that also knows its claims.
func mountsFindVolumes(n *node) {
	if n.walk.ref.Kind != "StatefulSet" {
		checkMounts(n, nil)
	}
}

func checkMounts(pod *node, claims map[string]bool) {
	var volumes map[string]bool
	for container := range pod.containers {
		for _, list := range [...]string{"volumeMounts", "volumeDevices"} {
			for mount := range container.get(list).elements {
				if volumes == nil {
					volumes = namesIn(pod.get("volumes"), "name")
				}
				name := mount.text("name")
				if name != "" && !volumes[name] && !claims[name] && !tree.HoldsVariable(name) && !tree.IsVariable(pod.get("volumes").value) {
					names := slices.Concat(tree.Keys(volumes), tree.Keys(claims))
					mount.get("name").invalid("the pod has no volume named %q; it has [%v]%v", name, report.List(names), schema.Suggest(name, names[:min(len(names), 1000)]))
				}
				if mount.is("mountPropagation", "Bidirectional") && !tree.At[bool](container.value, "securityContext", "privileged") {
					mount.get("mountPropagation").invalid("may be Bidirectional only in a privileged container")
				}
			}
		}
	}
}

func hostPortsFit(n *node) {
	var taken map[string]bool
	for container := range n.get("containers").elements {
		for port := range container.get("ports").elements {
			host, _ := port.integer("hostPort")
			own, hasOwn := port.integer("containerPort")
			if host == 0 {
				continue
			}
			if tree.At[bool](n.value, "hostNetwork") && hasOwn && host != own {
				port.get("hostPort").invalid("must be the containerPort, since the pod has hostNetwork")
			}
			key := fmt.Sprint(host, " ", protocolOf(port), " ", port.text("hostIP"))
			if taken[key] {
				port.get("hostPort").invalid("another port of the pod has the hostPort %v", port.get("hostPort").shown())
			}
			if taken == nil {
				taken = map[string]bool{}
			}
			taken[key] = true
		}
	}
}

func protocolOf(port *node) string {
	if port.has("protocol") {
		return port.text("protocol")
	}
	return "TCP"
}

func podSettingsAgree(n *node) {
	if tree.At[bool](n.value, "shareProcessNamespace") && tree.At[bool](n.value, "hostPID") {
		n.get("shareProcessNamespace").invalid("cannot be true in a pod that has hostPID")
	}
	if n.has("dnsConfig") && n.is("dnsPolicy", "None") && !n.has("dnsConfig", "nameservers") {
		n.get("dnsConfig").get("nameservers").invalid("is needed where dnsPolicy is None")
	}
	if n.has("serviceAccount") && !n.has("serviceAccountName") {
		dnsName.test(n.get("serviceAccount"), nil)
	}
}
