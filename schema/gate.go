package schema

// Gate is one condition on a deployment, or a reference to a set of them.
type Gate struct {
	Name   string `json:"name" doc:"What results and --override call this gate."`
	Extend string `json:"extend" doc:"In place of a gate: the name of a GateSet whose gates to inherit."`

	Age   Duration `json:"age" doc:"Open once this long has passed."`
	Since Time     `json:"since" doc:"age: when to count from."`

	ScheduledTime []Window `json:"scheduled-time" is:"one" doc:"Open inside any of these windows."`

	PrometheusAlerts []string        `json:"prometheus-alerts" doc:"Open while none of these alerts is firing. Each is a name or a regular expression."`
	Alertmanager     string          `json:"alertmanager" doc:"prometheus-alerts: the server's URL, in place of --alertmanager."`
	MatchLabels      map[string]Text `json:"matchLabels" doc:"prometheus-alerts: count only the alerts with these labels."`
	Heartbeat        string          `json:"heartbeat" doc:"prometheus-alerts: an alert that must be there, such as Watchdog."`

	Blocklist []string `json:"blocklist" doc:"Open while none of these names is blocked by a Blocklist or a Gate."`
	Store     string   `json:"store" doc:"blocklist: the URL of a Blocklist."`

	URL      string    `json:"url" doc:"Open if a GET gives exactly 200, or what expect asks for."`
	Expect   string    `json:"expect" doc:"url: a CEL condition over status and body (JSON, else text), in place of exactly 200."`
	Security *Security `json:"security" doc:"Open if the images' scan reports are within limits."`
	Shell    *Shell    `json:"shell" doc:"Open if a container exits 0."`

	Timeout       Duration `json:"timeout" doc:"How long one try may take. The default is 10s, or 5m for shell."`
	RetryCount    int      `json:"retryCount" doc:"How many more tries a gate gets while it is not open."`
	RetryInterval Duration `json:"retryInterval" doc:"The pause between tries. The default is 1s."`
	Interval      Duration `json:"interval" doc:"How often a wait asks again. The default is 15s."`
	OnUnknown     string   `json:"onUnknown" enum:"block,allow" doc:"Whether a gate that cannot be answered blocks, as it does by default."`
}

// Window is a daily span of time, on the days that fit all of Days, Months and DaysOfMonth.
type Window struct {
	Start       string   `json:"start" doc:"The first minute inside, such as 05:00, 05:00UTC or 05:00+02:00. With no start and end, the window is the whole day."`
	End         string   `json:"end" doc:"The first minute outside. If it is before start, it is on the next day."`
	TimeZone    string   `json:"timeZone" doc:"An IANA name such as Europe/Berlin. The default is UTC, or under except the outer window's zone."`
	Days        []string `json:"days" is:"one" doc:"The days on which the window starts, such as [Mon-Thu, Sat]. The default is all."`
	Months      []Text   `json:"months" is:"one" doc:"The months in which it starts, such as [Mar, Oct-Dec] or [3, 10-12]. The default is all."`
	DaysOfMonth []Text   `json:"daysOfMonth" is:"one" doc:"The dates on which it starts, such as [1-7, 15]. The last of a month is -1. The default is all."`
	Except      []Window `json:"except" is:"one" doc:"Windows that are cut out of this one."`
}

// Security limits the known vulnerabilities of each image.
type Security struct {
	URL       string         `json:"url" doc:"Where Trivy's or Grype's JSON is. With {{ .image }} it is asked once for each image."`
	From      []Source       `json:"from" is:"one" doc:"In place of url: the sources that hold the reports."`
	CVEs      map[string]int `json:"cves" is:"required" doc:"The most distinct CVEs of each severity: critical, high, medium, low, negligible, unknown."`
	Images    []string       `json:"images" doc:"Patterns for the images that need a report. The default is all."`
	NoOS      []string       `json:"noOS" doc:"Patterns for the images, such as those from scratch, whose report may show that no package was examined."`
	Platforms []string       `json:"platforms" doc:"The platforms, such as linux/arm64, that each need a report."`
	Fixable   bool           `json:"fixable" doc:"Counts only the findings that have a fix."`
	Ignore    []Exception    `json:"ignore" doc:"Findings that do not count."`
	MaxAge    Duration       `json:"maxAge" doc:"How old a report may be."`
}

// Exception is a vulnerability that has been accepted.
type Exception struct {
	ID     string `json:"id" is:"required" doc:"The CVE or advisory."`
	Until  Time   `json:"until" doc:"When it starts to count again."`
	Reason string `json:"reason" doc:"Why it is accepted."`
}

// Shell is a container to run.
type Shell struct {
	Image   string `json:"image" is:"required" doc:"The image."`
	Cmd     Words  `json:"cmd" doc:"Replaces the entrypoint. A string is split into words; no shell runs."`
	Args    Words  `json:"args" doc:"More arguments."`
	Network bool   `json:"network" doc:"Gives the container a network."`
}

// GateObject is a gate that blocklists can name.
type GateObject struct {
	Header
	Spec Gate `json:"spec" is:"required" doc:"The gate."`
}

// GateSet holds gates for Releases to inherit.
type GateSet struct {
	Header
	Spec struct {
		Gates []Gate `json:"gates" is:"required" doc:"The gates."`
	} `json:"spec" is:"required" doc:"The set."`
}

// Blocklist holds the names that blocklist gates look up.
type Blocklist struct {
	Header
	Spec struct {
		TimeZone string  `json:"timeZone" doc:"The zone of the blocks' dates: an IANA name such as Europe/Berlin. The default is UTC."`
		Blocks   []Block `json:"blocks" doc:"The blocked names."`
	} `json:"spec" doc:"The list."`
}

// Block is one name of a Blocklist.
type Block struct {
	Name   string `json:"name" is:"required" doc:"The name that is blocked."`
	Reason string `json:"reason" doc:"Why."`
	From   Time   `json:"from" doc:"When the block starts."`
	Until  Time   `json:"until" doc:"When it ends. A date means the start of that day in the list's timeZone."`
}

// Origin is the Git revision that deploy releases.
type Origin struct {
	Git struct {
		URI string `json:"uri" is:"required" doc:"The repository."`
		Ref string `json:"ref" doc:"A tag, branch, full ref or commit. The default is HEAD."`
	} `json:"git" is:"required" doc:"The revision."`
	ContextDir string `json:"contextDir" doc:"The folder in the repository, which becomes the application's path."`
}

// Deploy says what to update once the gates are open.
type Deploy struct {
	ArgoCD struct {
		Cluster     string `json:"cluster" is:"required" doc:"The URL of the Argo CD server."`
		Application string `json:"application" is:"required" doc:"The application, as NAME or NAMESPACE/NAME."`
	} `json:"argocd-update" is:"required" doc:"The Argo CD application."`
}
