// Package fault marks the errors that a user can mend by changing the input.
package fault

import (
	"errors"
	"fmt"
)

// ErrInput matches, with [errors.Is], every error made by [Input].
var ErrInput = errors.New("bad input")

type inputError struct{ error }

func (e inputError) Is(target error) bool { return target == ErrInput }
func (e inputError) Unwrap() error        { return e.error }

// Input formats an error as [fmt.Errorf] does, and marks it as bad input.
func Input(format string, args ...any) error {
	return inputError{fmt.Errorf(format, args...)}
}
