package schema

// The API groups in which our kinds are recognised among other objects.
const (
	Group       = "release-fn.dev"
	APIVersion  = Group + "/v1alpha1"
	ConvoyGroup = "core.convoy.kumodo.io"
)

// Header is what every object starts with.
type Header struct {
	APIVersion string   `json:"apiVersion" is:"required" doc:"release-fn.dev/v1alpha1. A Release that is given as the config may have any other."`
	Kind       string   `json:"kind" is:"required" doc:"The kind."`
	Metadata   Metadata `json:"metadata" doc:"Templates and CEL see the name, namespace, labels and annotations as self."`
	Status     any      `json:"status" doc:"Ignored."`
}

// Metadata is Kubernetes' ObjectMeta.
type Metadata struct {
	Name              string          `json:"name" doc:"The object's name."`
	Namespace         string          `json:"namespace" doc:"Where sources and other supporting objects are looked for."`
	Labels            map[string]Text `json:"labels" doc:"Labels."`
	Annotations       map[string]any  `json:"annotations" doc:"Annotations."`
	CreationTimestamp Time            `json:"creationTimestamp" doc:"When an age gate starts to count, if nothing else says."`

	UID             any `json:"uid" doc:"Ignored."`
	Generation      any `json:"generation" doc:"Ignored."`
	ResourceVersion any `json:"resourceVersion" doc:"Ignored."`
	Finalizers      any `json:"finalizers" doc:"Ignored."`
	OwnerReferences any `json:"ownerReferences" doc:"Ignored."`
	ManagedFields   any `json:"managedFields" doc:"Ignored."`
}

// Release is the function's config.
type Release struct {
	Header
	Spec      ReleaseSpec `json:"spec" doc:"The context of the mutations, and the gates."`
	Mutations []Mutation  `json:"mutations" doc:"The changes to make, in order."`
}

// ReleaseSpec is all of a Release but its mutations.
type ReleaseSpec struct {
	Cluster          *ClusterValues `json:"cluster" doc:"The values that templates and CEL see as cluster."`
	ClusterRef       *Reference     `json:"clusterRef" doc:"The Cluster object that holds those values."`
	Values           map[string]any `json:"values" doc:"The defaults of what templates and CEL see as values. Any YAML."`
	Allow            []string       `json:"allow" is:"one" enum:"lost-entry,missing-key,near-miss,repeated-key,unknown-field,invalid,broken" doc:"The ids of the errors that are meant anywhere in the Release."`
	MergeKeys        []MergeKey     `json:"mergeKeys" doc:"How lists in custom resources are merged."`
	Schemas          []Source       `json:"schemas" doc:"Sources that hold CRDs, or OpenAPI as kustomize's openapi field takes it."`
	WaveAnnotations  []string       `json:"waveAnnotations" enum:"convoy,argocd" doc:"Whose annotations a syncWave sets. The default is convoy."`
	FollowReferences *bool          `json:"followReferences" doc:"Set false to leave references as they are when an object is renamed or moved."`
	InPlace          *bool          `json:"inPlace" doc:"Set false for a kpt package that is only rendered with -o, so that its mutations need not be repeatable."`
	Gates            []Gate         `json:"gates" doc:"The conditions on a deployment."`
	GatePolicy       string         `json:"gatePolicy" enum:"hint,enforce" doc:"Whether a gate that is not open fails the function and render. The default is hint."`
	Source           *Origin        `json:"source" doc:"The revision that deploy pins."`
	Deploy           *Deploy        `json:"deploy" doc:"What deploy updates."`
}

// ClusterValues are a cluster's name and values.
type ClusterValues struct {
	Name     string          `json:"name" doc:"cluster.name"`
	Metadata map[string]Text `json:"metadata" doc:"Each key is cluster.KEY. Quote booleans and decimals."`
}

// Reference names a supporting object.
type Reference struct {
	Name      string `json:"name" is:"required" doc:"The object's name."`
	Namespace string `json:"namespace" doc:"Its namespace, if not the Release's."`
}

// Cluster holds values for Releases to refer to.
type Cluster struct {
	Header
	Spec ClusterSpec `json:"spec" doc:"The cluster."`
}

// ClusterSpec is the spec of a Cluster.
type ClusterSpec struct {
	Values   map[string]any  `json:"values" doc:"Merged over the Release's values. Any YAML."`
	Metadata map[string]Text `json:"metadata" doc:"Each key is cluster.KEY. Quote booleans and decimals."`
}

// MutationSet holds mutations that Releases share.
type MutationSet struct {
	Header
	Spec      MutationSetSpec `json:"spec" doc:"The set's values."`
	Mutations []Mutation      `json:"mutations" doc:"The changes to make, in order."`
}

// MutationSetSpec is the spec of a MutationSet.
type MutationSetSpec struct {
	Values map[string]any `json:"values" doc:"The defaults of its values. Only these keys can be given under with."`
}

// MergeKey says how one list of a custom resource is merged.
type MergeKey struct {
	Group string   `json:"group" doc:"The API group. Empty matches any."`
	Kind  string   `json:"kind" is:"required" doc:"The kind."`
	Path  string   `json:"path" is:"required" doc:"The list, as a pointer with * for list elements, such as /spec/routes/*/backends."`
	Keys  []string `json:"keys" is:"required" doc:"The fields that identify an element."`
}

// Source is a text kept outside the Release.
type Source struct {
	Kind      string `json:"kind" is:"required" enum:"ConfigMap,Secret,File,GitRepository" doc:"Where the text is."`
	Name      string `json:"name" doc:"The object's name; a template over cluster, values and self. Not needed for a File."`
	Namespace string `json:"namespace" doc:"Empty, or the Release's namespace."`
	Path      string `json:"path" is:"required" doc:"The key or the file; a template over cluster, values and self."`
	Ref       GitRef `json:"ref" doc:"For a GitRepository, the revision to read in place of its own."`
}

// GitRef chooses a commit. Of tag, semver and name, at most one is set.
type GitRef struct {
	Commit string `json:"commit" doc:"A full commit hash. It wins over the others."`
	Tag    string `json:"tag" doc:"A tag."`
	Semver string `json:"semver" doc:"A range of versions, such as ^1.2. The highest tag in it is used."`
	Branch string `json:"branch" doc:"A branch. It yields to the others."`
	Name   string `json:"name" doc:"A full ref, such as refs/pull/7/head."`
}
