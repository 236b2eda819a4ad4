// Package mutation compiles a Release's mutations, which validates them, and
// applies them to objects.
//
// An Entry is one mutation as its owner lists it. It compiles to one or more
// rules. A rule is a target and the steps to take on what it matches, one for each
// document or list of operations. The rules in order are the Program.
//
// A Pass is one run of a program over an input. In it, each object is a subject,
// which records a Step for each rule that changed it and ends as an Outcome. A site
// is the part of an object where a rule starts: the whole, or what its "at" finds.
// A scope is one rule at work on one subject.
//
// Most programs take each object by itself. One that creates objects, reads other
// objects or renames any needs the whole set. It runs in stages: all objects
// finish one stage before any starts the next.
package mutation
