package schema

// The mutation types.
const (
	JSONPatch      = "jsonPatch"
	StrategicMerge = "strategicMergePatch"
	GoTemplate     = "goTemplate"
	CELTransform   = "celTransform"
	SyncWave       = "syncWave"
	Create         = "create"
	Assert         = "assert"
)

// Mutation is one change, made to every object that it targets.
type Mutation struct {
	Type     string   `json:"type" enum:"jsonPatch,strategicMergePatch,goTemplate,celTransform,syncWave,create,assert" doc:"How the change is written. It is required, unless this entry extends a MutationSet."`
	Name     string   `json:"name" doc:"What messages call this mutation."`
	If       string   `json:"if" doc:"A CEL condition over cluster, values and self. If it is false, the mutation is skipped."`
	Target   *Target  `json:"target" doc:"The objects to change. With none, all of them."`
	Optional bool     `json:"optional" doc:"Allows a target that matches nothing."`
	At       string   `json:"at" enum:"podTemplate,podSpec,containers,images" doc:"Runs the mutation on each pod template, pod spec, container or image, wherever the kind keeps them."`
	Allow    []string `json:"allow" is:"one" enum:"lost-entry,missing-key,near-miss,repeated-key,unknown-field,invalid,broken" doc:"The ids of the errors that are meant in this mutation."`

	Patches      []Operation   `json:"patches" doc:"jsonPatch: the operations."`
	Inline       []string      `json:"inline" is:"one" doc:"The documents: patches, templates, CEL, new objects or conditions."`
	From         *Source       `json:"from" doc:"One more document, or more operations, applied last."`
	Template     *bool         `json:"template" doc:"Whether strings are Go templates. The default is true for jsonPatch and false for strategicMergePatch and create."`
	Merge        string        `json:"merge" enum:"replace,strategic" doc:"goTemplate and celTransform: whether lists in the result replace the object's (RFC 7386, the default) or merge by key."`
	IfExists     string        `json:"ifExists" enum:"keep,replace" doc:"create: what to do if an object has the identity of a new one. Without it, that is an error."`
	WaveStrategy *WaveStrategy `json:"waveStrategy" doc:"syncWave: the wave."`

	Extend string         `json:"extend" doc:"The MutationSet to run here, in place of a type. With from, it is in that source."`
	With   map[string]any `json:"with" doc:"extend: values for the set."`
}

// Target chooses objects. An empty field matches everything.
type Target struct {
	Group              string   `json:"group" doc:"The API group, or a regular expression for it. core is the core group."`
	Version            string   `json:"version" doc:"The API version, or a regular expression for it."`
	Kind               string   `json:"kind" doc:"The kind, or a regular expression for it."`
	Name               string   `json:"name" doc:"The name, or a regular expression for it. Under kustomize, earlier names match too."`
	Namespace          string   `json:"namespace" doc:"The namespace, or a regular expression for it."`
	LabelSelector      string   `json:"labelSelector" doc:"A Kubernetes selector on labels, such as tier in (web,api),!legacy."`
	AnnotationSelector string   `json:"annotationSelector" doc:"A Kubernetes selector on annotations."`
	When               string   `json:"when" doc:"A CEL condition."`
	Exclude            []Target `json:"exclude" doc:"Targets to leave out."`
}

// Operation is one step of a JSON patch (RFC 6902).
type Operation struct {
	Op            string  `json:"op" is:"required" enum:"add,remove,replace,move,copy,test,substitute" doc:"What to do."`
	Path          *string `json:"path" is:"required" doc:"A JSON pointer. On a list it also takes [key=value], [=scalar] and *."`
	From          *string `json:"from" doc:"move and copy: where the value is."`
	Value         Value   `json:"value" doc:"add, replace and test: the value. substitute: what replaces each match, with $1 for a group and $$ for a dollar."`
	Pattern       string  `json:"pattern" doc:"substitute: an RE2 regular expression for the text to replace."`
	Was           Value   `json:"was" doc:"Fails the operation unless the path holds this, or already holds the new value."`
	Optional      bool    `json:"optional" doc:"Skips the operation where its path, or for add the parent, is absent, or where pattern matches nothing."`
	CreateParents bool    `json:"createParents" doc:"add: makes the maps and lists that are missing or null on the way."`
	IfAbsent      bool    `json:"ifAbsent" doc:"add: skips it where the key, or an equal list element, is already there."`
}

// WaveStrategy places objects in a sync wave.
type WaveStrategy struct {
	Wave     int      `json:"wave" is:"required" doc:"Lower waves are applied first. It may be negative."`
	Strategy string   `json:"strategy" enum:"waitForApplied,waitForHealthy,waitForHealthyWithTimeout" doc:"What convoy waits for before the next wave."`
	Timeout  Duration `json:"timeout" doc:"How long waitForHealthyWithTimeout waits."`
}
