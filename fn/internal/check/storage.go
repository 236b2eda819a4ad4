package check

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

func storageRules() table {
	typedName := &rules{required: "kind name", fields: fields{"apiGroup": dnsName.test}}
	return table{
		"core.PersistentVolumeClaim": {required: "spec"},
		"core.PersistentVolumeClaimSpec": {
			required: "accessModes",
			fields:   fields{"storageClassName": dnsName.test, "volumeAttributesClassName": dnsName.test},
			whole:    whole(onePodIsAlone, asksForStorage("resources", "requests")),
		},
		"core.PersistentVolumeSpec": {
			required: "accessModes",
			fields:   fields{"storageClassName": dnsName.test},
			whole:    whole(onePodIsAlone, asksForStorage("capacity"), localHasANode),
		},
		"core.TypedLocalObjectReference": typedName, "core.TypedObjectReference": typedName,
	}
}

func onePodIsAlone(n *node) {
	modes := n.get("accessModes")
	isOnePod := func(v any) bool { return tree.Same(v, "ReadWriteOncePod") }
	if slices.ContainsFunc(modes.list(), isOnePod) && len(slices.DeleteFunc(slices.Clone(modes.list()), isOnePod)) > 0 {
		modes.invalid("ReadWriteOncePod cannot be given with another mode")
	}
}

func asksForStorage(keys ...string) rule {
	return func(n *node) {
		for _, key := range keys {
			n = n.get(key)
		}
		if !n.has("storage") {
			n.get("storage").invalid("a size is needed here, such as 10Gi")
		}
		both(positiveQuantity, wholeBytes)(n.get("storage"), nil)
	}
}

func localHasANode(n *node) {
	if n.has("local") && !n.has("nodeAffinity") {
		n.get("nodeAffinity").invalid("is needed for a local volume")
	}
}
