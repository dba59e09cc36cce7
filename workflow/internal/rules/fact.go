package rules

import "fmt"

// Fact is something that a loader reads only where a phase needs it. A rule that asks for one which was
// not loaded fails with an internal error, and never takes it for "nothing is wrong".
type Fact[T any] struct {
	value  T
	loaded bool
}

// Known returns a loaded fact.
func Known[T any](value T) Fact[T] { return Fact[T]{value, true} }

// OrZero is for reports, which show what there is. Rules use get.
func (f Fact[T]) OrZero() T { return f.value }

func (f Fact[T]) get() T {
	if !f.loaded {
		panic(notLoaded{fmt.Sprintf("%T", f.value)})
	}
	return f.value
}

// notLoaded unwinds a rule to failClosed, which spares each condition an error of its own.
type notLoaded struct{ what string }

// failClosed evaluates a rule.
func failClosed[T any](f *Facts, rule func() T) (result T, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case notLoaded:
			err = fmt.Errorf("a rule of the %s phase asked for a fact that was not loaded: %s", f.Phase, cause.what)
		default:
			panic(cause)
		}
	}()
	return rule(), nil
}
