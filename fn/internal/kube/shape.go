package kube

// Shape is what is known of a value's type, from each place that may know.
// Any of them may be nil.
type Shape struct {
	// Declared are the Release's mergeKeys, its schemas and a CRD in the input.
	// The first that knows how a list merges decides.
	Declared [3]*Type
	// Builtin is the type in the built-in table, which is asked last.
	Builtin *Type
}

// Field returns the shape under a key, given versions of the value there.
func (s Shape) Field(key string, values ...any) Shape {
	for i, t := range s.Declared {
		s.Declared[i] = t.Field(key)
	}
	s.Builtin = s.Builtin.Child(key, values...)
	return s
}

// Element returns the shape of a list's elements.
func (s Shape) Element() Shape {
	for i, t := range s.Declared {
		s.Declared[i] = t.Element()
	}
	s.Builtin = s.Builtin.Element()
	return s
}

// List returns the type that says how a list merges, or nil if none does.
func (s Shape) List() *Type {
	for _, t := range s.Declared {
		if t != nil && t.Strategy != Unknown {
			return t
		}
	}
	if s.Builtin.Is(List) {
		return s.Builtin
	}
	return nil
}

// Type returns the type that says what the value is: the built-in one, else the
// first that is declared.
func (s Shape) Type() *Type {
	for _, t := range [...]*Type{s.Builtin, s.Declared[1], s.Declared[2]} {
		if t.IsKnown() {
			return t
		}
	}
	return nil
}
