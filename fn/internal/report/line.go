package report

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/release-fn/release-fn/fn/internal/lazyregexp"
)

var (
	// A password is often pasted with its slashes unescaped; one that starts as a port does cannot be told from a path.
	urlUser  = lazyregexp.New(`(?i)([a-z][a-z0-9+.-]*://)(?:[^\s/"]*|[^\s/"@:\[]*:\d*[^\s/"@\d][^\s"@]*)@`)
	urlQuery = lazyregexp.New(`(?i)([?&][\w.-]*(?:token|key|secret|sig|signature|password|passwd|pwd|credential|auth|code)=)[^\s&"]+`)
)

// HideCredentials masks the user information of each URL in text, and the query
// parameters whose names suggest a credential.
func HideCredentials(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	return urlQuery().ReplaceAllString(urlUser().ReplaceAllString(text, "$1***@"), "$1***")
}

// Line makes text fit to show: one line, with no control characters and no
// credential in a URL.
func Line(text string) string {
	var line strings.Builder
	for _, r := range HideCredentials(text) {
		if unicode.IsGraphic(r) {
			line.WriteRune(r)
		} else {
			line.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return line.String()
}
