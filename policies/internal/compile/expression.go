package compile

import "github.com/celfed/celfed/engine"

// Expression is one compiled field. Its errors name the policy and the field.
type Expression struct {
	Unit    *Unit
	Field   string
	Program *engine.Program
}

// Expression compiles a field that may be empty, in which case it returns nil.
func (c *Compiler) Expression(field, source string, allowed engine.Reads, want engine.Result) *Expression {
	if source == "" {
		return nil
	}
	return &Expression{c.Unit, field, c.Required(field, source, allowed, want)}
}

// Reads returns what the expression may read. A nil one reads nothing.
func (e *Expression) Reads() engine.Reads {
	if e == nil {
		return 0
	}
	return e.Program.Reads()
}

// Holds evaluates a condition, which is false if it reads a missing field. It need hold for only one Pod template.
func (e *Expression) Holds(run *engine.Run) (bool, error) {
	result, err := run.ForAny(e.Program)
	if err != nil && !engine.IsMissing(err) {
		return false, e.Failure(err)
	}
	return result, nil
}

// Failure says where an error arose, if there is one.
func (e *Expression) Failure(err error) error {
	if err == nil {
		return nil
	}
	return e.Unit.Failure(e.Field, err)
}
