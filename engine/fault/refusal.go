package fault

// Refusal makes one error of findings, at least one of which blocks. The first that does gives the hint.
func Refusal(code string, issues []Issue, format string, args ...any) error {
	return New(code, format, args...).Listing(issues).Hint("%s", Blocking(issues)[0].Remediation)
}

// AsWarning is AsIssue for a failure that does not block.
func AsWarning(err error) Issue {
	issue := AsIssue(err)
	issue.Warning = true
	return issue
}
