package sessions

import "slices"

// Unattested hides the variables by which a host names its conversation. A
// process that outlives one conversation must not speak for it.
func Unattested(getenv func(string) string) func(string) string {
	return func(name string) string {
		if slices.ContainsFunc(variables(), func(variable [2]string) bool { return variable[0] == name }) {
			return ""
		}
		return getenv(name)
	}
}
