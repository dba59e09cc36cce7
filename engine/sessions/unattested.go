package sessions

import "comet/engine/host"

// Unattested hides the variables by which a host names its conversation. A
// process that outlives one conversation must not speak for it.
func Unattested(getenv func(string) string) func(string) string {
	hidden := host.SessionVariables()
	return func(name string) string {
		for _, variable := range hidden {
			if variable.Name == name {
				return ""
			}
		}
		return getenv(name)
	}
}
