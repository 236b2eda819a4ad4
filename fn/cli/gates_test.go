package cli_test

import (
	"context"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

const account = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}"

func gated(gates string) string { return header + "spec:\n  gates: [" + gates + "]\n" }

func serve(t testing.TB, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// gateCase is one entry of testdata/gates.yaml.
type gateCase struct {
	Name string
	// In Gates and Args, SERVER stands for a server that gives the Replies, by path.
	// A reply is a body, or a status code.
	Gates, Support string
	Args           []string
	Replies        map[string]any
	// Images, if any, are given in objects.
	Images []string
	Exit   int
	Says   string
}

func TestGates(t *testing.T) {
	var cases []gateCase
	require.NoError(t, yaml.UnmarshalStrict([]byte(read(t, "testdata/gates.yaml")), &cases))
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			server := serve(t, func(w http.ResponseWriter, r *http.Request) {
				switch reply, found := c.Replies[r.URL.EscapedPath()]; {
				case !found:
					respond(w, "404")
				case reply == "hang":
					<-r.Context().Done()
				default:
					respond(w, tree.Text(reply))
				}
			})
			place := strings.NewReplacer("SERVER", server, "HOST", strings.TrimPrefix(server, "http://")).Replace
			args := []string{"gates", "--now", "2027-03-05T12:00:00Z", "-r", write(t, place(gated(c.Gates)+"---\n"+c.Support))}
			for _, arg := range c.Args {
				args = append(args, place(arg))
			}
			for _, image := range c.Images {
				args = append(args, write(t, "{apiVersion: a/v1, kind: App, metadata: {name: a}, spec: {image: '"+image+"'}}"))
			}
			require.NotEmpty(t, c.Says)
			o := run(t, "", args...)
			o.require(t, c.Exit, c.Says)
			assert.NotContains(t, o.stdout, marker)
		})
	}
}

func respond(w http.ResponseWriter, reply string) {
	if code, err := strconv.Atoi(reply); err == nil {
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(code)
	} else {
		_, _ = io.WriteString(w, reply)
	}
}

func TestTheFunctionOpensNoConnectionByDefault(t *testing.T) {
	var requests atomic.Int32
	server := serve(t, func(http.ResponseWriter, *http.Request) { requests.Add(1) })
	release := gated(strings.ReplaceAll(`{name: a, url: URL}, {name: b, prometheus-alerts: [x], alertmanager: URL}, {name: c, blocklist: [x], store: URL},
    {name: d, security: {url: URL, cves: {high: 0}, images: ["a:1"]}}, {name: e, shell: {image: busybox}}`, "URL", server))

	o := run(t, resourceList(release, account))
	o.require(t, 0, "--allow-containers", "name: web")
	assert.Equal(t, 4, strings.Count(o.stderr, "--allow-network"))
	assert.Equal(t, 5, strings.Count(o.stdout, "state: unknown"))
	run(t, account, "render", "-r", write(t, release)).require(t, 0, "--allow-network")
	assert.Zero(t, requests.Load())

	run(t, resourceList(release, account), "RELEASE_FN_ALLOW_NETWORK=true").require(t, 0, "gate a (url) is open")
	assert.EqualValues(t, 4, requests.Load())
}

func TestGatesAreHintsUnlessEnforced(t *testing.T) {
	const mutations = "mutations: [{type: syncWave, waveStrategy: {wave: 1}}]\n"
	release := gated("{name: day, scheduled-time: {start: 06:00UTC, end: 20:00UTC}}")
	at := func(now, release string, args ...string) outcome {
		return run(t, resourceList(release+mutations, account), append([]string{"RELEASE_FN_NOW=" + now}, args...)...)
	}
	open, closed := at("2027-03-01T12:00:00Z", release), at("2027-03-01T22:00:00Z", release)
	open.require(t, 0, "sync-wave", "severity: info", "gate: day", "state: open")
	assert.Empty(t, open.stderr)
	closed.require(t, 0, "sync-wave", "warning: gate day (scheduled-time) is closed", "not enforced")
	assert.Equal(t, closed, at("2027-04-09T03:00:00Z", release), "results hold no reading of the clock")

	for _, enforced := range []outcome{at("2027-03-01", release, "--enforce"), at("2027-03-01", release+"  gatePolicy: enforce\n")} {
		enforced.require(t, 3, "error: gate day")
		assert.NotContains(t, enforced.stdout, "sync-wave")
	}
	at("2027-03-01", release, "--enforce", "--strict", "--override", "day", "--reason", "a fix").require(t, 0, "warning: gate day (scheduled-time) is open: overridden: a fix")
	rendered := run(t, account, "render", "--enforce", "-r", write(t, gated("{name: soak, age: 1h}")))
	rendered.require(t, 4, "no time to count from")
	assert.Empty(t, rendered.stdout)
}

