package gate

import (
	"context"
	"net/url"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/lazyregexp"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/fn/internal/web"
)

// address gives the URL of a gate, for an image if it is a security gate's.
type address func(image string) (*url.URL, error)

// address compiles a URL, which may be a template over cluster, self and more names.
func (e entry) address(text string, path tree.Path, more ...string) address {
	template, fault := expr.ParseTemplate(text, append(more, "cluster", "values", "self"))
	if fault != nil {
		e.failf(path, "%s", fault.Text(report.SecretObject))
		return nil
	}
	e.sources.NoteReads(template.Reads)
	variables, required := e.sources.Variables, e.required
	// The scheme is never a template's to give, so it can be checked now.
	literal, _, isTemplate := strings.Cut(text, "{{")
	if scheme, _, _ := strings.Cut(literal, "://"); isTemplate {
		literal = scheme + "://host"
	}
	if _, err := web.ParseURL(escapeQuery(literal)); err != nil {
		e.failf(path, "%v", err)
	}
	return func(image string) (*url.URL, error) {
		out, fault := template.Execute(tree.With(variables, image, "image"))
		if fault != nil && fault.ID == report.MissingKey && required {
			return nil, report.Faultf("in its URL, %v; a required gate takes no value from the Release, so pass --set or --cluster", fault.WithID(""))
		}
		if fault != nil {
			return nil, report.Faultf("in its URL, %v", fault.WithID(""))
		}
		return web.ParseURL(escapeQuery(out.Expand(func(_, value string) string { return escape(value) })))
	}
}

func escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

// escapeQuery lets a query, such as PromQL, be written plainly in a URL. A value
// with a character that no URL may hold has not been escaped. If it has spaces
// too, its + is a plus; else that is a space, as in any URL. %XX keeps its meaning, since that is what a template prints.
func escapeQuery(address string) string {
	base, query, hasQuery := strings.Cut(strings.TrimSpace(address), "?")
	if !hasQuery {
		return base
	}
	parameters := strings.Split(query, "&")
	for i, parameter := range parameters {
		name, value, _ := strings.Cut(parameter, "=")
		if strings.ContainsAny(value, " \t\n\"`{}[]<>|^\\") {
			if !strings.ContainsAny(value, " \t\n") {
				value = strings.ReplaceAll(value, "+", " ")
			}
			parameters[i] = name + "=" + escapedTwice().ReplaceAllString(escape(value), "%$1")
		}
	}
	return base + "?" + strings.Join(parameters, "&")
}

var escapedTwice = lazyregexp.New(`%25([[:xdigit:]]{2})`)

// get returns the text at a URL, under a name that holds no credential.
func (e Env) get(ctx context.Context, u *url.URL) (manifest.File, error) {
	if err := e.network(); err != nil {
		return manifest.File{}, err
	}
	body, err := e.Web.Get(ctx, u)
	if err != nil {
		return manifest.File{}, err
	}
	return manifest.Read(web.Show(u), strings.NewReader(body))
}

// describe says what a text is that could not be read.
func describe(text string) string {
	text = strings.TrimSpace(text)
	switch {
	case text == "":
		return "nothing"
	case text[0] == '<':
		return "HTML"
	}
	return "something else"
}
