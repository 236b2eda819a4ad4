package check

import (
	"strings"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

func volumeRules() table {
	file := form{func(text string) bool { return isRelativePath(text) && !strings.HasPrefix(text, "..") }, relativePath.description}
	hostPath := form{func(text string) bool { return !climbs(text) }, "a path with no .. in it"}
	absolute := form{func(text string) bool { return strings.HasPrefix(text, "/") }, "an absolute path"}
	return table{
		"core.Volume":                        {fields: fields{"name": dnsLabel.test}, whole: whole(oneSource)},
		"core.EmptyDirVolumeSource":          {fields: fields{"sizeLimit": both(notNegativeQuantity, wholeBytes)}},
		"core.HostPathVolumeSource":          {fields: fields{"path": hostPath.test}},
		"core.NFSVolumeSource":               {fields: fields{"path": absolute.test}},
		"core.ConfigMapVolumeSource":         {required: "name", fields: fields{"defaultMode": fileMode}},
		"core.SecretVolumeSource":            {required: "secretName", fields: fields{"defaultMode": fileMode}},
		"core.DownwardAPIVolumeSource":       {fields: fields{"defaultMode": fileMode}},
		"core.ProjectedVolumeSource":         {fields: fields{"defaultMode": fileMode}, whole: whole(projectedPathsDiffer)},
		"core.VolumeProjection":              {whole: whole(atMostOne("secret configMap downwardAPI serviceAccountToken clusterTrustBundle podCertificate"))},
		"core.ConfigMapProjection":           {required: "name"},
		"core.SecretProjection":              {required: "name"},
		"core.ServiceAccountTokenProjection": {fields: fields{"path": file.test, "expirationSeconds": between(600, 1<<32)}},
		"core.KeyToPath":                     {fields: fields{"path": file.test, "mode": fileMode}},
		"core.DownwardAPIVolumeFile": {
			fields: fields{"path": file.test, "mode": fileMode},
			whole: whole(exactlyOne("fieldRef resourceFieldRef"), func(n *node) {
				if n.has("resourceFieldRef") && !n.has("resourceFieldRef", "containerName") {
					n.get("resourceFieldRef").get("containerName").invalid("is needed in a volume")
				}
			}),
		},
	}
}

// oneSource takes each field but the name for a source. A volume with none is an emptyDir.
func oneSource(n *node) {
	if m := tree.At[tree.Map](n.value); len(m) > 2 {
		atMostOne(strings.Join(tree.Keys(tree.Without(m, "name")), " "))(n)
	}
}

func fileMode(n *node, _ any) {
	mode, ok := n.integer()
	if ok && (mode < 0 || mode > 0o777) {
		n.invalid("must be from 0 to 0777 in octal, which is 511, not %v; an octal number starts with 0", n.shown())
	}
}

func projectedPathsDiffer(n *node) {
	taken := map[string]bool{}
	for source := range n.get("sources").elements {
		for _, kind := range []string{"secret", "configMap", "downwardAPI"} {
			for item := range source.get(kind).get("items").elements {
				if taken[item.text("path")] {
					item.get("path").invalid("another file of the volume has the path %v", item.get("path").shown())
				}
				taken[item.text("path")] = true
			}
		}
	}
}
