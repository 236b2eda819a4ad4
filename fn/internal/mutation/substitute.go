package mutation

import (
	"regexp"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/patch"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/schema"
)

// compileSubstitution prepares as much of a substitute as holds no template.
func (o *operation) compileSubstitution(given schema.Operation) *report.Fault {
	written, isString := given.Value.V.(string)
	switch {
	case given.Pattern == "":
		return report.Faultf("substitute needs a pattern")
	case given.Was.Given:
		return report.Faultf("substitute compares with pattern, and takes no was")
	case !given.Value.Given:
		return nil // that has been reported
	case !isString:
		return report.Faultf("must be a string, not %v; put it in quotes", report.Words(schema.Describe(given.Value.V))).Under("value")
	}
	o.replacement = written
	if o.pattern != nil {
		return nil
	}
	pattern, fault := compilePattern(given.Pattern)
	if fault != nil {
		return fault.Under("pattern")
	}
	o.Substitution = &patch.Substitution{Pattern: pattern}
	if o.value != nil {
		return nil
	}
	if fault := o.Substitution.AddWritten(written); fault != nil {
		return fault.Under("value")
	}
	return nil
}

func compilePattern(text string) (*regexp.Regexp, *report.Fault) {
	pattern, err := regexp.Compile(text)
	if err != nil {
		return nil, report.Faultf("the pattern is not RE2: %v", err)
	}
	return pattern, nil
}

// substitution runs the templates of a substitute. What they print stays text:
// it is no syntax in the pattern, and no group in the value.
func (f *filler) substitution(o *operation) *patch.Substitution {
	s := &patch.Substitution{}
	if o.pattern == nil {
		s.Pattern = o.Substitution.Pattern
	} else {
		text := f.execute(o.pattern).Expand(func(_, value string) string { return regexp.QuoteMeta(value) })
		if f.fault == nil && text == "" {
			f.fault = report.Faultf("the template gave an empty pattern")
		}
		if f.fault == nil {
			s.Pattern, f.fault = compilePattern(text)
		}
	}
	addWritten := func(text string) {
		if f.fault == nil {
			f.fault = s.AddWritten(text)
		}
	}
	written, done := o.replacement, 0
	if template, isTemplate := o.value.(*expr.Template); isTemplate {
		written = f.execute(template).Expand(func(before, value string) string {
			addWritten(before[done:])
			s.AddText(value)
			done = len(before)
			return ""
		})
	}
	addWritten(written[done:])
	return s
}