func TestATokenReachesItsOwnOriginAlone(t *testing.T) {
	seen := make(chan string, 10)
	record := func(name string, then http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			seen <- name + ":" + r.Header.Get("Authorization") + r.Referer()
			then(w, r)
		}
	}
	other := serve(t, record("other", func(w http.ResponseWriter, _ *http.Request) { respond(w, "[]") }))
	own := serve(t, record("own", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, other, http.StatusFound) }))
	ask := func(tokenFor, server string) []string {
		release := write(t, gated("{name: a, prometheus-alerts: [x], alertmanager: '"+server+"'}"))
		run(t, "", "RELEASE_FN_TOKENS="+tokenFor+"="+marker, "gates", "-r", release).require(t, 0)
		return []string{<-seen, <-seen}
	}
	assert.Equal(t, []string{"own:Bearer " + marker, "other:"}, ask(own, own+"?key="+marker), "a redirect to another port")
	assert.Equal(t, []string{"own:", "other:"}, ask(strings.Replace(own, "http", "https", 1), own), "another scheme")
	assert.Equal(t, []string{"own:", "other:"}, ask(strings.Replace(own, "127.0.0.1", "localhost", 1), own), "another host")
	assert.Equal(t, []string{"own:Basic bWU6cHc=", "other:"}, ask("https://example.com", strings.Replace(own, "//", "//me:pw@", 1)), "a password in the URL")
	run(t, "", "RELEASE_FN_TOKENS="+marker, "gates", "-r", write(t, header)).require(t, 2, "entry 1 is not of the form")
}

func TestHeadersReachTheirOwnOriginAlone(t *testing.T) {
	seen := make(chan string, 2)
	note := func(r *http.Request) { seen <- r.Header.Get("Authorization") + "|" + r.Header.Get("X-Scope-OrgID") }
	other := serve(t, func(w http.ResponseWriter, r *http.Request) {
		note(r)
		respond(w, "[]")
	})
	own := serve(t, func(w http.ResponseWriter, r *http.Request) {
		note(r)
		http.Redirect(w, r, other, http.StatusFound)
	})
	release := write(t, gated("{name: a, prometheus-alerts: [x], alertmanager: '"+own+"'}"))
	run(t, "", "RELEASE_FN_HEADERS="+own+"=Authorization: Basic hunter2==,"+own+"=X-Scope-OrgID: a,b", "gates", "-r", release).require(t, 0)
	assert.Equal(t, []string{"Basic hunter2==|a,b", "|"}, []string{<-seen, <-seen})
	run(t, "", "RELEASE_FN_HEADERS="+own+"=hunter2", "gates", "-r", release).require(t, 2, "entry 1 has no header")
}

func TestTLSIsVerified(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer server.Close()
	release := write(t, gated("{name: a, url: "+server.URL+"}"))
	run(t, "", "gates", "-r", release).require(t, 4, "certificate")
	root := write(t, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	run(t, "", "gates", "-r", release, "--ca-file", root).require(t, 0)
	run(t, "", "gates", "-r", release, "--ca-file", release).require(t, 1, "no PEM certificate")
}

func TestAnOversizedOrRefusedReplyIsUnknown(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { respond(w, "[]"+strings.Repeat(" ", report.MaxReply)) }))
	release := write(t, gated("{name: a, prometheus-alerts: [x], timeout: 5m, alertmanager: "+server.URL+"}"))
	run(t, "", "gates", "-r", release).require(t, 4, "limit of 64 MiB")
	server.Close()
	run(t, "", "gates", "-r", release, "-o", "json").require(t, 4, `"state": "Errored"`, `"lastError"`, "refused")
}

