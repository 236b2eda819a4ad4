package derive

import (
	"encoding/base64"
	"errors"
	"slices"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// A live object is one that was read from a cluster. Its managedFields say which
// manager, that is which client, last wrote each field.

func (o object) isManaged() bool {
	return len(tree.At[[]any](o.value, "metadata", "managedFields")) > 0
}

func (o object) isLive() bool {
	return o.isManaged() || tree.Get(o.value, "metadata", "uid") != nil && tree.Get(o.value, "metadata", "resourceVersion") != nil
}

// withoutServer returns NEW as it is, unless it is live. Then it returns OLD with
// the changes that people made, and the objects that they added.
func withoutServer(old, now []object, managers []string) ([]object, error) {
	if !slices.ContainsFunc(now, object.isManaged) {
		if slices.ContainsFunc(now, object.isLive) && !slices.ContainsFunc(old, object.isLive) {
			return nil, errors.New("the objects from the cluster have no managedFields, which say who set each field; add --show-managed-fields to kubectl get")
		}
		return now, nil
	}
	var result []object
	oldByID, namesakes := groupBy(old, report.Ref.Identity), groupBy(now, anywhere)
	used := map[report.Ref]bool{}
	for _, o := range old {
		found := slices.DeleteFunc(slices.Clone(namesakes[anywhere(o.ref)]), func(live object) bool {
			if o.ref.Namespace == live.ref.Namespace {
				return false
			}
			return o.ref.Namespace != "" && live.ref.Namespace != "" || oldByID[live.ref.Identity()] != nil
		})
		if len(found) == 0 {
			result = append(result, o)
			continue
		}
		live := found[0]
		if len(groupBy(found, report.Ref.Identity)) > 1 {
			return nil, errors.New(o.errorf("LIVE has this object in several namespaces; get only one of them").Message)
		}
		if live.isLive() && live.ref.APIVersion != o.ref.APIVersion {
			return nil, errors.New(o.errorf("LIVE has this object as " + live.ref.APIVersion + "; get it as " + o.ref.APIVersion + ", with kubectl get RESOURCE.VERSION.GROUP").Message)
		}
		used[live.ref.Identity()] = true
		if live.isLive() {
			own := withScale(ownersOf(live.value, managers), live, old, now)
			live = object{editedByHand(o, live, own), o.ref, live.at}
		}
		result = append(result, live)
	}
	for _, live := range now {
		own := ownersOf(live.value, managers)
		switch {
		case used[live.ref.Identity()]:
		case !live.isLive():
			result = append(result, live)
		case own.madeByHand() && tree.Get(live.value, "metadata", "ownerReferences") == nil:
			result = append(result, createdByHand(live, own))
		}
	}
	if len(used) == 0 && len(result) == len(old) {
		return nil, errors.New("LIVE has no object of OLD; check the namespace and the names")
	}
	return result, nil
}

// createdByHand returns a live object as its author would have written it.
func createdByHand(live object, own owners) object {
	for i := range own {
		if own[i].role == applier {
			own[i].role = person
		}
	}
	header := live
	header.value = tree.Map{"apiVersion": live.ref.APIVersion, "kind": live.ref.Kind, "metadata": tree.Map{"name": live.ref.Name}}
	if live.ref.Namespace != "" {
		header.value = tree.With(header.value, live.ref.Namespace, "metadata", "namespace")
	}
	live.value = editedByHand(header, live, own)
	return live
}

// editedByHand returns an old object with the changes that people made to the live one.
func editedByHand(old, live object, own owners) tree.Map {
	// The status and the server's metadata are OLD's on both sides, and so make no difference.
	metadata := tree.Clone(tree.At[tree.Map](old.value, "metadata"))
	for _, field := range []string{"labels", "annotations", "finalizers"} {
		metadata[field] = tree.Get(live.value, "metadata", field)
	}
	now := tree.Clone(live.value)
	now["metadata"], now["status"] = metadata, old.value["status"]
	t, _ := kube.ForKind(old.ref.APIVersion, old.ref.Kind)
	if old.ref.APIVersion == "v1" && old.ref.Kind == "Secret" {
		now = withStringData(now, old.value)
	}
	return mergeMap(old.value, now, own, t)
}

// withStringData moves the entries that the old Secret has in stringData back there.
func withStringData(live, old tree.Map) tree.Map {
	for key := range tree.At[tree.Map](old, "stringData") {
		data := tree.At[tree.Map](live, "data")
		encoded, ok := data[key].(string)
		text, err := base64.StdEncoding.DecodeString(encoded)
		if !ok || err != nil {
			continue
		}
		live = tree.With(tree.With(live, string(text), "stringData", key), tree.Without(data, key), "data")
		if overridden := tree.Get(old, "data", key); overridden != nil {
			live = tree.With(live, overridden, "data", key)
		}
	}
	return live
}
