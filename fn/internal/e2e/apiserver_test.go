//go:build e2e

package e2e

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// disabledPlugins are the admission plugins that call out, or whose answer
// depends on what else is in the cluster. Without NamespaceLifecycle, an
// object's namespace need not exist.
const disabledPlugins = "MutatingAdmissionWebhook,ValidatingAdmissionWebhook,MutatingAdmissionPolicy,ValidatingAdmissionPolicy," +
	"ServiceAccount,Priority,RuntimeClass,NamespaceLifecycle,PodSecurity,ResourceQuota,LimitRanger,DefaultStorageClass,DefaultIngressClass"

// apiServer is a kube-apiserver on loopback, with an etcd of its own.
type apiServer struct {
	url, token, certFile string
	client               *http.Client
}

// writeCertificate stores net/http's test certificate for 127.0.0.1, and its key.
func writeCertificate(t *testing.T, dir string) (certFile, keyFile string, roots *x509.CertPool) {
	t.Helper()
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	roots = x509.NewCertPool()
	roots.AddCert(server.Certificate())
	certFile = write(t, dir, "cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	keyFile = write(t, dir, "key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	return certFile, keyFile, roots
}

func newAPIServer(t *testing.T) *apiServer {
	t.Helper()
	dir, token := t.TempDir(), rand.Text()
	cert, key, roots := writeCertificate(t, dir)
	etcd := serve(t, func(address string) []string {
		client, peer := "http://"+address, "http://"+freeAddress(t)
		return []string{
			"etcd", "--data-dir", dir + "/etcd", "--listen-client-urls", client, "--advertise-client-urls", client,
			"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default=" + peer,
		}
	})
	address := serve(t, func(address string) []string {
		host, port, err := net.SplitHostPort(address)
		require.NoError(t, err)
		return []string{
			"kube-apiserver", "--etcd-servers", "http://" + etcd, "--bind-address", host, "--secure-port", port,
			"--advertise-address", host, "--endpoint-reconciler-type", "none", "--service-cluster-ip-range", "10.96.0.0/16",
			"--tls-cert-file", cert, "--tls-private-key-file", key, "--cert-dir", dir,
			"--token-auth-file", write(t, dir, "tokens.csv", token+",admin,1,system:masters\n"),
			"--anonymous-auth=false", "--authorization-mode", "RBAC", "--profiling=false",
			"--service-account-issuer", "test", "--service-account-key-file", cert, "--service-account-signing-key-file", key,
			"--allow-privileged", "--disable-admission-plugins", disabledPlugins,
		}
	})
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true}
	s := &apiServer{url: "https://" + address, token: token, certFile: cert, client: &http.Client{Transport: transport, Timeout: time.Minute}}
	require.Eventually(t, func() bool {
		code, _ := s.call(http.MethodGet, "/readyz", nil)
		return code == http.StatusOK
	}, 2*time.Minute, 100*time.Millisecond, "kube-apiserver is not ready")
	return s
}

// call makes one request. With no reply, the code is 0 and the body says why.
func (s *apiServer) call(method, path string, body []byte) (code int, reply []byte) {
	request, err := http.NewRequest(method, s.url+path, bytes.NewReader(body))
	if err != nil {
		return 0, []byte(err.Error())
	}
	request.Header.Set("Authorization", "Bearer "+s.token)
	request.Header.Set("Content-Type", "application/json")
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/apply-patch+yaml")
	}
	response, err := s.client.Do(request)
	if err != nil {
		return 0, []byte(err.Error())
	}
	defer response.Body.Close()
	reply, err = io.ReadAll(response.Body)
	if err != nil {
		return 0, []byte(err.Error())
	}
	return response.StatusCode, reply
}

// resource is where the server takes the objects of one kind.
type resource struct {
	prefix, plural string
	namespaced     bool
}

// discover asks the server for the resource of a kind.
func (s *apiServer) discover(apiVersion, kind string) (r resource, found bool) {
	prefix := "/apis/" + apiVersion
	if apiVersion == "v1" {
		prefix = "/api/v1"
	}
	var list metav1.APIResourceList
	code, reply := s.call(http.MethodGet, prefix, nil)
	if code != http.StatusOK || json.Unmarshal(reply, &list) != nil {
		return resource{}, false
	}
	for _, r := range list.APIResources {
		if r.Kind == kind && !strings.Contains(r.Name, "/") {
			return resource{prefix, r.Name, r.Namespaced}, true
		}
	}
	return resource{}, false
}

// define stores a CRD. Its conversion is left out, since the server would dial a webhook.
func (s *apiServer) define(t *testing.T, crd tree.Map) {
	t.Helper()
	crd = tree.With(crd, tree.Without(tree.At[tree.Map](crd, "spec"), "conversion"), "spec")
	code, reply := s.call(http.MethodPost, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", []byte(tree.JSON(crd)))
	require.Equal(t, http.StatusCreated, code, "%s", reply)
}

// verdict is what the server makes of an object.
type verdict int

const (
	// undecided is a conflict or a failure of the server, which says nothing of the object.
	undecided verdict = iota
	accepted
	rejected
)

// judge tries a strict create and a server-side apply of an object in JSON, both as dry runs.
func (s *apiServer) judge(r resource, object []byte) (verdict, string) {
	var head struct{ Metadata tree.Map }
	_ = json.Unmarshal(object, &head) // the server rejects metadata of another type
	path := r.prefix
	if r.namespaced {
		path += "/namespaces/" + url.PathEscape(cmp.Or(tree.At[string](head.Metadata, "namespace"), "default"))
	}
	path += "/" + r.plural
	const query = "?dryRun=All&fieldValidation=Strict&fieldManager=test"
	created, message := verdictOf(s.call(http.MethodPost, path+query, object))
	if created != accepted {
		return created, message
	}
	return verdictOf(s.call(http.MethodPatch, path+"/"+url.PathEscape(tree.At[string](head.Metadata, "name"))+query, object))
}

func verdictOf(code int, reply []byte) (verdict, string) {
	if code/100 == 2 {
		return accepted, ""
	}
	var status metav1.Status
	_ = json.Unmarshal(reply, &status) // any other reply is shown whole
	message := cmp.Or(status.Message, string(reply))
	// In a cluster, the ServiceAccount plugin fills this name in.
	if strings.Contains(message, "when serviceAccountName is not set") {
		return undecided, message
	}
	// Server-side apply gives the code 500 to an object that does not fit its schema, as with a repeated list key.
	misfit := strings.Contains(message, "failed to create typed patch object")
	if misfit || code/100 == 4 && code != http.StatusConflict && code != http.StatusTooManyRequests {
		return rejected, message
	}
	return undecided, message
}