// failingAtFirst serves 503 so many times, and then 200.
func failingAtFirst(t *testing.T, times int32) string {
	var requests atomic.Int32
	return serve(t, func(w http.ResponseWriter, _ *http.Request) {
		if requests.Add(1) <= times {
			respond(w, "503")
		}
	})
}

func TestRetries(t *testing.T) {
	for failures, code := range map[int32]int{2: 0, 3: 3} {
		run(t, "", "gates", "-r", write(t, gated("{name: a, retryCount: 2, retryInterval: 1ms, url: "+failingAtFirst(t, failures)+"}"))).require(t, code)
	}
}

func TestAWait(t *testing.T) {
	wait := func(ctx context.Context, gates string, args ...string) outcome {
		return runUntil(ctx, t, "", append([]string{"gates", "--wait", "-o", "yaml", "-r", write(t, gated(gates))}, args...)...)
	}
	wait(t.Context(), "{name: soak, age: 200ms}, {name: smoke, interval: 1ms, url: "+failingAtFirst(t, 2)+"}").
		require(t, 0, "Waiting: soak is closed", "Waiting: smoke is closed", "state: Ready")
	wait(t.Context(), "{name: day, scheduled-time: {start: '06:00', end: '07:00'}}", "--now", "2027-03-01T05:59:59.9Z").require(t, 0, "not before 2027-03-01T06:00:00Z")
	wait(t.Context(), "{name: soak, age: 2h}").require(t, 3, "state: Failed", "past the timeout of 1h")

	hangs := serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	wait(t.Context(), "{name: a, onUnknown: allow, url: "+hangs+"}", "--timeout", "50ms").require(t, 4, "state: Failed", "timed out after 50ms")
	ctx, interrupt := context.WithCancel(t.Context())
	interrupts := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		interrupt()
		<-r.Context().Done()
	})
	wait(ctx, "{name: a, onUnknown: allow, url: "+interrupts+"}").require(t, 1, "state: Errored")
}

func BenchmarkTwentyGatesOfASecondEach(b *testing.B) {
	server := serve(b, func(http.ResponseWriter, *http.Request) { time.Sleep(time.Second) })
	var gates string
	for i := range 20 {
		gates += fmt.Sprintf("{name: g%d, url: %s}, ", i, server)
	}
	release := write(b, gated(gates))
	for b.Loop() {
		run(b, "", "gates", "-r", release).require(b, 0, "20 of 20")
	}
}

func TestAFieldOfTheWrongTypeGivesOneError(t *testing.T) {
	o := run(t, gated("soak, {name: b, shell: [busybox]}"), "validate", "-")
	o.require(t, 1, "gates[0]: must be a map", "shell (b): must be a map")
	assert.Equal(t, 2, strings.Count(o.stderr, "\n"), o.stderr)
}

func TestAQueryArrivesAsItWasTyped(t *testing.T) {
	seen := make(chan string, 1)
	server := serve(t, func(_ http.ResponseWriter, r *http.Request) { seen <- r.FormValue("query") })
	const promQL = `sum(rate(a{code=~"5.+",b!="é;#"}[5m])) + 7 % 2 > 1`
	for typed, want := range map[string]string{
		promQL:                                 promQL,
		url.QueryEscape(promQL):                promQL,
		"sum(rate(a[5m]))+by+(job)":            "sum(rate(a[5m])) by (job)",
		"a\n  / b\n":                           "a\n  / b",
		`up{job="{{ .cluster.job }}"}&time=10`: `up{job="a+b &%41"}`,
	} {
		release := write(t, gated("{name: a, url: "+strconv.Quote(server+"?query="+typed)+"}"))
		run(t, "", "gates", "-r", release, "--set", "job=a+b &%41").require(t, 0)
		assert.Equal(t, want, <-seen)
	}
}
