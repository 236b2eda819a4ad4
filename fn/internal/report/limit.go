package report

import "time"

// The limits of a run.
const (
	MaxInput      = 256 << 20
	MaxObject     = 16 << 20
	MaxCreated    = 200_000
	MaxMutations  = 100_000
	MaxItems      = 1_000_000
	MaxValues     = 1_000_000
	MaxDepth      = 500
	MaxBuilt      = 16 << 20
	MaxReply      = 64 << 20
	MaxSteps      = 5_000_000
	MaxEvaluation = 3 * time.Second
)

// Limit is an error that stops the whole run at once.
type Limit string

func (l Limit) Error() string { return string(l) }

// The errors for passing each limit.
const (
	ErrInput     Limit = "the input is larger than the limit of 256 MiB"
	ErrObject    Limit = "the object, with its aliases expanded, is larger than the limit of 16 MiB"
	ErrAliases   Limit = "the object, with its aliases expanded, is larger than the limit of 100 times its text, and at most 16 MiB"
	ErrItems     Limit = "the file has more than the limit of 1 million documents and list items"
	ErrValues    Limit = "the object has more than the limit of 1 million values"
	ErrDepth     Limit = "the nesting is deeper than the limit of 500 levels"
	ErrGrown     Limit = "the object grew past the limit of 16 MiB or of 500 levels of nesting"
	ErrCreated   Limit = "the mutations created more than the limit of 200,000 objects or 256 MiB"
	ErrMutations Limit = "with its sets, the Release passes the limit of 100,000 mutations"
	ErrBuilt     Limit = "a template or expression built a value larger than the limit of 16 MiB"
	ErrReply     Limit = "the reply is larger than the limit of 64 MiB"
	ErrSteps     Limit = "a template took more than the limit of 5 million steps"
	ErrRunaway   Limit = "an expression took more than the limit of 3 seconds of processor time"
)
