package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Position is a place in the input. Line counts from 1; it is 0 for a file as a whole.
type Position struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Problem is something wrong with the input.
type Problem struct { //nolint:errname // it may be a warning
	Position
	// Subject names the object, and Field the path in it. Either may be empty.
	Subject, Field string
	Message        string
	// Warning is set when the input can be used all the same.
	Warning bool
}

func (p Problem) Error() string {
	var parts []string
	for _, part := range []string{p.String(), p.Subject, p.Field, p.Message} {
		if part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, ": ")
}

// Problems are errors and warnings in the order they were found.
type Problems []Problem

// Err joins the problems that are not warnings, or is nil.
func (ps Problems) Err() error {
	var errs []error
	for _, p := range ps {
		if !p.Warning {
			errs = append(errs, p)
		}
	}
	return errors.Join(errs...)
}

// Warnings returns the problems that Err leaves out.
func (ps Problems) Warnings() Problems {
	var warnings Problems
	for _, p := range ps {
		if p.Warning {
			warnings = append(warnings, p)
		}
	}
	return warnings
}

// Distinct drops the repeats that come of reading one file several times.
func (ps Problems) Distinct() Problems {
	seen := map[Problem]bool{}
	return slices.DeleteFunc(slices.Clone(ps), func(p Problem) bool {
		repeated := seen[p]
		seen[p] = true
		return repeated
	})
}

// maxDocumentProblems keeps a hopeless document from filling the screen, and from taking long to describe.
const maxDocumentProblems = 50

// withoutPositions is the document without positions, for a check that may find any number of problems.
func (d *Document) withoutPositions() *Document {
	return &Document{Position: d.Position, Object: d.Object}
}

// locate gives such problems their lines and sorts them by line. Of too many it keeps the errors first.
func (d *Document) locate(found Problems) Problems {
	slices.SortStableFunc(found, func(a, b Problem) int { return cmp.Compare(a.Field, b.Field) })
	warnings := found.Warnings()
	problems := append(slices.DeleteFunc(found, func(p Problem) bool { return p.Warning }), warnings...)
	omitted := problems[min(len(problems), maxDocumentProblems):]
	problems = problems[:len(problems)-len(omitted)]
	for i := range problems {
		problems[i].Position = d.At(problems[i].Field)
	}
	slices.SortStableFunc(problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
	if len(omitted) > 0 {
		return append(problems, d.Warnf("", "has %d more problems", len(omitted)))
	}
	return problems
}
