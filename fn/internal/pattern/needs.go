package pattern

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// Need is a set of texts, one of which is part of every name that a pattern matches.
type Need []string

// mostSpellings bounds how many texts a part of a regular expression is expanded to.
const mostSpellings = 32

// Needs returns what a name must hold to match a regular expression, for an
// index to choose from. For web-.*-(eu|us), that is {web-} and {-eu, -us}.
func (p Pattern) Needs() []Need {
	if p.re == nil {
		return nil
	}
	re, _ := syntax.Parse(p.re.String(), syntax.Perl) // it has compiled
	return needsOf(re)
}

func needsOf(re *syntax.Regexp) []Need {
	switch re.Op {
	case syntax.OpCapture, syntax.OpPlus:
		return needsOf(re.Sub[0])
	case syntax.OpConcat:
		return needsOfSequence(re.Sub)
	case syntax.OpAlternate:
		var either Need
		for _, branch := range re.Sub {
			needs := needsOf(branch)
			if needs == nil {
				return nil
			}
			either = append(either, slices.MaxFunc(needs, func(a, b Need) int { return a.shortest() - b.shortest() })...)
		}
		return []Need{either}
	}
	return appendNeed(nil, spellings(re))
}

// needsOfSequence joins the neighbouring parts that have few spellings into one need.
func needsOfSequence(parts []*syntax.Regexp) (needs []Need) {
	run := []string{""}
	for _, part := range parts {
		texts := spellings(part)
		longer := product(run, texts)
		switch {
		case longer != nil:
			run = longer
		case texts != nil:
			needs, run = appendNeed(needs, run), texts
		default:
			needs, run = append(appendNeed(needs, run), needsOf(part)...), []string{""}
		}
	}
	return appendNeed(needs, run)
}

// appendNeed leaves out texts that say nothing: every name holds the empty one.
func appendNeed(needs []Need, texts []string) []Need {
	if texts == nil || slices.Contains(texts, "") {
		return needs
	}
	return append(needs, texts)
}

func (n Need) shortest() int {
	return len(slices.MinFunc(n, func(a, b string) int { return len(a) - len(b) }))
}

// spellings returns every text that an expression can match, or nil if they are many.
func spellings(re *syntax.Regexp) (texts []string) {
	switch re.Op {
	case syntax.OpEmptyMatch, syntax.OpBeginText, syntax.OpEndText:
		return []string{""}
	case syntax.OpLiteral:
		// RuneError also matches any byte that is not UTF-8.
		if re.Flags&syntax.FoldCase == 0 && !slices.Contains(re.Rune, utf8.RuneError) {
			return []string{string(re.Rune)}
		}
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(re.Rune, 2) {
			for r := bounds[0]; r <= bounds[1]; r++ {
				if len(texts) == mostSpellings || r >= utf8.RuneSelf {
					return nil
				}
				texts = append(texts, string(r))
			}
		}
	case syntax.OpCapture:
		return spellings(re.Sub[0])
	case syntax.OpConcat:
		texts = []string{""}
		for _, part := range re.Sub {
			texts = product(texts, spellings(part))
		}
	case syntax.OpAlternate:
		for _, branch := range re.Sub {
			more := spellings(branch)
			if more == nil || len(texts)+len(more) > mostSpellings {
				return nil
			}
			texts = append(texts, more...)
		}
	}
	return texts
}

// product returns each start joined to each end, or nil if they are many.
func product(starts, ends []string) (texts []string) {
	if len(starts)*len(ends) > mostSpellings {
		return nil
	}
	for _, start := range starts {
		for _, end := range ends {
			texts = append(texts, start+end)
		}
	}
	return texts
}
